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
        said.append(new.entry.name + f" for {counted(new.rounds, 'round')}" * bool(new.rounds))
    if change.weapon_type not in ("", now.weapon_type):
        now = replace(now, weapon_type=change.weapon_type)
        said.append(f"a {now.weapon_type} weapon")
    if change.action_back:
        now = replace(now, spent=0, extra_spent=False)
        said.append("may act again")
    hp = [f"{was.hp} to {now.hp} hit points"] * (now.hp != was.hp)
    seen = ["hurt" if now.hp < was.hp else "healed"] * len(hp) if was.monster else hp
    text, public = (f"By the referee, {was.name}: {'; '.join(part + said)}." for part in (hp, seen))
    return now, [news(text, public), *more]
