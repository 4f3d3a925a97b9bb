"""Running a ship combat. The party's ship is side 0, and the referee's is side 1.

All of a campaign's tables share its ship. An action's `session` says whose feed tells of it, and
with none that is the session which the person is at.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rules.engine import book, ships
from rules.engine.combat.state import Told, news
from rules.engine.dice import Dice, TableDice
from rules.engine.refusal import Refusal
from rules.engine.words import listed

from .. import access
from ..access import Viewer
from ..models import Campaign, Character, CrewMember, Fight, Person, Session, Ship, ShipCombat
from ..models.base import FIRST_TABLE, MAX_NAME
from ..models.kinds import Kind
from ..queries.fights import can_fight
from ..queries.ships import (
    crew_of,
    live_combat,
    own_vessel,
    pilot_of,
    ship_of,
    vessels,
    why_no_pilot,
    why_no_repairs,
    why_unable,
)
from .dice import fair_dice
from .edits import insert, update
from .encounters import enlist, new_fight
from .one_use import repeat_gives_nothing
from .steps import log_step
from .writing import Writer, in_campaign, tidy_name

OURS, THEIRS = 0, 1
CALLED_OFF = "called-off"


def start(
    person: Person,
    campaign: Campaign,
    foe_name: str,
    crew: Sequence[Character],
    *,
    foe_bonus: int = book.SHIP_COMBAT.referees_bonus,
    foe_crew: int = 0,
    fight: Fight | None = None,
    session: Session | None = None,
) -> ShipCombat:
    """Start a ship combat and return it, or return the one that is already under way.

    `fight` is a prepared fight, to be used if it comes to boarding.
    """
    with in_campaign(person, campaign, referee=True) as (writer, _):
        if under_way := live_combat(campaign):
            return under_way
        ship = ship_of(campaign)
        if ship and (reason := why_no_pilot(ship)):
            raise Refusal(f"{reason} The ship needs a pilot who can fly it.")
        if ship is None or (pilot := pilot_of(ship)) is None:
            raise Refusal("The party's ship needs a pilot first.")
        if grounded := own_vessel(ship).grounded_by:
            what = listed(f"“{book.SHIP_DAMAGE[slug].name}”" for slug in grounded)
            raise Refusal(f"{ship.name} can't fly until {what} is repaired.")
        foe = {"foe_name": tidy_name(foe_name, "foe_name"), "foe_bonus": foe_bonus}
        combat = insert(ShipCombat(campaign=campaign, foe_crew=foe_crew, fight=fight, **foe))
        for character in dict.fromkeys([pilot, *crew]):
            insert(CrewMember(combat=combat, character=character))
        summary = f"Started a ship combat against {combat.foe_name}"
        writer.at(session).record(Kind.SHIP_COMBAT, summary)
        return combat


@contextmanager
def _on_combat(
    person: Person, combat: ShipCombat, side: int | None, session: Session | None
) -> Iterator[tuple[Writer, Viewer, ShipCombat, Ship]]:
    """Lock the campaign, and yield the writer, the viewer, the combat and the party's ship.

    With a side, the person must be allowed to fly that side's ship.
    """
    with in_campaign(person, combat.campaign, referee=side == THEIRS) as (writer, viewer):
        combat, ship = ShipCombat.objects.get(pk=combat.pk), ship_of(viewer.campaign)
        assert ship
        access.require(
            side != OURS or viewer.acts_for(ship.pilot.player_id if ship.pilot else None)
        )
        if combat.ending:
            raise Refusal("That ship combat is over.")
        yield writer.at(session), viewer, combat, ship


def choose(
    person: Person,
    combat: ShipCombat,
    side: int,
    choice: str,
    round: int,
    *,
    session: Session | None = None,
) -> None:
    """Store a ship's choice for the round. It can be changed until the other ship has chosen."""
    with _on_combat(person, combat, side, session) as (writer, _, combat, ship):
        field = ("choice", "foe_choice")[side]
        if choice not in (ships.ENGAGE, ships.EVADE):
            raise Refusal("Choose Engage or Evade.")
        if getattr(combat, field) == choice:
            return
        if combat.round != round or combat.both_chosen or combat.is_deciding:
            raise Refusal("It is too late to choose for that round.")
        update(combat, {field: choice})
        pair = vessels(ship, combat)
        if not combat.both_chosen:
            log_step(writer, combat, [news(f"{pair[side].name} has chosen.")], moves_on=True)
            return
        told = [news(f"Round {round}: {listed(f'{v.name} {v.choice}s' for v in pair)}.")]
        if all(vessel.choice == ships.EVADE for vessel in pair):
            # That takes no dice, so it is settled at once.
            dice = (fair_dice, fair_dice)
            told += _store(combat, ship, ships.exchange(pair, dice, dice))
        log_step(writer, combat, told, moves_on=True)


def roll_exchange(
    person: Person,
    combat: ShipCombat,
    round: int,
    *,
    faces: Sequence[int] = (),
    foe_faces: Sequence[int] = (),
    called: tuple[str, str] = ("", ""),
    dice: Dice = fair_dice,
    session: Session | None = None,
) -> None:
    """Roll the round for which both ships have chosen.

    Typed faces are a ship's action roll, and then its damage roll.
    """
    side = THEIRS if foe_faces or any(called) else OURS
    with _on_combat(person, combat, side, session) as (writer, _, combat, ship):
        if combat.round != round:
            return
        if not combat.both_chosen:
            raise Refusal("Both ships must choose first.")
        typed = TableDice(faces, dice, "faces"), TableDice(foe_faces, dice, "foe_faces")
        told = _store(combat, ship, ships.exchange(vessels(ship, combat), typed, typed, called))
        update(combat, {"round": round + 1, "foe_repairs": 0})
        for member in combat.crew.filter(has_repaired=True):
            update(member, {"has_repaired": False})
        log_step(writer, combat, told, moves_on=True, typed=typed)


def decide(
    person: Person, combat: ShipCombat, side: int, option: str, *, session: Session | None = None
) -> None:
    with _on_combat(person, combat, side, session) as (writer, _, combat, ship):
        told = _store(combat, ship, ships.decide(vessels(ship, combat), side, option))
        if combat.ending == ships.BOARDING:
            _prepare_boarding(writer, combat, ship, side)
        log_step(writer, combat, told, moves_on=True)


@repeat_gives_nothing
def repair(
    person: Person,
    combat: ShipCombat,
    who: str,
    slug: str,
    *,
    faces: Sequence[int] = (),
    key: str = "",
    dice: Dice = fair_dice,
    session: Session | None = None,
) -> None:
    """Roll an attempt to repair one kind of damage.

    `who` is the uid of a crew member's character, or empty for the referee's ship.
    """
    side = None if who else THEIRS
    with _on_combat(person, combat, side, session) as (writer, viewer, combat, ship):
        if reason := why_no_repairs(combat, ship):
            raise Refusal(reason)
        d20 = TableDice(faces, dice, "faces")
        if who:
            member = next((m for m in crew_of(combat, ship) if m.character.uid == who), None)
            if member is None or member.has_repaired:
                raise Refusal("Each crew member but the pilot may try one repair a round.")
            access.require(viewer.acts_for(member.character.player_id))
            if reason := why_unable([member.character]).get(member.character, ""):
                raise Refusal(reason)
            skill = ships.crew_roll(member.character.kit, piloting=False)
            left, line = ships.repair(member.character.name, skill, tuple(ship.damage), slug, d20)
            update(member, {"has_repaired": True})
            update(ship, {"damage": list(left)})
        else:
            if combat.foe_repairs >= combat.foe_crew:
                raise Refusal(f"{combat.foe_name} has nobody left to try a repair in this round.")
            name, skill = f"{combat.foe_name}'s crew", ships.flat(combat.foe_bonus)
            left, line = ships.repair(name, skill, tuple(combat.foe_damage), slug, d20)
            update(combat, {"foe_damage": list(left), "foe_repairs": combat.foe_repairs + 1})
        log_step(writer, combat, [Told(line, line)], typed=[d20])


def override(
    person: Person,
    combat: ShipCombat,
    side: int,
    slug: str,
    *,
    on: bool,
    session: Session | None = None,
) -> None:
    with _on_combat(person, combat, THEIRS, session) as (writer, _, combat, ship):
        entry, vessel = book.SHIP_DAMAGE.get(slug), vessels(ship, combat)[side]
        if entry is None or not entry.lasts or entry.grounds:
            raise Refusal("That kind of damage can't be set in a combat.")
        if (slug in vessel.damage) != on:
            others = [other for other in vessel.damage if other != slug]
            damage = [*others, slug] if on else others
            update(combat if side else ship, {"foe_damage" if side else "damage": damage})
            text = f"By the referee, {vessel.name}: “{entry.name}” {'on' if on else 'off'}."
            log_step(writer, combat, [news(text)])


def call_off(
    person: Person,
    combat: ShipCombat,
    *,
    boarding: bool = False,
    boarder: int = OURS,
    session: Session | None = None,
) -> None:
    """End a ship combat by the referee's call.

    With `boarding`, the side `boarder` boards the other ship.
    """
    with _on_combat(person, combat, THEIRS, session) as (writer, _, combat, ship):
        update(combat, {"ending": ships.BOARDING if boarding else CALLED_OFF})
        if boarding:
            _prepare_boarding(writer, combat, ship, boarder)
        text = "By the referee, it comes to boarding." if boarding else "The referee calls it off."
        log_step(writer, combat, [news(text)], moves_on=True)


def _store(combat: ShipCombat, ship: Ship, exchange: ships.Exchange) -> list[Told]:
    ours, theirs = exchange.ships
    values = {"ending": exchange.ending, "foe_damage": list(theirs.damage)}
    for name in ("choice", "edge", "deciding"):
        values |= {name: getattr(ours, name), f"foe_{name}": getattr(theirs, name)}
    update(combat, values)
    update(ship, {"damage": list(ours.damage)})
    return [Told(line, line) for line in exchange.lines]


def _prepare_boarding(writer: Writer, combat: ShipCombat, ship: Ship, boarder: int) -> None:
    fight = combat.fight
    if fight is None or not fight.is_prepared:
        name = f"Boarding {ship.name if boarder == THEIRS else combat.foe_name}"[:MAX_NAME]
        fight = new_fight(combat.campaign, name)
        update(combat, {"fight": fight})
    aboard = Fight.Aboard.OURS if boarder == THEIRS else Fight.Aboard.THEIRS
    session = writer.during()
    update(fight, {"aboard": aboard, "table": session.table if session else FIRST_TABLE})
    crew = [member.character for member in combat.crew.all()]
    enlist(fight, [character for character in crew if can_fight(character)])
