RULES = {"session_end": ("REFEREE", "session")}
NOT_RESENT = []


def writes(w):
    return {}
