from rules.engine import ships
from rules.engine.action import Term, Total

from ..models import Campaign, Character, CrewMember, Ship, ShipCombat
from .fights import can_fight
from .versions import Facts


def ship_of(campaign: Campaign) -> Ship | None:
    return Ship.objects.filter(campaign=campaign).select_related("pilot__player__campaign").first()


def ship_facts(ship: Ship) -> Facts:
    return {"name": ship.name, "pilot_id": ship.pilot_id, "damage": sorted(ship.damage)}


def pilot_of(ship: Ship) -> Character | None:
    return ship.pilot if ship.pilot and can_fight(ship.pilot) else None


def live_combat(campaign: Campaign) -> ShipCombat | None:
    return campaign.ship_combats.filter(ending="").first()


def crew_of(combat: ShipCombat, ship: Ship) -> list[CrewMember]:
    """Besides the pilot."""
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
    """They stay open until the next dice are rolled, so that a quick pilot robs nobody of one."""
    if ships.ENGINE in (*ship.damage, *combat.foe_damage):
        return "There is no more time for repairs."
    return "Repairs come after the exchange." if combat.round == 1 else ""
