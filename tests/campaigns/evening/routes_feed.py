RULES = {"tonight_earlier": ("MEMBERS", "campaign"), "tonight_secret": ("REFEREE", "campaign")}
NOT_RESENT = ["tonight_secret"]  # it stores nothing but a browser's own switch


def writes(w):
    return {"rolls": {"text": "The door is warm"}}
