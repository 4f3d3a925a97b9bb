"""What a fight leaves behind. What is given comes off its list, so it is given once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from rules.engine.loot import Stack, merged
from rules.engine.refusal import Refusal
from rules.engine.words import listed, tell_credits

from ..models import Character, Fight, Person, Session
from ..models.characters import MAX_CREDITS
from ..models.fights import MAX_LOOT
from ..models.items import MAX_QUANTITY
from ..models.kinds import Kind
from ..queries.purse import OFFER_CLOSED, has_loot
from ..queries.versions import Facts
from .edits import update
from .encounters import check_not_over, on_fight
from .inventory import add_credits, put_by_name
from .one_use import repeat_gives_nothing
from .purse import add_to_purse, at_table, receiver
from .writing import Writer

GIVEN_ALREADY = "That loot has been given already."


def set_loot(person: Person, fight: Fight, things: Sequence[Stack], credits: int) -> None:
    """Say what the party will be offered when the fight ends."""
    with on_fight(person, fight) as (writer, _, fight):
        check_not_over(fight)
        if (fight.loot_stacks, fight.loot_credits) != (merged(things), credits):
            _set(fight, things, credits, "loot")
            writer.record(Kind.FIGHT_EDIT, f"Set the loot of “{fight.name}”")


def add_spoils(fight: Fight, names: Sequence[str]) -> None:
    """Add what the fallen carried, as far as there is room. A fight must always be able to end."""
    stacks = merged([*fight.loot_stacks, *map(Stack, names)])[:MAX_LOOT]
    _store(fight, [Stack(each.name, min(each.quantity, MAX_QUANTITY)) for each in stacks])


@repeat_gives_nothing
def add_loot(person: Person, fight: Fight, things: Sequence[Stack], credits: int = 0) -> None:
    """Add to a fight's loot. Players know nothing of it until it is given."""
    with _on_offer(person, fight, None) as (writer, fight):
        _add(fight, things, credits)
        writer.record(Kind.FIGHT_EDIT, f"Added to the loot of “{fight.name}”")


@repeat_gives_nothing
def give_all(
    person: Person,
    fight: Fight,
    things: Sequence[Stack] = (),
    credits: int = 0,
    *,
    session: Session | None = None,
) -> None:
    """Put what is on offer, and these too, in the stash and the purse. That closes the offer."""
    with _on_offer(person, fight, session) as (writer, fight):
        _add(fight, things, credits)
        if not has_loot(fight):
            raise Refusal("There is no loot left to give. Type some, or dismiss this.", "more")
        closing = {OFFER_CLOSED: fight.uid}
        _give(writer, fight, fight.loot_stacks, fight.loot_credits, None, closing)


@repeat_gives_nothing
def give_thing(
    person: Person,
    fight: Fight,
    name: str,
    to: Character | None = None,
    *,
    only_one: bool = False,
    session: Session | None = None,
) -> None:
    """Give the stack of this name, or one from it, to a character or else to the stash."""
    with _on_offer(person, fight, session) as (writer, fight):
        stack = next((each for each in fight.loot_stacks if each.is_called(name)), None)
        if stack is None:
            raise Refusal(GIVEN_ALREADY)
        _give(writer, fight, [Stack(stack.name) if only_one else stack], 0, to, {})


@repeat_gives_nothing
def give_credits(
    person: Person, fight: Fight, to: Character | None = None, *, session: Session | None = None
) -> None:
    with _on_offer(person, fight, session) as (writer, fight):
        if not fight.loot_credits:
            raise Refusal(GIVEN_ALREADY)
        _give(writer, fight, [], fight.loot_credits, to, {})


@repeat_gives_nothing
def dismiss(person: Person, fight: Fight) -> None:
    """Leave behind whatever is still on offer."""
    with _on_offer(person, fight, None) as (writer, fight):
        update(fight, {"loot": [], "loot_credits": 0})
        summary = f"Dismissed the loot of “{fight.name}”"
        writer.record(Kind.FIGHT_EDIT, summary, after={OFFER_CLOSED: fight.uid})


@contextmanager
def _on_offer(
    person: Person, fight: Fight, session: Session | None
) -> Iterator[tuple[Writer, Fight]]:
    with at_table(person, fight.campaign, session) as writer:
        fight = Fight.objects.get(pk=fight.pk)
        if fight.state != Fight.State.ENDED:
            raise Refusal("Loot is given once its fight has ended.")
        yield writer, fight


def _add(fight: Fight, things: Sequence[Stack], credits: int) -> None:
    _set(fight, [*fight.loot_stacks, *things], fight.loot_credits + credits, "more")


def _set(fight: Fight, things: Sequence[Stack], credits: int, field: str) -> None:
    stacks = merged(things)
    if len(stacks) > MAX_LOOT:
        raise Refusal(f"A fight's loot can list at most {MAX_LOOT:,} things.", field)
    if any(stack.quantity > MAX_QUANTITY for stack in stacks):
        raise Refusal(f"A fight's loot can have at most {MAX_QUANTITY:,} of one thing.", field)
    if credits > MAX_CREDITS:
        raise Refusal(f"A fight's loot can be at most {MAX_CREDITS:,} credits.", field)
    _store(fight, stacks)
    update(fight, {"loot_credits": credits})


def _store(fight: Fight, things: Sequence[Stack]) -> None:
    update(fight, {"loot": [asdict(stack) for stack in merged(things)]})


def _give(
    writer: Writer,
    fight: Fight,
    things: Sequence[Stack],
    credits: int,
    to: Character | None,
    more: Facts,
) -> None:
    to = to and receiver(writer, to)
    for stack in things:
        put_by_name(to or fight.campaign, stack)
    taken_off = [Stack(stack.name, -stack.quantity) for stack in things]
    _store(fight, [*fight.loot_stacks, *taken_off])
    if credits and to:
        add_credits(to, credits)
    elif credits:
        add_to_purse(writer, credits)
    update(fight, {"loot_credits": fight.loot_credits - credits})
    given = [*map(str, things), *([tell_credits(credits)] if credits else [])]
    after = {"fight": fight.name, "items": [asdict(stack) for stack in things], "credits": credits}
    writer.record(
        Kind.FIGHT_LOOT,
        f"{to.name if to else 'The party'} took {listed(given)} as loot",
        character=to,
        after=after | {"to": to.name if to else ""} | more,
    )
