from collections.abc import Sequence

from django.utils import timezone

from rules.engine import book, ships
from rules.engine.action import Term, Total

from ..access import Viewer
from ..models import (
    Campaign,
    Change,
    Character,
    Combatant,
    CrewMember,
    Fight,
    Session,
    Ship,
    ShipCombat,
    Step,
)
from .characters import party
from .evening import AN_EVENING
from .fights import can_fight, likely_party, steps
from .versions import Facts


def ship_of(campaign: Campaign) -> Ship | None:
    return Ship.objects.filter(campaign=campaign).select_related("pilot__player__campaign").first()


def ship_facts(ship: Ship) -> Facts:
    return {"name": ship.name, "pilot_id": ship.pilot_id, "damage": sorted(ship.damage)}


def pilot_of(ship: Ship) -> Character | None:
    """Return the ship's pilot, unless it has none who can fly it now."""
    pilot = ship.pilot
    return pilot if pilot and can_fight(pilot) and not why_unable([pilot]) else None


def why_no_pilot(ship: Ship) -> str:
    """Return what keeps the chosen pilot from the controls for the time being, if anything."""
    pilot = ship.pilot
    return why_unable([pilot]).get(pilot, "") if pilot and can_fight(pilot) else ""


def why_unable(characters: Sequence[Character]) -> dict[Character, str]:
    """Return the reason for each built character who can't fly or repair a ship just now."""
    reasons = {}
    fighting = Combatant.objects.filter(character__in=characters, fight__state=Fight.State.LIVE)
    conditions = dict(fighting.values_list("character", "conditions"))
    for character in characters:
        slugs = [slug for slug, _ in conditions.get(character.pk, ())]
        held = [book.CONDITIONS[s] for s in slugs if s in book.CONDITIONS]
        if not character.hp:
            reasons[character] = f"{character.name} is down, at 0 hit points."
        elif stopping := next((entry for entry in held if entry.stops), None):
            reasons[character] = f"{character.name} can't act: {stopping.name.lower()}."
    return reasons


def live_combat(campaign: Campaign) -> ShipCombat | None:
    return campaign.ship_combats.filter(ending="").first()


def combat_with(campaign: Campaign, uid: str) -> ShipCombat | None:
    """Return the campaign's combat with this uid, which may be any text from an address."""
    return campaign.ship_combats.filter(uid=uid).first() if uid.isalnum() else None


def is_tonights(combat: ShipCombat) -> bool:
    """Return whether any step of it was taken this evening."""
    lately = Change.objects.filter(created__gt=timezone.now() - AN_EVENING)
    return lately.filter(step__in=combat.steps.all()).exists()


def latest_exchange(combat: ShipCombat, viewer: Viewer) -> list[Step]:
    """Return the last exchange and what followed it, in order, until the next choice is made."""
    if not combat.ending and (combat.choice or combat.foe_choice):
        return []
    found = []
    for step in steps(combat, viewer).filter(undone=False):
        found.append(step)
        if step.moves_on:
            break
    return found[::-1]


def likely_crew(campaign: Campaign, session: Session | None) -> list[Character]:
    """Return the characters playing in this session or, with none, those likely to play next."""
    if session is None:
        return likely_party(campaign)
    present = session.attendance.filter(fate="", left_early=False)
    return list(party(campaign).filter(pk__in=present.values("character")))


def crew_of(combat: ShipCombat, ship: Ship) -> list[CrewMember]:
    """Return the crew who are able to fight, other than the pilot."""
    aboard = combat.crew.select_related("character__player__campaign")
    return [
        member
        for member in aboard.prefetch_related("character__items")
        if member.character != ship.pilot and can_fight(member.character)
    ]


def own_vessel(ship: Ship) -> ships.Vessel:
    pilot = pilot_of(ship)
    skill = ships.crew_roll(pilot.kit, piloting=True) if pilot else Total((Term("no pilot", 0),))
    return ships.Vessel(ship.name, skill, tuple(ship.damage))


def vessels(ship: Ship, combat: ShipCombat) -> ships.Pair:
    ours = own_vessel(ship)
    return (
        ships.Vessel(
            ours.name, ours.skill, ours.damage, combat.edge, combat.choice, combat.deciding
        ),
        ships.Vessel(
            combat.foe_name,
            ships.flat(combat.foe_bonus),
            tuple(combat.foe_damage),
            combat.foe_edge,
            combat.foe_choice,
            combat.foe_deciding,
        ),
    )


def why_no_repairs(combat: ShipCombat, ship: Ship) -> str:
    """Return why no repair can be tried now, or "" if one can.

    Repairs stay open until the next dice are rolled, so that a quick pilot robs nobody of one.
    """
    if ships.ENGINE in (*ship.damage, *combat.foe_damage):
        return "There is no more time for repairs."
    return "Repairs come after the exchange." if combat.round == 1 else ""
