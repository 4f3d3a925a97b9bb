from ..access import seats_held
from ..models import Campaign, Character, Item, Person
from ..models.characters import TEXT_FIELDS
from ..models.items import DESIGN
from .versions import Facts


def item_facts(item: Item) -> Facts:
    """What the item form edits."""
    return {name: getattr(item, name) for name in DESIGN if name != "slug"}


def receivers(person: Person, item: Item) -> list[Character | Campaign]:
    """Where an item can go: within its campaign, or between one person's other characters."""
    campaign = item.campaign
    near = (
        Character.objects.filter(player__campaign=campaign, player__left=None)
        if campaign
        else person.characters
    )
    others = near.filter(deleted=None, fate="").select_related("player").defer(*TEXT_FIELDS)
    own_seats = {seat.pk for seat in seats_held(person, campaign)} if campaign else set()
    places: list[Character | Campaign] = [campaign] if campaign else []
    places += sorted(others, key=lambda c: (c.player_id not in own_seats, c.name.casefold()))
    return [place for place in places if place != item.holder]


def name_of(holder: Character | Campaign) -> str:
    return holder.name if isinstance(holder, Character) else "the stash"
