"""What the next adventure may do to a player's stable."""

from collections.abc import Sequence
from fractions import Fraction

from . import book, sanity
from .fold import Standing
from .house_rules import HouseRules


def chance_of_nobody_ready(
    stable: Sequence[tuple[int, Standing]], rules: HouseRules
) -> Fraction | None:
    """Return the chance that a player has nobody ready after the next adventure.

    That adventure is taken to succeed in one session, with this player at the table. `stable` has
    each character's level and standing. A player with nobody ready is taken to bring a new
    character. None means that it hangs on a check that is still owed.
    """
    living = [(level, standing) for level, standing in stable if not standing.fate]
    settled = [(level, standing) for level, standing in living if not standing.checks_owed]
    ready = [(level, standing) for level, standing in settled if not standing.rest]
    if len(ready) > 1 or any(standing.rest == 1 for _, standing in settled):
        return Fraction(0)
    if len(settled) < len(living):
        return None
    level, standing = ready[0] if ready else (book.LEVELS[0], Standing())
    return sanity.risk(level, standing.streak, rules)
