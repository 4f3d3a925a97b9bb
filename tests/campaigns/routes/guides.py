from .terms import ANYONE

RULES = {
    "guide": (ANYONE, ""),
    "guide_page": (ANYONE, "guide_page"),
    "guide_picture": (ANYONE, "guide_picture"),
}
NOT_RESENT = set()


def things(table):
    return {"guide_page": "players", "guide_picture": "sheet"}


def writes(w):
    return {}
