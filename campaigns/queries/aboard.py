"""Who is aboard which ship, and what its damage does to their rolls."""

from dataclasses import dataclass, replace

from django.db.models import QuerySet

from rules.engine.action import Term
from rules.engine.attempts import Situation
from rules.engine.combat.state import FOES, PARTY
from rules.engine.ships import crew_hindrances

from ..models import Campaign, Character, Fight, Ship
from ..models.compiled import compiled


@dataclass(frozen=True)
class Venue:
    """A ship as the place of a fight."""

    name: str
    crew: str  # the side of the fight whose ship it is
    hindrances: tuple[Term, ...]  # on that side's action rolls


def venue_of(fight: Fight, aboard: str) -> Venue | None:
    """Return the ship that a value of `Fight.Aboard` stands for, if the campaign has it.

    The other ship is the one whose combat led to this fight, or else the one met most recently.
    """
    if aboard == Fight.Aboard.OURS:
        ship = _ship_of.first(fight.campaign)
        return Venue(ship.name, PARTY, crew_hindrances(ship.damage)) if ship else None
    if aboard == Fight.Aboard.THEIRS:
        combats = fight.campaign.ship_combats.order_by("id")
        combat = combats.filter(fight=fight).last() or combats.last()
        return Venue(combat.foe_name, FOES, crew_hindrances(combat.foe_damage)) if combat else None
    return None


def with_hindrances(situation: Situation, character: Character) -> Situation:
    """Return the situation of a roll from this character's sheet, with any leak that it is in."""
    campaign = character.campaign
    ship = _ship_of.first(campaign) if campaign else None
    if ship and (hindrances := crew_hindrances(ship.damage)) and _is_aboard(character, ship):
        return replace(situation, hindrances=hindrances)
    return situation


@compiled
def _ship_of(campaign: Campaign) -> QuerySet[Ship]:
    return Ship.objects.filter(campaign=campaign)


def _is_aboard(character: Character, ship: Ship) -> bool:
    """Return whether a character is on the ship.

    Only a fight or a ship combat that is under way says where a character is.
    """
    if fight := ship.campaign.fights.filter(
        state=Fight.State.LIVE, combatants__character=character
    ).first():
        return fight.aboard == Fight.Aboard.OURS
    combat = ship.campaign.ship_combats.filter(ending="").first()
    if combat is None:
        return False
    return ship.pilot_id == character.pk or combat.crew.filter(character=character).exists()
