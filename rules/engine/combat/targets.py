"""Whom each monster is after."""

from collections import Counter
from dataclasses import replace

from .state import FOES, PARTY, Fight, Fighter


def could_be_set_on(fight: Fight, foe: Fighter) -> list[Fighter]:
    """Return the characters who are standing and, for a charmed monster, its fellows too."""
    others = (f for f in fight.fighters if f.key != foe.key and not f.is_out)
    return [fighter for fighter in others if fighter.side == PARTY or foe.is_turned]


def with_targets(fight: Fight) -> Fight:
    """Return the fight with a target for each monster that lacks one who is still standing.

    Each takes the character who has the fewest monsters on them, and one who is unseen only if
    there is nobody else.
    """
    standing = [fighter for fighter in fight.side(PARTY) if not fighter.is_out]
    foes = [foe for foe in fight.side(FOES) if not foe.is_out]
    keys = {fighter.key for fighter in standing}
    fellows = {foe.key for foe in foes}
    idle = [f for f in foes if f.target not in (keys | fellows if f.is_turned else keys)]
    beset = Counter(foe.target for foe in foes)
    if standing:
        for foe in idle:
            chosen = min(standing, key=lambda fighter: (_is_unseen(fighter), beset[fighter.key]))
            beset[chosen.key] += 1
            fight = fight.with_fighter(replace(foe, target=chosen.key))
    return fight


def _is_unseen(fighter: Fighter) -> bool:
    effects = fighter.kit.effects if fighter.kit else ()
    return any(effect.ends_on_attack for effect in effects)
