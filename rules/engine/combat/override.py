"""The referee's say over one fighter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..dice import Dice
from ..refusal import Refusal
from ..words import counted, signed
from .acting import wound
from .state import MAX_AMOUNT, Condition, Fighter, Told, news

MAX_CONDITIONS = 20


@dataclass(frozen=True)
class Override:
    hp_change: int = 0
    add: Condition | None = None
    lift: Sequence[str] = ()
    weapon_type: str = ""
    action_back: bool = False
    hit_points: int | None = None  # in place of a change
    defense: int | None = None  # These two are for one who is only a name.
    bab: int | None = None


def overridden(was: Fighter, change: Override, dice: Dice) -> tuple[Fighter, list[Told]]:
    now, said, more = was, [], list[Told]()
    gain = change.hp_change if change.hit_points is None else change.hit_points - was.hp
    if gain < 0:
        now, more = wound(now, -gain, dice)
    elif gain:
        now = replace(now, max_hp=_new_maximum(was, was.hp + gain, change)).healed(gain)
    for condition in now.conditions:
        if condition.slug in change.lift:
            now = now.rid_of(condition.slug)
            said.append(f"“{now.entry_of(condition).name}” ends")
    if new := change.add:
        now = now.rid_of(new.slug).under(new)
        if len(now.conditions) > MAX_CONDITIONS:
            raise Refusal(f"At most {MAX_CONDITIONS} conditions fit. Lift one first.", "condition")
        duration = f" for {counted(new.rounds, 'round')}" if new.rounds else ""
        said.append(now.entry_of(new).name + duration)
    if change.weapon_type not in ("", now.weapon_type):
        now = replace(now, weapon_type=change.weapon_type)
        said.append(f"a {now.weapon_type} weapon")
    if was.is_name_only and change.defense is not None and change.defense != was.defense:
        now = replace(now, defense=change.defense)
        said.append(f"Defense {signed(now.defense)}")
    if was.is_name_only and change.bab is not None and change.bab != was.bab:
        now = replace(now, bab=change.bab)
        said.append(f"BAB {signed(now.bab)}")
    if change.action_back:
        now = replace(now, spent=0, extra_spent=False)
        said.append("may act again")
    exact, public = said, said
    if now.hp != was.hp:
        exact = public = [f"{was.hp} to {counted(now.hp, 'hit point')}", *said]
        if was.monster:
            public = ["hurt" if now.hp < was.hp else "healed", *said]
    return now, [news(_by_the_referee(was, exact), _by_the_referee(was, public)), *more]


def _new_maximum(fighter: Fighter, wanted: int, change: Override) -> int:
    """Return a fighter's new maximum.

    One that was only rolled or typed is the referee's to overrule.
    """
    is_set = change.hit_points is not None
    if fighter.kit and is_set and wanted > fighter.max_hp:
        most = counted(fighter.max_hp, "hit point")
        raise Refusal(f"{fighter.name} has at most {most}.", "hp")
    if fighter.monster or is_set:
        return max(fighter.max_hp, min(wanted, MAX_AMOUNT))
    return fighter.max_hp


def _by_the_referee(fighter: Fighter, changes: list[str]) -> str:
    return f"By the referee, {fighter.name}: {'; '.join(changes)}."
