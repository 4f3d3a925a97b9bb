RULES = {}
NOT_RESENT = set()


def things(table):
    return {}


def writes(w):
    return {}
