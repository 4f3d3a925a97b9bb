"""Running a fight. Each action asks the engine for the next state, and stores what differs."""

from collections.abc import Sequence
from dataclasses import replace

from rules.engine.combat import acting, morale, rounds, state
from rules.engine.combat.acting import Order
from rules.engine.combat.monsters_turn import until_the_partys_turn
from rules.engine.combat.override import Override, overridden
from rules.engine.combat.spoils import spoils
from rules.engine.combat.state import Fighter, Progress
from rules.engine.combat.targets import could_be_set_on
from rules.engine.dice import Dice, TableDice
from rules.engine.refusal import Refusal

from .. import access
from ..models import Combatant, Fight, Person, Step
from ..models.counters import Counter
from ..models.kinds import Kind
from ..queries.fights import Loaded, load, with_earlier_timers
from .dice import fair_dice
from .edits import update
from .encounters import check_not_fighting_elsewhere, on_fight, put_at_table
from .fight_storage import store
from .loot import add_spoils
from .one_use import repeat_gives_nothing
from .site_fights import remember_outcome
from .steps import log_step
from .writing import Writer


def begin(
    person: Person,
    fight: Fight,
    *,
    surprise: str = "",
    first: str = "",
    faces: Sequence[int] = (),
    table: int | None = None,
    dice: Dice = fair_dice,
) -> None:
    """Begin a fight at `table`, or else at the table for which it was prepared."""
    with on_fight(person, fight) as (writer, _, fight):
        if not fight.is_prepared:
            return
        writer = put_at_table(writer, fight, table or fight.table)
        loaded, typed = load(fight), TableDice(faces, dice, "faces")
        check_not_fighting_elsewhere(fight, loaded.characters)
        new, told = rounds.begin(with_earlier_timers(loaded), typed, surprise=surprise, first=first)
        update(fight, {"state": Fight.State.LIVE})
        store(writer, loaded, new)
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
    """End the turn that `moment` names, if that is still the one under way."""
    with on_fight(person, fight) as (writer, _, fight):
        if fight.is_live and fight.moment == moment:
            loaded, typed = load(fight), TableDice(faces, dice, "faces")
            new, told = rounds.next_turn(loaded.state, typed, first=first)
            store(writer, loaded, new)
            log_step(writer, fight, told, moves_on=True, typed=[typed])


def attack_with_all(
    person: Person,
    fight: Fight,
    moment: str,
    *,
    first: str = "",
    faces: Sequence[int] = (),
    dice: Dice = fair_dice,
) -> Step | None:
    """End the turn that `moment` names, and play the monsters' part until it is the party's again.

    Return the one step that this makes, or nothing if that turn is no longer the one under way.
    """
    with on_fight(person, fight) as (writer, _, fight):
        if not fight.is_live or fight.moment != moment:
            return None
        loaded, typed = load(fight), TableDice(faces, dice, "faces")
        if loaded.state.beaten == state.PARTY:
            raise Refusal("Nobody in the party is left standing to be attacked.")
        new, told = until_the_partys_turn(loaded.state, dice, first=first, initiative=typed)
        new, told = _with_morale(writer, loaded, (new, told), dice)
        store(writer, loaded, new)
        return log_step(writer, fight, told, moves_on=True, typed=[typed], side=state.FOES)


@repeat_gives_nothing
def check_morale(person: Person, fight: Fight, *, key: str = "", dice: Dice = fair_dice) -> None:
    """Roll for morale because the referee asks, whatever the house rule says."""
    with on_fight(person, fight) as (writer, _, fight):
        if not fight.is_live:
            raise Refusal("That fight isn't under way.")
        loaded = load(fight)
        new, told = morale.check_morale(loaded.state, dice)
        store(writer, loaded, new)
        log_step(writer, fight, told)


def end(person: Person, fight: Fight) -> None:
    with on_fight(person, fight) as (writer, _, fight):
        if fight.is_live:
            loaded = load(fight)
            new, told = rounds.end(loaded.state)
            update(fight, {"state": Fight.State.ENDED})
            add_spoils(fight, spoils(loaded.state))
            remember_outcome(writer, fight, loaded.state)
            writer.announce([Counter.PURSE])
            store(writer, loaded, new)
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
    """Carry out a fighter's order, and return its step, or None for a repeated request.

    A player may act only for their own characters, and only in turn.
    """
    overrides = order.anyway or bool(order.verdict) or order.amount is not None
    with on_fight(person, fight, referee=overrides) as (writer, viewer, fight):
        if not fight.is_live:
            raise Refusal("That fight isn't under way.")
        loaded = load(fight)
        if order.actor in loaded.rows:
            access.require(viewer.acts_for(loaded.player_of(order.actor)))
        typed = TableDice(d20s, dice, "d20s"), TableDice(other_faces, dice, "other_faces")
        new, told = _with_morale(writer, loaded, acting.act(loaded.state, order, *typed), dice)
        store(writer, loaded, new)
        side = state.PARTY if loaded.rows[order.actor].character else state.FOES
        return log_step(writer, fight, told, typed=typed, side=side)


@repeat_gives_nothing
def override(
    person: Person, row: Combatant, change: Override, *, key: str = "", dice: Dice = fair_dice
) -> None:
    with on_fight(person, row.fight) as (writer, _, fight):
        loaded = load(fight)
        was = _still_in(loaded, row)
        now, told = overridden(was, change, dice)
        if fight.is_prepared and was.monster and change.hit_points:
            # Its maximum falls too, so that it doesn't begin by looking wounded.
            now = replace(now, max_hp=now.hp)
        if now == was:
            return
        new = loaded.state.with_fighter(now)
        if fight.is_live:
            new, told = _with_morale(writer, loaded, (new, told), dice)
        else:
            told = [line._replace(public=None) for line in told]
        store(writer, loaded, new)
        log_step(writer, fight, told)


def set_target(person: Person, row: Combatant, target_key: str) -> None:
    """Set a monster on someone. Players learn of it only when it attacks."""
    with on_fight(person, row.fight) as (writer, _, fight):
        loaded = load(fight)
        foe, target = _still_in(loaded, row), loaded.state.find(target_key)
        if not foe.monster or target is None or target not in could_be_set_on(loaded.state, foe):
            raise Refusal(f"Choose someone who is standing, for {foe.name} to attack.", "target")
        if target.key != foe.target:
            update(loaded.rows[foe.key], {"target": loaded.rows[target.key]})
            writer.record(Kind.FIGHT_EDIT, f"Set {foe.name} on {target.name}")


def _still_in(loaded: Loaded, row: Combatant) -> Fighter:
    fighter = loaded.state.find(row.uid)
    if fighter is None or loaded.fight.state == Fight.State.ENDED:
        raise Refusal("That combatant's part in the fight is over.")
    return fighter


def _with_morale(writer: Writer, loaded: Loaded, progress: Progress, dice: Dice) -> Progress:
    """Return the progress, followed by any morale check that the house rule calls for."""
    new, told = progress
    if not writer.campaign or not writer.campaign.rules.morale:
        return progress
    new, checks = morale.after_losses(loaded.state, new, dice)
    return new, told + checks
