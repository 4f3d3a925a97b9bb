"""Running a fight. Each action asks the engine for the next state, and stores what differs."""

from collections.abc import Sequence

from rules.engine.combat import acting, rounds, state
from rules.engine.combat.acting import Order
from rules.engine.combat.override import Override, overridden
from rules.engine.combat.state import Fighter
from rules.engine.dice import Dice, TableDice
from rules.engine.refusal import Refusal

from .. import access
from ..models import Character, Combatant, Fight, Person, Step
from ..queries.fights import Loaded, load, with_earlier_timers
from .dice import fair_dice
from .edits import update
from .effects import change_effects
from .encounters import on_fight
from .hit_points import set_hit_points
from .inventory import set_weapon_state
from .one_use import repeat_gives_nothing
from .steps import log_step
from .writing import Writer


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
        new, told = rounds.begin(with_earlier_timers(loaded), typed, surprise=surprise, first=first)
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


@repeat_gives_nothing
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
        if not fight.is_live:
            raise Refusal("That fight isn't under way.")
        loaded = load(fight)
        if order.actor in loaded.rows:
            access.require(viewer.acts_for(loaded.player_of(order.actor)))
        typed = TableDice(d20s, dice, "d20s"), TableDice(other_faces, dice, "other_faces")
        new, told = acting.act(loaded.state, order, *typed)
        _store(writer, loaded, new)
        return log_step(writer, fight, told, typed=typed)


@repeat_gives_nothing
def override(
    person: Person, row: Combatant, change: Override, *, key: str = "", dice: Dice = fair_dice
) -> None:
    with on_fight(person, row.fight) as (writer, _, fight):
        loaded = load(fight)
        was = loaded.state.find(row.uid)
        if was is None or fight.state == Fight.State.ENDED:
            raise Refusal("That combatant's part in the fight is over.")
        now, told = overridden(was, change, dice)
        if now != was:
            _store(writer, loaded, loaded.state.with_fighter(now))
            hidden = [line._replace(public=None) for line in told]
            log_step(writer, fight, told if fight.is_live else hidden)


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
