RULES = {
    "entry_pin": ("REFEREE", "campaign"),
    "tonight_scratchpad": ("REFEREE", "campaign"),
}
NOT_RESENT = []


def writes(w):
    return {
        "entry_pin": {"pin": w.things["entry"]},
        "tonight_scratchpad": {"text": "The hymn number opens the door."},
    }
