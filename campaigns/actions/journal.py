"""Recaps, notes and downtime events. Public summaries hold no title: it may be made secret."""

from django.utils import timezone

from rules.engine.dice import Dice, parse_unlabelled, pick
from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..models import Campaign, Character, Entry, Person, Player, Roll, Session
from ..models.base import MAX_NOTES
from ..models.counters import Counter
from ..models.kinds import Kind
from ..queries import secret_passages
from ..queries.entry_marks import picture_tags
from ..queries.journal import entry_facts
from ..queries.link_wording import Wording
from ..queries.pictures import tags_seen_by
from ..queries.prep import pinned_entries
from ..queries.sessions import last_closed
from ..queries.versions import Facts, Version, merge, version_of
from .dice import fair_dice
from .edits import insert, update
from .links import tie_links
from .one_use import repeat_gives_first_result, repeat_gives_nothing
from .rolls import roll_dice
from .writing import Writer, in_campaign, on_character

MOST_PINNED = 20  # since Tonight draws each of them in full


@repeat_gives_nothing
def write_entry(person: Person, campaign: Campaign, facts: Facts, *, key: str = "") -> None:
    with in_campaign(person, campaign, referee=bool(facts.get("secret"))) as (writer, viewer):
        _check_text(viewer, facts.get("body", ""), was="")
        entry = insert(Entry(campaign=campaign, author=viewer.seats[0], **facts))
        tie_links(viewer, entry)
        _record(writer, entry, "Wrote")


def edit_entry(person: Person, entry: Entry, typed: Facts, seen: Version | None = None) -> None:
    with in_campaign(person, entry.campaign, referee=bool(typed.get("secret"))) as (writer, _):
        viewer, entry = access.entry(person, entry.uid, edit=True)
        was_secret, was, public = entry.secret, entry.body, _public_facts(entry)
        stored, wording = entry_facts(entry, viewer), Wording(viewer, entry)
        # A form that was drawn before a rename still has the old names, and means the same by them.
        has_new_names = seen is not None and seen.get("body") != version_of(stored).get("body")
        in_editor = wording.text() if has_new_names else stored["body"]
        facts = merge(seen, typed, stored | {"body": in_editor})
        if facts["body"] == in_editor:
            facts["body"], has_new_names = stored["body"], False
        _check_text(viewer, facts["body"], was=stored["body"])
        untie = wording.outdated if has_new_names else set()
        if not viewer.is_referee:
            facts["body"] = secret_passages.with_passages_of(was, facts["body"])
            if len(facts["body"]) > max(MAX_NOTES, len(was)):
                raise Refusal("This entry is full. Put the rest in a new one.", "body")
        update(entry, facts)
        tie_links(viewer, entry, untie=untie)
        is_only_in_passages = entry.body != was and _public_facts(entry) == public
        _record(writer, entry, "Edited", secret=was_secret or is_only_in_passages)
        if entry.secret != was_secret:  # The record is a secret, but players gain or lose an entry.
            writer.announce([*Kind.JOURNAL_ENTRY.traits.counters, Counter.SHOWN])


def _public_facts(entry: Entry) -> Facts:
    return entry_facts(entry) | {"body": secret_passages.public_text(entry.body)}


def _check_text(viewer: Viewer, text: str, *, was: str) -> None:
    if text == was:
        return
    if viewer.is_referee:
        secret_passages.check_marks(text)
    elif secret_passages.has_passages(text):
        raise Refusal(
            "Only a referee can write a secret passage. For secrets of your own, use the private "
            "notes on your character's sheet.",
            "body",
        )
    # Naming a picture in a public entry would otherwise let a player see one that is secret.
    added = picture_tags(text) - picture_tags(was)
    if added and (unknown := added - tags_seen_by(viewer)):
        raise Refusal(f"This campaign's journal has no “picture:{min(unknown)}”.", "body")


def delete_entry(person: Person, entry: Entry) -> None:
    with in_campaign(person, entry.campaign) as (writer, _):
        viewer, entry = access.entry(person, entry.uid, edit=True)
        if not viewer.is_referee:
            _keep_passages(entry)
        update(entry, {"deleted": timezone.now()})
        _record(writer, entry, "Deleted")


def _keep_passages(entry: Entry) -> None:
    """Copy the secret passages of an entry that a player is deleting into one for referees.

    The copy goes round `edits.py` and has no record, so that to the player this is like any other
    deletion, undo and all.
    """
    if not secret_passages.secret_text(entry.body).strip():
        return
    stretches = secret_passages.stretches(entry.body)
    passages = "\n".join(line for each in stretches if each.is_secret for line in each.lines)
    explained = f"Kept from an entry that a player deleted.\n\n{passages}"
    body = explained if len(explained) <= MAX_NOTES else passages
    facts = entry_facts(entry) | {"body": body, "secret": True}
    if entry.campaign.entries.filter(deleted=None, **facts).exists():
        return
    owner = entry.campaign.players.get(role=Player.Role.OWNER, left=None)
    kept = entry.campaign.entries.create(
        author=owner, character=entry.character, pinned=entry.pinned, **facts
    )
    for link in entry.links.filter(secret=True, removed=False):
        link.pk, link.entry = None, kept
        link.save()


def pin_entry(person: Person, entry: Entry, *, pinned: bool = True) -> None:
    """Put an entry in Tonight's prep, or take it out. Only referees know what is pinned."""
    with in_campaign(person, entry.campaign, referee=True) as (writer, viewer):
        entry = access.entry(person, entry.uid).row
        if entry.pinned == pinned:
            return
        if pinned and pinned_entries(viewer).count() >= MOST_PINNED:
            raise Refusal(f"At most {MOST_PINNED} entries can be pinned. Unpin one first.")
        update(entry, {"pinned": pinned})
        writer.record(Kind.JOURNAL_PIN, f"{'Pinned' if pinned else 'Unpinned'} “{entry.title}”")


@repeat_gives_first_result
def roll_in_entry(
    person: Person,
    entry: Entry,
    typed: str,
    *,
    secret: bool = False,
    session: Session | None = None,
    dice: Dice = fair_dice,
) -> Roll:
    """Roll dice that an entry names. They are secret if players can't read them there."""
    with in_campaign(person, entry.campaign) as (_, viewer):
        entry = access.entry(person, entry.uid).row
        is_public = not entry.secret and typed in secret_passages.public_text(entry.body)
        secret = secret or (viewer.is_referee and not is_public)
        label = entry.title if secret else f"{typed} from the journal"
        expression = parse_unlabelled(typed)
        return roll_dice(
            person,
            entry.campaign,
            expression,
            label=label,
            secret=secret,
            session=session,
            dice=dice,
        )


def roll_downtime(person: Person, character: Character, *, dice: Dice = fair_dice) -> Entry:
    """Roll a resting character's downtime event, and return its journal entry.

    There is one event for each session sat out, so a second click returns the same entry.
    """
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
    if entry.showings.exists():
        writer.announce([Counter.SHOWN], secret=secret or entry.secret)
