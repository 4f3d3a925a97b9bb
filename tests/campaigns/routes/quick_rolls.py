from campaigns.actions import ship_combats
from campaigns.queries.quick_rolls import Ticket, quick_roll
from rules.engine.rulebook import BOOK

from .terms import BEFORE, REFEREE

RULES = dict.fromkeys(
    ["quick_roll", "quick_roll_keep", "quick_roll_ship_combat"], (REFEREE, "campaign")
)
NOT_RESENT = {"quick_roll"}  # which stores nothing


def things(table):
    return {}


def shown(kind):
    roll = quick_roll(Ticket(kind, 1, 0), BOOK)
    return {"ticket": str(roll.ticket), "mark": roll.mark}


def call_off_the_combat(w):
    ship_combats.call_off(w.referee, w.combat)


def writes(w):
    return {
        "quick_roll_keep": shown("salvage") | {"place": "stash"},
        "quick_roll_ship_combat": shown("ship") | {BEFORE: call_off_the_combat},
    }
