"""A ship combat as one viewer sees it. The other side's choice is dropped here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rules.engine import book, ships
from rules.engine.action import Total, odds
from rules.engine.words import listed, percent

from ..access import Viewer
from ..models import Character, Ship, ShipCombat
from ..queries.ships import crew_of, vessels, why_no_pilot, why_no_repairs, why_unable

OUTCOMES = {
    "escapes": "We get away",
    "foe-escapes": "They get away",
    "hits": "We roll damage",
    "disables": "… and stop or crash them",
    "foe-hits": "They roll damage",
    "foe-disables": "… and stop or crash us",
    "nothing": "Nothing happens",
}
DECISIONS = {
    ships.EDGE: f"Take +{ships.RULES.edge} on the next roll",
    ships.ESCAPE: "Escape",
    ships.BOARD: "Board them",
    ships.FLY_OFF: "Fly off",
}
ENDINGS = {
    ships.ESCAPE: "It ended in an escape.",
    ships.BOARDING: "It ended in boarding.",
    ships.CRASH: "It ended in a crash landing.",
}
CHOICES = (ships.ENGAGE, ships.EVADE)


@dataclass(frozen=True)
class Side:
    number: int
    name: str
    bonus: Total
    chance: int
    damage: list[book.ShipDamage]
    can_fly: bool  # whether the viewer chooses for it
    has_chosen: bool
    choice: str  # if the viewer may know it
    decisions: list[tuple[str, str]]
    is_waited_for: bool


@dataclass(frozen=True)
class Repairer:
    uid: str
    name: str
    bonus: Total
    chance: int
    can_act: bool
    status: str
    damage: list[book.ShipDamage]


@dataclass(frozen=True)
class CombatView:
    headline: str
    why_no_pilot: str
    sides: list[Side]
    repairers: list[Repairer]
    odds: list[tuple[str, list[str]]]  # we engage and then we evade, against each of theirs


def present_combat(combat: ShipCombat, ship: Ship, viewer: Viewer) -> CombatView:
    pair, active = vessels(ship, combat), viewer.campaign.is_active and not combat.ending
    flies = (viewer.acts_for(ship.pilot.player_id if ship.pilot else None), viewer.is_referee)
    knows = (not viewer.is_referee, viewer.is_referee)
    sides = [
        Side(
            number,
            vessel.name,
            vessel.bonus,
            percent(odds(vessel.bonus.value).success),
            _damage(vessel.damage),
            flies[number] and active,
            bool(vessel.choice),
            vessel.choice if combat.both_chosen or knows[number] else "",
            [(option, _decision(vessel, option)) for option in ships.options(vessel)],
            bool(vessel.deciding) if combat.is_deciding else not vessel.choice,
        )
        for number, vessel in enumerate(pair)
    ]
    table = [
        ships.chances((replace(pair[0], choice=ours), replace(pair[1], choice=theirs)))
        for ours in CHOICES
        for theirs in CHOICES
    ]
    return CombatView(
        _headline(combat, pair),
        why_no_pilot(ship) if active else "",
        sides,
        _repairers(combat, ship, viewer) if active else [],
        [
            (label, [f"{float(100 * cell[key]):.1f}%" if cell[key] else "" for cell in table])
            for key, label in OUTCOMES.items()
        ],
    )


def _decision(vessel: ships.Vessel, option: str) -> str:
    return "Hold off" if option == ships.FLY_OFF and vessel.grounded_by else DECISIONS[option]


def tell_ending(combat: ShipCombat) -> str:
    return ENDINGS.get(combat.ending, "It was called off.") if combat.ending else "Under way."


def _headline(combat: ShipCombat, pair: ships.Pair) -> str:
    if combat.ending:
        return tell_ending(combat)
    if deciding := [vessel.name for vessel in pair if vessel.deciding]:
        return f"{listed(deciding)} must decide what to do."
    if waiting := [vessel.name for vessel in pair if not vessel.choice]:
        return f"Round {combat.round}: waiting for {listed(waiting)} to choose."
    return f"Round {combat.round}: {listed(f'{v.name} {v.choice}s' for v in pair)}."


def _damage(slugs: tuple[str, ...] | list[str]) -> list[book.ShipDamage]:
    return [entry for slug, entry in book.SHIP_DAMAGE.items() if slug in slugs]


def present_repairers(able: Iterable[Character], ship: Ship, viewer: Viewer) -> list[Repairer]:
    """Return those of the characters whom the viewer acts for, as repairers between combats."""
    own = [character for character in able if viewer.acts_for(character.player_id)]
    unable = why_unable(own)
    return [_crew_member(character, ship, viewer, unable.get(character, "")) for character in own]


def _crew_member(character: Character, ship: Ship, viewer: Viewer, status: str) -> Repairer:
    skill = ships.crew_roll(character.kit, piloting=False)
    can_act = viewer.acts_for(character.player_id)
    return _repairer(character.uid, character.name, skill, ship.damage, can_act, status)


def _repairer(
    uid: str, name: str, skill: Total, damage: list[str], can_act: bool, status: str
) -> Repairer:
    bonus = ships.repair_bonus(skill, tuple(damage))
    chance = percent(odds(bonus.value).success)
    return Repairer(uid, name, bonus, chance, can_act and not status, status, _damage(damage))


def _repairers(combat: ShipCombat, ship: Ship, viewer: Viewer) -> list[Repairer]:
    wait = why_no_repairs(combat, ship)
    done = "Has tried a repair in this round."
    crew = crew_of(combat, ship)
    unable = why_unable([member.character for member in crew])
    found = []
    for member in crew:
        status = unable.get(member.character) or (done if member.has_repaired else wait)
        found.append(_crew_member(member.character, ship, viewer, status))
    if viewer.is_referee and combat.foe_crew:
        status = done if combat.foe_repairs >= combat.foe_crew else wait
        name, skill = f"{combat.foe_name}'s crew", ships.flat(combat.foe_bonus)
        found.append(_repairer("", name, skill, combat.foe_damage, True, status))
    return [repairer for repairer in found if repairer.damage]
