from .terms import MEMBERS, REFEREE, SEAT, WRITERS

RULES = {
    "market": (MEMBERS, "campaign"),
    "market_trade": (WRITERS, "campaign"),
    "market_open": (REFEREE, "campaign"),
    "market_prices": (REFEREE, "campaign"),
    "character_trade": (SEAT, "character"),
}
NOT_RESENT = set()


def things(table):
    return {}


def writes(w):
    return {
        "market_trade": {"buy": "10 Lamp", "free": "on"},
        "market_open": {"close": ""},
        "market_prices": {"name": "Jetpack", "price": "900"},
        "character_trade": {"sell": f"100 {w.rook.items.get(slug='laser-rifle').uid}"},
    }
