"""Recaps, notes and downtime events. Public summaries hold no title: it may be made secret."""

from django.utils import timezone

from rules.engine.dice import Dice, pick
from rules.engine.refusal import Refusal

from .. import access
from ..models import Campaign, Character, Entry, Person
from ..models.kinds import Kind
from ..queries.journal import entry_facts
from ..queries.prep import pinned_entries
from ..queries.sessions import last_closed
from ..queries.versions import Facts, Version, merge
from .dice import fair_dice
from .edits import insert, update
from .one_use import repeat_gives_nothing
from .writing import Writer, in_campaign, on_character

MOST_PINNED = 20  # since Tonight draws each of them in full


@repeat_gives_nothing
def write_entry(person: Person, campaign: Campaign, facts: Facts, *, key: str = "") -> None:
    with in_campaign(person, campaign, referee=bool(facts.get("secret"))) as (writer, viewer):
        entry = insert(Entry(campaign=campaign, author=viewer.seats[0], **facts))
        _record(writer, entry, "Wrote")


def edit_entry(person: Person, entry: Entry, typed: Facts, seen: Version | None = None) -> None:
    with in_campaign(person, entry.campaign, referee=bool(typed.get("secret"))) as (writer, _):
        entry = access.entry(person, entry.uid, edit=True)[1]
        was_secret = entry.secret
        update(entry, merge(seen, typed, entry_facts(entry)))
        _record(writer, entry, "Edited", secret=was_secret)
        if entry.secret != was_secret:  # the record is a secret, but players gain or lose an entry
            writer.announce(Kind.JOURNAL_ENTRY.traits.counters)


def delete_entry(person: Person, entry: Entry) -> None:
    with in_campaign(person, entry.campaign) as (writer, _):
        entry = access.entry(person, entry.uid, edit=True)[1]
        update(entry, {"deleted": timezone.now()})
        _record(writer, entry, "Deleted")


def pin_entry(person: Person, entry: Entry, *, pinned: bool = True) -> None:
    """Put an entry in Tonight's prep, or take it out. Only referees know what is pinned."""
    with in_campaign(person, entry.campaign, referee=True) as (writer, viewer):
        entry = access.entry(person, entry.uid)[1]
        if entry.pinned == pinned:
            return
        if pinned and pinned_entries(viewer).count() >= MOST_PINNED:
            raise Refusal(f"At most {MOST_PINNED} entries can be pinned. Unpin one first.")
        update(entry, {"pinned": pinned})
        writer.record(Kind.JOURNAL_PIN, f"{'Pinned' if pinned else 'Unpinned'} “{entry.title}”")


def roll_downtime(person: Person, character: Character, *, dice: Dice = fair_dice) -> Entry:
    """One event for each session sat out, so a second click gives the same one."""
    with on_character(person, character) as (writer, rights):
        character = rights.character
        if not character.rest or not rights.viewer:
            raise Refusal(f"Downtime is for the resting, and {character.name} isn't.")
        campaign = rights.viewer.campaign
        about = {
            "kind": Entry.Kind.DOWNTIME,
            "character": character,
            "session": last_closed(campaign),
        }
        if rolled := campaign.entries.filter(**about).first():
            if rolled.secret or rolled.deleted:
                raise Refusal(f"{character.name} has had this session's downtime event.")
            return rolled
        event = pick(campaign.downtime_events, dice)
        entry = Entry.objects.create(
            campaign=campaign,
            author=rights.viewer.seats[0],
            title=character.name,
            body=event,
            **about,
        )
        writer.record(
            Kind.JOURNAL_DOWNTIME,
            f"Rolled a downtime event for {character.name}",
            character=character,
        )
        return entry


def _record(writer: Writer, entry: Entry, verb: str, *, secret: bool = False) -> None:
    summary = f"{verb} a journal entry ({entry.get_kind_display().lower()})"
    writer.record(Kind.JOURNAL_ENTRY, summary, secret=secret or entry.secret)
