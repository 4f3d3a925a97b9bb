"""The party's ship, between combats."""

from collections.abc import Sequence

from rules.engine import ships
from rules.engine.dice import Dice, TableDice
from rules.engine.refusal import Refusal

from .. import access
from ..models import Campaign, Character, Person, Roll, Ship
from ..models.kinds import Kind
from ..queries.characters import party
from ..queries.fights import can_fight
from ..queries.ships import live_combat, ship_facts, ship_of, why_unable
from ..queries.versions import Facts, Version, merge
from .dice import fair_dice
from .edits import changed, update
from .one_use import repeat_gives_first_result
from .rolls import log_roll
from .writing import in_campaign, on_character


def save_ship(
    person: Person, campaign: Campaign, typed: Facts, seen: Version | None = None
) -> None:
    """Store changes to the party's ship, and make the ship if there is none.

    Anyone who plays can name it and choose its pilot, but only a referee can set its damage.
    """
    with in_campaign(person, campaign, referee="damage" in typed) as (writer, viewer):
        if live_combat(campaign) and not viewer.is_referee:
            raise Refusal("In a ship combat, only the referee can change the ship.")
        if (ship := ship_of(campaign)) is None:
            # Its making isn't undone, since its combats would be left with no ship.
            ship, seen = Ship.objects.create(campaign=campaign, name="The ship"), None
        stored = ship_facts(ship)
        _, after = changed(stored, merge(seen, typed, stored))
        if after.get("pilot_id") and not party(campaign).filter(pk=after["pilot_id"]):
            raise Refusal("Choose a built character who is still in play.", "pilot")
        if after:
            update(ship, after)
            writer.record(Kind.SHIP_EDIT, f"Changed the ship, {ship.name}")


@repeat_gives_first_result
def repair_in_port(
    person: Person,
    character: Character,
    slug: str,
    *,
    faces: Sequence[int] = (),
    key: str = "",
    dice: Dice = fair_dice,
) -> Roll:
    with on_character(person, character) as (writer, rights):
        character = rights.character
        ship = ship_of(character.campaign) if character.campaign else None
        access.require(can_fight(character))
        if ship is None:
            raise Refusal("The party has no ship yet.")
        if live_combat(ship.campaign):
            raise Refusal("A ship combat is under way. Its crew make repairs between exchanges.")
        if reason := why_unable([character]).get(character):
            raise Refusal(reason)
        skill, d20 = ships.crew_roll(character.kit, piloting=False), TableDice(faces, dice, "faces")
        left, line = ships.repair(character.name, skill, tuple(ship.damage), slug, d20)
        if slug not in left:
            update(ship, {"damage": list(left)})
            writer.record(Kind.SHIP_EDIT, f"Repaired {ship.name}", character=character)
        return log_roll(writer, character, [line])
