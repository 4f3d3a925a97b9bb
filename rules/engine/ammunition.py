"""The optional rule for ammunition without counting: the states that a gun can be in."""

from .action import Result
from .book import ACTION
from .kit import CONVENTIONAL

READY = ""
EMPTY, RELOADED, JAMMED = "empty", "reloaded", "jammed"
FALTERING, MALFUNCTIONING, BROKEN = "faltering", "malfunctioning", "broken"

# A faltering weapon is malfunctioning, and its last roll was a misfire.
NEEDS_RESTART = (FALTERING, MALFUNCTIONING)
# The states in which it can't be tried at all: why, the remedy, and where that leads.
STOPPED = {
    EMPTY: ("It is empty. Reloading takes an action.", "Reload", RELOADED),
    JAMMED: ("It is jammed.", "Clear the jam", READY),
    BROKEN: ("It is out of action until it is repaired.", "Repair", READY),
}
NEWS = {
    EMPTY: "The gun is empty.",
    JAMMED: "The gun jams.",
    FALTERING: "The weapon malfunctions: a successful attack roll will restart it.",
    MALFUNCTIONING: "It is still malfunctioning.",
    BROKEN: "It is out of action until it is repaired.",
}


def after_shot(attack_type: str, state: str, result: Result) -> str:
    misfire = result.face == ACTION.misfire_face
    if attack_type == CONVENTIONAL:
        return (JAMMED if state == RELOADED else EMPTY) if misfire else READY
    if misfire:
        return BROKEN if state == FALTERING else FALTERING
    return MALFUNCTIONING if state in NEEDS_RESTART and not result.success else READY
