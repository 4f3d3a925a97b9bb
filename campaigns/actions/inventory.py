"""Items and credits. Quantities change by deltas, so that changes from two phones both count."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager

from rules.engine import ammunition
from rules.engine.build import Build
from rules.engine.kit import STANDARD_GEAR, WORN_SINGLY, standard_gear
from rules.engine.loot import Stack
from rules.engine.refusal import Refusal
from rules.engine.rulebook import Rulebook
from rules.engine.words import several

from .. import access
from ..models import Campaign, Character, Item, Person
from ..models.characters import MAX_CREDITS
from ..models.items import MAX_ITEMS, MAX_QUANTITY
from ..models.kinds import Kind
from ..queries.inventory import (
    after_swap,
    design_named,
    design_of,
    item_facts,
    items_of,
    name_of,
    receivers,
    stack_for,
)
from ..queries.versions import Facts, Version, merge
from .edits import changed, insert, remove, update
from .one_use import repeat_gives_nothing
from .writing import Writer, on_character, on_holder

Holder = Character | Campaign  # a campaign stands for its stash


@repeat_gives_nothing
def change_credits(
    person: Person,
    character: Character,
    change: int,
    *,
    reason: str = "",
    key: str = "",
    made_offline: datetime.datetime | None = None,
) -> None:
    with on_character(person, character) as (writer, rights):
        character = rights.character
        was, now = character.credits, character.credits + change
        add_credits(character, change)
        summary = f"Took {character.name} from {was:,} to {now:,} credits"
        writer.late(made_offline).record(
            Kind.CHARACTER_CREDITS,
            f"{summary}: {reason}" if reason else summary,
            character=character,
            before={"credits": was},
            after={"credits": now} | ({"reason": reason} if reason else {}),
        )


def add_credits(character: Character, change: int) -> None:
    """Add to a character's credits. The action that calls this must record why."""
    now = character.credits + change
    if now < 0:
        raise Refusal(f"{character.name} has only {character.credits:,} credits.", "amount")
    if now > MAX_CREDITS:
        raise Refusal(f"A character can hold at most {MAX_CREDITS:,} credits.", "amount")
    update(character, {"credits": now})


@repeat_gives_nothing
def add_item(
    person: Person, holder: Holder, design: Facts, quantity: int = 1, *, key: str = ""
) -> None:
    with on_holder(person, holder) as writer:
        item = put_item(holder, Item(**design), quantity)
        _record(writer, item, f"Added {_some(item, quantity)}", item.quantity - quantity)


def put_by_name(holder: Holder, stack: Stack, *, note: str = "") -> Item:
    """Return the holder's stack of this name, in any case or spacing, with these things added.

    The note goes on a plain item that has to be made.
    """
    check_quantity(stack.quantity)
    design = design_named(stack.name, holder.rulebook)
    if "slug" not in design:
        held = (item for item in items_of(holder).filter(state="") if stack.is_called(item.name))
        design = next(map(design_of, held), design | {"note": note})
    return put_item(holder, Item(**design), stack.quantity)


def put_item(holder: Holder, item: Item, quantity: int) -> Item:
    """Add so many of an unsaved item to the holder's stack of it, and return that stack."""
    is_from_a_pack = item.slug and item.slug not in STANDARD_GEAR
    if is_from_a_pack and item.slug not in standard_gear(_rulebook_now(holder)):
        raise Refusal(f"That item isn't in the rules that {name_of(holder)} is under.", "receiver")
    if stack := stack_for(holder, item):
        _add_quantity(stack, quantity)
        if item.note and not stack.note:
            update(stack, {"note": item.note})
        return stack
    if items_of(holder).count() >= MAX_ITEMS:
        raise Refusal(f"A list can hold at most {MAX_ITEMS} kinds of item.")
    setattr(item, "character" if isinstance(holder, Character) else "stash", holder)
    item.quantity = quantity
    return insert(item)


def take_items(item: Item, quantity: int) -> None:
    """Take so many from a stack, and take the stack off its list if that empties it."""
    _add_quantity(item, -quantity)
    if not item.quantity:
        remove(item)


def check_quantity(quantity: int) -> None:
    if not 1 <= quantity <= MAX_QUANTITY:
        raise Refusal(f"A quantity runs from 1 to {MAX_QUANTITY:,}.", "quantity")


def record_gift(writer: Writer, holder: Holder, stack: Stack) -> None:
    """Give the holder something that the party has found, and say so."""
    item = put_by_name(holder, stack)
    to = holder.name if isinstance(holder, Character) else ""
    gift = {"name": item.gear.name, "quantity": stack.quantity, "to": to}
    summary = f"Gave {_some(item, stack.quantity)} to {to or 'the party'}"
    _record(writer, item, summary, item.quantity - stack.quantity, gift=gift)


def edit_item(person: Person, item: Item, typed: Facts, seen: Version | None = None) -> None:
    with _on_item(person, item) as (writer, item):
        stored = item_facts(item)
        before, after = changed(stored, merge(seen, typed, stored))
        if after:
            update(item, after)
            set_worn(item, item.equipped and item.gear.can_equip)
            writer.record(
                Kind.ITEM_EDIT,
                f"Edited {item.gear.name}",
                character=item.character,
                before=before | {"item": item.uid},
                after=after | {"item": item.uid},
            )


def change_quantity(person: Person, item: Item, change: int) -> None:
    """Add to an item's quantity. An item that runs out stays on the list, ready to be restocked."""
    with _on_item(person, item) as (writer, item):
        was = item.quantity
        _add_quantity(item, change)
        _record(writer, item, f"Took {item.gear.name} from {was:,} to {item.quantity:,}", was)


def equip(person: Person, item: Item, *, on: bool) -> None:
    with _on_item(person, item) as (writer, item):
        if on and not (item.character and item.gear.can_equip):
            raise Refusal(f"{item.gear.name} can't be equipped.")
        if item.equipped != on:
            set_worn(item, on)
            writer.record(
                Kind.ITEM_EQUIP,
                f"{'Equipped' if on else 'Stowed'} {item.gear.name}",
                character=item.character,
                before={"item": item.uid, "equipped": not on},
                after={"item": item.uid, "equipped": on},
            )


def mend(person: Person, item: Item) -> None:
    """Reload, unjam or repair, whichever it needs."""
    with _on_item(person, item) as (writer, item):
        if item.state in ammunition.STOPPED:
            before = {"item": item.uid, "state": item.state}
            _, remedy, state = ammunition.STOPPED[item.state]
            update(item, {"state": state})
            writer.record(
                Kind.ITEM_MEND,
                f"{remedy}: {item.gear.name}",
                character=item.character,
                before=before,
                after=before | {"state": state},
            )


def set_weapon_state(item: Item, state: str) -> None:
    """Set the state of the weapon in hand. Any others in its stack become a stack of their own."""
    spares = Item(state=item.state, **design_of(item)), item.quantity - 1
    update(item, {"state": state, "quantity": 1})
    if spares[1]:
        put_item(item.holder, *spares)


@repeat_gives_nothing
def give(person: Person, item: Item, receiver: Holder, quantity: int, *, key: str = "") -> None:
    with _on_item(person, item) as (writer, item):
        if receiver not in receivers(person, item):
            raise Refusal("Choose someone in the same campaign.", "receiver")
        if not 1 <= quantity <= item.quantity:
            raise Refusal(f"There are {item.quantity:,} to give.", "quantity")
        summary = (
            f"Moved {_some(item, quantity)} from {name_of(item.holder)} to {name_of(receiver)}"
        )
        gift = put_item(receiver, Item(state=item.state, **design_of(item)), quantity)
        _add_quantity(item, -quantity)
        _record(writer, gift, summary, gift.quantity - quantity)
        _record(writer, item, summary, item.quantity + quantity)
        if not item.quantity:
            remove(item)


def remove_item(person: Person, item: Item) -> None:
    with _on_item(person, item) as (writer, item):
        was = item.quantity
        _add_quantity(item, -was)
        _record(writer, item, f"Removed {_some(item, was)}", was)
        remove(item)


def swap_starting_gear(character: Character, old: Build, new: Build) -> None:
    """Hand out the gear newly chosen in the builder, in exchange for what it replaces."""
    stored = character.items.in_bulk()
    carried = after_swap(character.items.all(), old, new)
    remove(*(item for item in stored.values() if item not in carried))
    for item in carried:
        row = stored.get(item.pk) or put_item(character, item, item.quantity)
        if (row.quantity, row.equipped) != (item.quantity, item.equipped):
            update(row, {"quantity": item.quantity, "equipped": item.equipped})


def copy_items(original: Character, twin: Character) -> None:
    twin.items.all().delete()
    Item.objects.bulk_create(
        Item(character=twin, quantity=item.quantity, equipped=item.equipped, **design_of(item))
        for item in original.items.all()
    )


@contextmanager
def _on_item(person: Person, item: Item) -> Iterator[tuple[Writer, Item]]:
    """Lock an item's holder, and yield the writer and the item as it now stands.

    An item never changes hands, since giving makes a new row, so its holder's lock covers it.
    """
    with on_holder(person, item.holder) as writer:
        yield writer, access.item(person, item.uid)


def _rulebook_now(holder: Holder) -> Rulebook:
    """Return the holder's current rulebook, since the caller's copy may be older than its packs."""
    return type(holder).objects.get(pk=holder.pk).rulebook


def _add_quantity(item: Item, change: int) -> None:
    quantity = item.quantity + change
    if not 0 <= quantity <= MAX_QUANTITY:
        message = f"There are {item.quantity:,}, and a quantity runs from 0 to {MAX_QUANTITY:,}."
        raise Refusal(message, "quantity")
    update(item, {"quantity": quantity, "equipped": item.equipped and quantity > 0})


def set_worn(item: Item, on: bool) -> None:
    if on and (kind := item.gear.kind) in WORN_SINGLY:
        for other in items_of(item.holder).filter(equipped=True):
            if other.gear.kind == kind:
                update(other, {"equipped": False})
    update(item, {"equipped": on})


def _some(item: Item, quantity: int) -> str:
    return several(item.gear.name, quantity)


def _record(writer: Writer, item: Item, summary: str, was: int, **more: Facts) -> None:
    before = design_of(item) | {"item": item.uid, "quantity": was}
    after = before | {"quantity": item.quantity} | more
    writer.record(Kind.ITEM_QUANTITY, summary, character=item.character, before=before, after=after)
