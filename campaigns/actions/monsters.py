"""A campaign's own monsters."""

from django.utils import timezone

from rules.engine.refusal import Refusal

from .. import access
from ..models import Campaign, OwnMonster, Person, Room
from ..models.fights import MAX_OWN
from ..models.kinds import Kind
from ..queries.fights import monster_facts
from ..queries.versions import Facts, Version, merge
from .edits import insert, update
from .one_use import repeat_gives_nothing
from .writing import in_campaign, tidy_name


@repeat_gives_nothing
def save_monster(
    person: Person,
    campaign: Campaign,
    typed: Facts,
    *,
    own: OwnMonster | None = None,
    seen: Version | None = None,
    key: str = "",
) -> None:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        own = own and access.monster(person, own.uid).row
        stats = merge(seen, typed, monster_facts(own)) if own else dict(typed)
        values: Facts = {"name": tidy_name(stats.pop("name")), "stats": stats}
        if own:
            _rename_in_rooms(viewer.campaign, own.name, values["name"])
            update(own, values)
        elif viewer.campaign.monsters.filter(deleted=None).count() >= MAX_OWN:
            raise Refusal(f"A campaign can have at most {MAX_OWN} monsters of its own.")
        else:
            insert(OwnMonster(campaign=campaign, **values))
        writer.record(Kind.MONSTER_EDIT, f"Saved the monster “{values['name']}”")


def _rename_in_rooms(campaign: Campaign, old: str, new: str) -> None:
    """Rename a monster in every room that holds it.

    A site's rooms hold a campaign's own monsters by name, since ids change on import.
    """
    if old == new:
        return
    for room in Room.objects.filter(site__campaign=campaign).exclude(monsters=[]):
        groups = [
            group | {"name": new} if (group["slug"], group["name"]) == ("", old) else group
            for group in room.monsters
        ]
        if groups != room.monsters:
            update(room, {"monsters": groups})


def delete_monster(person: Person, own: OwnMonster) -> None:
    """Delete one of the campaign's own monsters. Any that are in a fight stay there."""
    with in_campaign(person, own.campaign, referee=True) as (writer, _):
        update(access.monster(person, own.uid).row, {"deleted": timezone.now()})
        writer.record(Kind.MONSTER_EDIT, f"Deleted the monster “{own.name}”")
