RULES = {
    "check_seen": ("SEAT", "check"),
    "check_next": ("SEAT", "check"),
    "player_build_next": ("SEAT", "seat"),
    "session_recap": ("REFEREE", "session"),
}
NOT_RESENT = [
    "check_seen",  # which only clears a flag, however often it is sent
    "player_build_next",  # the builder, as in test_builder.py
]


def writes(w):
    return {
        "check_next": {"roll": ""},
        "session_recap": {"recap": "We came back."},
    }
