"""Keeping a quick roll, which becomes an ordinary journal entry, monster or item."""

from dataclasses import asdict

from rules.engine.refusal import Refusal

from ..models import Campaign, Person, Session, ShipCombat
from ..models.fights import UNSTORED_FIELDS
from ..queries.quick_rolls import Place, QuickRoll, keepings, kept_as, key_prefix
from ..queries.ships import likely_crew, live_combat, ship_of
from ..queries.versions import Facts
from . import inventory, journal, monsters, ship_combats
from .writing import in_campaign


def keep(person: Person, campaign: Campaign, roll: QuickRoll, place: Place, text: str) -> None:
    """Keep a quick roll once, however many taps or referees ask. `text` is for a journal entry."""
    with in_campaign(person, campaign, referee=True) as (_, viewer):
        campaign, result = viewer.campaign, roll.result
        if kept_as(campaign, roll, place):
            return
        # A key works once, so keeping it again after an undo takes the next number.
        key = f"{key_prefix(roll, place)}{keepings(campaign, roll, place).count()}"
        if place is Place.JOURNAL:
            entry = {"kind": roll.kind.entry_kind, "title": result.name, "body": text}
            journal.write_entry(person, campaign, entry | {"secret": True}, key=key)
        elif place is Place.STASH:
            inventory.add_item(
                person, campaign, {"name": result.name, "note": result.lead}, key=key
            )
        else:
            monsters.save_monster(person, campaign, _monster(roll), key=key)


def start_ship_combat(
    person: Person, campaign: Campaign, roll: QuickRoll, session: Session | None = None
) -> ShipCombat:
    """Set a rival ship against the party's, with tonight's characters aboard."""
    with in_campaign(person, campaign, referee=True) as (_, viewer):
        campaign, name, hull = viewer.campaign, roll.result.name, roll.result.hull
        if hull is None:
            raise Refusal(f"{name} isn't a ship.")
        if ship_of(campaign) is None:
            raise Refusal("The party has no ship yet. Give it a name and a pilot under Ship.")
        if (under_way := live_combat(campaign)) and under_way.foe_name != name:
            raise Refusal(f"End the ship combat against {under_way.foe_name} first.")
        numbers: Facts = {"foe_bonus": hull.bonus, "foe_crew": hull.repairs}
        crew = likely_crew(campaign, session)
        return ship_combats.start(person, campaign, name, crew, session=session, **numbers)


def _monster(roll: QuickRoll) -> Facts:
    assert roll.result.monster
    stats = asdict(roll.result.monster)
    return {name: value for name, value in stats.items() if name not in UNSTORED_FIELDS}
