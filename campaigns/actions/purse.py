"""What the referee gives the party, and the purse that holds its credits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rules.engine.loot import Stack
from rules.engine.refusal import Refusal
from rules.engine.words import listed, tell_credits

from ..models import Campaign, Character, Person, Session
from ..models.characters import MAX_CREDITS
from ..models.counters import Counter
from ..models.kinds import Kind
from ..queries.characters import characters_in
from ..queries.evening import live_sessions
from ..queries.purse import purse_holder
from ..queries.versions import Facts
from .edits import update
from .inventory import add_credits, record_gift
from .one_use import repeat_gives_nothing
from .writing import Writer, in_campaign


@repeat_gives_nothing
def change_purse(
    person: Person,
    campaign: Campaign,
    amount: int,
    *,
    reason: str = "",
    session: Session | None = None,
) -> None:
    """Pay the party, or with a negative amount spend its credits."""
    with at_table(person, campaign, session) as writer:
        if not amount:
            raise Refusal("Use 1 or more.", "amount")
        add_to_purse(writer, amount)
        credits = tell_credits(abs(amount))
        summary = f"Put {credits} in the purse" if amount > 0 else f"Spent {credits} from the purse"
        _record(writer, f"{summary}: {reason}" if reason else summary, amount, {"reason": reason})


@repeat_gives_nothing
def split_purse(
    person: Person,
    campaign: Campaign,
    among: Sequence[Character],
    amount: int | None = None,
    *,
    session: Session | None = None,
) -> None:
    """Give each the same whole number, out of `amount` or else all. The rest stays in the purse."""
    with at_table(person, campaign, session) as writer:
        chosen = [receiver(writer, character) for character in dict.fromkeys(among)]
        if not chosen:
            raise Refusal("Tick at least one character.", "among")
        held = _holder(writer).purse or 0
        if amount is None:
            _check_no_other_table_uses_it(writer)
        amount = held if amount is None else amount
        if not held or amount > held:
            raise Refusal(_holds_only(held), "amount")
        if (share := amount // len(chosen)) < 1:
            message = f"{tell_credits(amount)} won't give {len(chosen)} characters one each."
            raise Refusal(message, "amount")
        for character in chosen:
            add_credits(character, share)
        add_to_purse(writer, -share * len(chosen))
        names = [character.name for character in chosen]
        each = " each" if len(chosen) > 1 else ""
        summary = f"Paid {listed(names)} {tell_credits(share)}{each} from the purse"
        _record(writer, summary, -share * len(chosen), {"reason": "", "share": share, "to": names})


@repeat_gives_nothing
def give_item(
    person: Person,
    campaign: Campaign,
    stack: Stack,
    to: Character | None = None,
    *,
    session: Session | None = None,
) -> None:
    """Give something new to a character, or else to the party's stash."""
    with at_table(person, campaign, session) as writer:
        record_gift(writer, receiver(writer, to) if to else campaign, stack)


@contextmanager
def at_table(person: Person, campaign: Campaign, session: Session | None) -> Iterator[Writer]:
    """Lock the campaign, and yield a referee's writer at the session as it now stands."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        yield writer.at(session and viewer.campaign.sessions.filter(pk=session.pk).first())


def receiver(writer: Writer, character: Character) -> Character:
    """Return the character as it stands under the lock, if it can still be given things."""
    assert writer.campaign
    found = characters_in(writer.campaign).filter(pk=character.pk, deleted=None).first()
    if found is None:
        raise Refusal(f"{character.name} is no longer in the campaign.")
    return found


def add_to_purse(writer: Writer, amount: int) -> None:
    holder = _holder(writer)
    held = holder.purse or 0
    if held + amount < 0:
        raise Refusal(_holds_only(held), "amount")
    if amount > 0 and held + amount > MAX_CREDITS:
        raise Refusal(f"The purse can hold at most {MAX_CREDITS:,} credits.", "amount")
    update(holder, {"purse": held + amount})
    writer.announce([Counter.PARTY])  # A player's sheet shows the purse in its party panel.


def _holder(writer: Writer) -> Campaign | Session:
    assert writer.campaign
    return purse_holder(writer.campaign, writer.session)


def _check_no_other_table_uses_it(writer: Writer) -> None:
    """Refuse to split the campaign's whole purse while another table is using it.

    A table that has ended sees that purse, which may hold another party's pay.
    """
    holder = _holder(writer)
    if isinstance(holder, Campaign) and writer.session and not writer.session.is_live:
        using = (session for session in live_sessions(holder) if session.purse is None)
        if other := next(using, None):
            raise Refusal(
                f"{other.label} is still playing, and some of this may be theirs. "
                "Type how many credits to split.",
                "amount",
            )


def _holds_only(held: int) -> str:
    return f"The purse holds only {tell_credits(held)}." if held else "The purse is empty."


def _record(writer: Writer, summary: str, amount: int, more: Facts) -> None:
    held = _holder(writer).purse or 0
    after = {"purse": held, "amount": amount} | more
    writer.record(Kind.PARTY_PURSE, summary, before={"purse": held - amount}, after=after)
