"""Running a fight. Each action asks the engine for the next state, and stores what differs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.engine.combat import acting, rounds, state
from rules.engine.combat.acting import Order
from rules.engine.combat.state import Condition, Fighter, Told, news
from rules.engine.dice import Dice, TableDice
from rules.engine.refusal import Refusal
from rules.engine.words import counted

from .. import access
from ..models import Character, Combatant, Fight, Person, Step
from ..queries.fights import Loaded, load
from .dice import fair_dice
from .edits import update
from .effects import change_effects
from .encounters import on_fight
from .hit_points import set_hit_points
from .inventory import set_weapon_state
from .steps import log_step
from .writing import Writer, spent


def begin(
    person: Person,
    fight: Fight,
    *,
    surprise: str = "",
    first: str = "",
    faces: Sequence[int] = (),
    dice: Dice = fair_dice,
) -> None:
    with on_fight(person, fight) as (writer, viewer, fight):
        if not fight.is_prepared:
            return
        if other := viewer.campaign.fights.filter(state=Fight.State.LIVE).first():
            raise Refusal(f"“{other.name}” is still under way. End that first.")
        loaded, typed = load(fight), TableDice(faces, dice, "faces")
        new, told = rounds.begin(loaded.state, typed, surprise=surprise, first=first)
        update(fight, {"state": Fight.State.LIVE})
        _store(writer, loaded, new)
        log_step(writer, fight, told, moves_on=True, typed=[typed])


def next_turn(
    person: Person,
    fight: Fight,
    moment: str,
    *,
    first: str = "",
    faces: Sequence[int] = (),
    dice: Dice = fair_dice,
) -> None:
    """Ends the turn that `moment` names, if that is still the one under way."""
    with on_fight(person, fight) as (writer, _, fight):
        if fight.is_live and fight.moment == moment:
            loaded, typed = load(fight), TableDice(faces, dice, "faces")
            new, told = rounds.next_turn(loaded.state, typed, first=first)
            _store(writer, loaded, new)
            log_step(writer, fight, told, moves_on=True, typed=[typed])


def end(person: Person, fight: Fight) -> None:
    with on_fight(person, fight) as (writer, _, fight):
        if fight.is_live:
            loaded = load(fight)
            new, told = rounds.end(loaded.state)
            update(fight, {"state": Fight.State.ENDED})
            _store(writer, loaded, new)
            log_step(writer, fight, told, moves_on=True)


def act(
    person: Person,
    fight: Fight,
    order: Order,
    *,
    d20s: Sequence[int] = (),
    other_faces: Sequence[int] = (),
    key: str = "",
    dice: Dice = fair_dice,
) -> Step | None:
    """A player acts for their own characters, in turn. Gives nothing for a repeated request."""
    overrides = order.anyway or bool(order.verdict) or order.amount is not None
    with on_fight(person, fight, referee=overrides) as (writer, viewer, fight):
        if spent(person, key):
            return None
        if not fight.is_live:
            raise Refusal("That fight isn't under way.")
        loaded = load(fight)
        if order.actor in loaded.rows:
            access.require(viewer.acts_for(loaded.player_of(order.actor)))
        typed = TableDice(d20s, dice, "d20s"), TableDice(other_faces, dice, "other_faces")
        new, told = acting.act(loaded.state, order, *typed)
        _store(writer, loaded, new)
        return log_step(writer, fight, told, key=key, typed=typed)


@dataclass(frozen=True)
class Override:
    hp_change: int = 0
    add: Condition | None = None
    lift: Sequence[str] = ()
    weapon_type: str = ""
    action_back: bool = False


def override(
    person: Person, row: Combatant, change: Override, *, key: str = "", dice: Dice = fair_dice
) -> None:
    with on_fight(person, row.fight) as (writer, _, fight):
        loaded = load(fight)
        was = loaded.state.find(row.uid)
        if spent(person, key):
            return
        if was is None or fight.state == Fight.State.ENDED:
            raise Refusal("That combatant's part in the fight is over.")
        now, told = _overridden(was, change, dice)
        if now != was:
            _store(writer, loaded, loaded.state.with_fighter(now))
            hidden = [line._replace(public=None) for line in told]
            log_step(writer, fight, told if fight.is_live else hidden, key=key)


def _overridden(was: Fighter, change: Override, dice: Dice) -> tuple[Fighter, list[Told]]:
    now, said, more = was, [], list[Told]()
    if change.hp_change < 0:
        now, more = acting.wound(now, -change.hp_change, dice)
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


def _store(writer: Writer, loaded: Loaded, new: state.Fight) -> None:
    update(loaded.fight, {"round": new.round, "first": new.first, "turn": new.turn})
    for was, now in zip(loaded.state.fighters, new.fighters, strict=True):
        if was == now:
            continue
        row = loaded.rows[now.key]
        names = ("spent", "extra_spent", *(("hp", "max_hp", "weapon_type") if now.monster else ()))
        values = {name: getattr(now, name) for name in names}
        update(row, values | {"conditions": [list(condition) for condition in now.conditions]})
        if row.character:
            _store_on_sheet(writer, row.character, was, now)


def _store_on_sheet(writer: Writer, character: Character, was: Fighter, now: Fighter) -> None:
    assert was.kit
    assert now.kit
    set_hit_points(writer, character, now.hp)
    change_effects(writer, character, now.kit.effects)
    for before, after in zip(was.kit.gear, now.kit.gear, strict=True):
        if before.state != after.state:
            set_weapon_state(character.items.get(uid=after.key), after.state)
