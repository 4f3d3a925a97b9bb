RULES = {"session_end": ("REFEREE", "session")}
NOT_RESENT = []


def start_playing(w):
    w.things["session"] = w.table.play(w.rook, outcome="").uid


def writes(w):
    return {"session_end": {"outcome": "failure", "before": start_playing}}
