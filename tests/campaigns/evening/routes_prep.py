RULES = {}
NOT_RESENT = []


def writes(w):
    return {}
