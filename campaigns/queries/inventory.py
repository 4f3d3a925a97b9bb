from collections import Counter
from collections.abc import Iterable
from copy import copy

from django.db.models import QuerySet

from rules.engine.build import Build
from rules.engine.kit import WORN_SINGLY, starting_gear
from rules.engine.loot import name_key, standard_slug
from rules.engine.rulebook import BOOK, Rulebook

from ..access import seats_held
from ..models import Campaign, Character, Item, Person
from ..models.characters import TEXT_FIELDS
from ..models.items import DESIGN
from .versions import Facts


def item_facts(item: Item) -> Facts:
    """Return the item's values that its form edits."""
    return {name: getattr(item, name) for name in DESIGN if name != "slug"}


def design_of(item: Item) -> Facts:
    return {name: getattr(item, name) for name in DESIGN}


def items_of(holder: Character | Campaign) -> QuerySet[Item]:
    return holder.items.all() if isinstance(holder, Character) else holder.stash.all()


def stack_for(holder: Character | Campaign, item: Item) -> Item | None:
    """Return the holder's stack of the same thing, whatever the case or spacing of its name.

    Two notes that differ tell two things apart. A plain item with no note joins one that has one.
    """
    alike = {name: value for name, value in design_of(item).items() if name not in ("name", "note")}
    held = items_of(holder).filter(state=item.state, **alike)
    stacks = [each for each in held if name_key(each.name) == name_key(item.name)]
    fitting = [each for each in stacks if each.note == item.note]
    if not item.slug:
        fitting += [each for each in stacks if not (each.note and item.note)]
    return next(iter(fitting), None)


def design_named(name: str, rulebook: Rulebook = BOOK) -> Facts:
    """Return the design of the standard item with this name, or else of one that is just a name."""
    slug = standard_slug(name, rulebook)
    return {"slug": slug} if slug else {"name": name}


def receivers(person: Person, item: Item) -> list[Character | Campaign]:
    """Return where an item can go: within its campaign, or to its owner's other characters."""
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


def after_swap(items: Iterable[Item], old: Build, new: Build) -> list[Item]:
    """Return what a character would carry after choosing other starting gear. Nothing is saved.

    Only a standard item is handed back: one that its player has renamed or changed is kept.
    """
    carried = [copy(item) for item in items]
    had, has = Counter(starting_gear(old)), Counter(starting_gear(new))
    for slug in had - has:
        if stack := _standard_stack(carried, slug):
            stack.quantity -= 1
            if stack.quantity < 1:
                carried = [item for item in carried if item is not stack]
    for slug in has - had:
        if (stack := _standard_stack(carried, slug)) is None:
            carried.append(stack := Item(slug=slug, quantity=0))
        stack.quantity += 1
        if (kind := stack.gear_under(new.rulebook).kind) in WORN_SINGLY:
            for item in carried:
                item.equipped = item.equipped and item.gear_under(new.rulebook).kind != kind
        stack.equipped = True
    return carried


def _standard_stack(items: list[Item], slug: str) -> Item | None:
    standard = Item(slug=slug)
    for item in items:
        if all(getattr(item, name) == getattr(standard, name) for name in (*DESIGN, "state")):
            return item
    return None
