"""The referee's say over one fighter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..dice import Dice
from ..words import counted
from .acting import wound
from .state import Condition, Fighter, Told, news


@dataclass(frozen=True)
class Override:
    hp_change: int = 0
    add: Condition | None = None
    lift: Sequence[str] = ()
    weapon_type: str = ""
    action_back: bool = False


def overridden(was: Fighter, change: Override, dice: Dice) -> tuple[Fighter, list[Told]]:
    now, said, more = was, [], list[Told]()
    if change.hp_change < 0:
        now, more = wound(now, -change.hp_change, dice)
    elif change.hp_change:
        # A monster's maximum was only a roll, which the referee may overrule.
        most = max(now.max_hp, now.hp + change.hp_change) if now.monster else now.max_hp
        now = replace(now, max_hp=most).healed(change.hp_change)
    for condition in now.conditions:
        if condition.slug in change.lift:
            now = now.rid_of(condition.slug)
            said.append(f"“{condition.entry.name}” ends")
    if new := change.add:
        now = now.rid_of(new.slug).under(new)
        duration = f" for {counted(new.rounds, 'round')}" if new.rounds else ""
        said.append(new.entry.name + duration)
    if change.weapon_type not in ("", now.weapon_type):
        now = replace(now, weapon_type=change.weapon_type)
        said.append(f"a {now.weapon_type} weapon")
    if change.action_back:
        now = replace(now, spent=0, extra_spent=False)
        said.append("may act again")
    exact, public = said, said
    if now.hp != was.hp:
        exact = public = [f"{was.hp} to {counted(now.hp, 'hit point')}", *said]
        if was.monster:
            public = ["hurt" if now.hp < was.hp else "healed", *said]
    return now, [news(_by_the_referee(was, exact), _by_the_referee(was, public)), *more]


def _by_the_referee(fighter: Fighter, changes: list[str]) -> str:
    return f"By the referee, {fighter.name}: {'; '.join(changes)}."
