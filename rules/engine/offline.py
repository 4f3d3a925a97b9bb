"""Attempts worked out in advance, for a script that knows no rules, and its rolls made again here.

The script adds a die to a bonus, looks up what that verdict comes to, and adds up any other dice.
Every ending is found by making `resolve` roll it, so the rules have no second copy.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from . import ammunition
from .action import Term, Total
from .attempts import Attempt, Situation, attempts
from .book import ACTION
from .dice import Dice, check_face, parse
from .kit import RANGED, Kit
from .refusal import Refusal
from .resolve import CRITICAL, FAILURE, SUCCESS, Line, Outcome, resolve

AMOUNT = "{total}"  # In an ending's text, the script puts the damage or the healing here.
LEAST_TOTALS = {CRITICAL: ACTION.critical, SUCCESS: ACTION.success}
AS_IT_STOOD = "as the sheet stood"
GUN_STATES = (ammunition.READY, ammunition.RELOADED, *ammunition.NEEDS_RESTART, *ammunition.STOPPED)


def worked_out(kit: Kit) -> dict[str, Any]:
    """Return all that the script needs to roll this character's attempts, as plain values.

    Each attempt has its plain form, and one for surprise or preparation where that differs.
    """
    plain = {attempt.key: attempt for attempt in attempts(kit, Situation())}
    forms = {key: {"plain": _form(kit, attempt)} for key, attempt in plain.items()}
    special = {"surprise": Situation(surprise=True), "prepared": Situation(prepared=True)}
    for name, situation in special.items():
        for attempt in attempts(kit, situation):
            if attempt != plain[attempt.key]:
                forms[attempt.key][name] = _form(kit, attempt)
    return {
        "die": ACTION.die,
        "misfire": ACTION.misfire_face,
        "leastTotals": list(LEAST_TOTALS.items()),
        "leastAmount": ACTION.minimum_damage,
        "attempts": forms,
    }


def _form(kit: Kit, attempt: Attempt) -> dict[str, Any]:
    weapon, talent = attempt.weapon, attempt.talent
    dice = weapon.damage if weapon else talent.dice if talent else ""
    can_stop = weapon and weapon.kind == RANGED and kit.rules.ammo
    states = GUN_STATES if can_stop else (ammunition.READY,)
    return {
        "name": attempt.name,
        "bonus": attempt.bonus.value if attempt.bonus else None,
        "versus": attempt.versus,
        "repeats": attempt.repeats,
        "dice": asdict(parse(dice)) if dice else None,
        "plus": _plus(attempt),
        "times": attempt.multiplier,
        "state": weapon.state if weapon else ammunition.READY,
        "states": {state: _in_state(kit, attempt, state) for state in states},
    }


def _plus(attempt: Attempt) -> int:
    return sum(term.value for term in attempt.extra_damage)


def _in_state(kit: Kit, attempt: Attempt, state: str) -> dict[str, Any]:
    if state in ammunition.STOPPED:
        return dict(zip(("blocked", "remedy", "mended"), ammunition.STOPPED[state], strict=True))
    attempt = _with_gun(attempt, state)
    totals = LEAST_TOTALS | {FAILURE: ACTION.success - 1}

    def endings(face: int) -> dict[str, Any]:
        return {verdict: _ending(kit, attempt, face, total) for verdict, total in totals.items()}

    usual = endings(ACTION.die)
    misfires = endings(ACTION.misfire_face) if attempt.weapon else usual
    return {"endings": usual} | ({} if misfires == usual else {"misfires": misfires})


def _with_gun(attempt: Attempt, state: str) -> Attempt:
    if attempt.weapon is None:
        return attempt
    return replace(attempt, weapon=replace(attempt.weapon, state=state), blocked="")


def _ending(kit: Kit, attempt: Attempt, face: int, total: int) -> dict[str, Any]:
    """Return what one roll of this face comes to, with a bonus that brings it to this total."""
    bonus = attempt.bonus and Total((Term("", total - face),))

    def outcome_with(**talent_changes: Any) -> Outcome:
        talent = attempt.talent and replace(attempt.talent, **talent_changes)
        forced = replace(attempt, bonus=bonus, repeats=1, talent=talent)
        return resolve(kit, forced, lambda _: face, lambda _: 1)

    success = attempt.talent.success if attempt.talent else ""
    outcome = outcome_with(success=success.replace("{amount}", AMOUNT), success_for_one="")
    [line], [consequence] = outcome.lines, outcome.consequences
    ending = {
        "headline": line.headline,
        "rollsDice": line.amount > 0,
        "text": f"{AMOUNT} damage" if attempt.weapon and line.amount else consequence.result,
        "news": consequence.gun_news,
        "state": outcome.weapon_state,
    }
    if line.amount and attempt.talent and attempt.talent.success_for_one:
        ending["textForOne"] = outcome_with(dice="1").consequences[0].result
    return ending


@dataclass(frozen=True)
class OfflineAttempt:
    """An attempt as the script rolled it, with the numbers that its copy of the sheet had."""

    key: str
    situation: Situation
    bonus: int | None
    plus: int
    repeats: int
    gun: str  # the weapon's state beforehand
    faces: Sequence[int]  # of every die, in the order in which they were rolled
    amounts: Sequence[int]  # what each line came to


class AllGivenDice:
    """Shows faces that have already been rolled, and refuses to make up or leave out any."""

    def __init__(self, faces: Sequence[int]) -> None:
        self.left = list(faces)

    def __call__(self, sides: int) -> int:
        if not self.left:
            raise Refusal("That roll now takes more dice than it had.")
        return check_face(self.left.pop(0), sides)

    def check_all_used(self) -> None:
        if self.left:
            raise Refusal("That roll now takes fewer dice than it had.")


def replay(kit: Kit, made: OfflineAttempt) -> tuple[Line, ...]:
    """Return the lines of a roll that was made offline, which say what its player was shown.

    A bonus that has changed since is put back, by a term that says so. A roll that would still come
    to something else is refused.
    """
    possible = attempts(kit, made.situation) if kit.build.character_class else []
    attempt = next((each for each in possible if each.key == made.key), None)
    if attempt is None:
        raise Refusal(f"{kit.build.name} can't do that any more.")
    changed = Refusal(f"{attempt.name} has changed since, and would now come to something else.")
    if (attempt.bonus is None) != (made.bonus is None):
        raise changed
    dice = AllGivenDice(made.faces)
    try:
        lines = _as_it_stood(kit, attempt, made, dice)
        dice.check_all_used()
    except Refusal as refusal:
        raise changed from refusal
    if [line.amount for line in lines] != list(made.amounts):
        raise changed
    return lines


def _as_it_stood(kit: Kit, attempt: Attempt, made: OfflineAttempt, dice: Dice) -> tuple[Line, ...]:
    attempt = replace(_with_gun(attempt, made.gun), repeats=made.repeats)
    if attempt.bonus and made.bonus is not None:
        bonus = attempt.bonus.plus(Term(AS_IT_STOOD, made.bonus - attempt.bonus.value))
        attempt = replace(attempt, bonus=bonus)
    if difference := made.plus - _plus(attempt):
        extra = (*attempt.extra_damage, Term(AS_IT_STOOD, difference))
        attempt = replace(attempt, extra_damage=extra)
    return resolve(kit, attempt, dice, dice).lines
