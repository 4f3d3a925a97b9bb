from .terms import ANYONE, MEMBERS, SEAT

RULES = {
    **dict.fromkeys(["app", "app_start", "manifest", "service_worker"], (ANYONE, "")),
    # These answer anyone, each with only what is theirs. `test_offline.py` checks that.
    **dict.fromkeys(["offline_pages", "offline_changes", "offline_home"], (ANYONE, "")),
    "offline_sheet": (SEAT, "character"),
    "offline_roster": (MEMBERS, "campaign"),
}
NOT_RESENT = {"app", "offline_changes"}  # One stores nothing, and the other has keys of its own.


def things(table):
    return {}


def writes(w):
    return {}
