"""Showing an entry or a picture to the table. Summaries hold no title: it may be made secret."""

from rules.engine.refusal import Refusal

from .. import access
from ..models import Campaign, Entry, Person, Picture, Session, Showing
from ..models.base import FIRST_TABLE
from ..models.kinds import Kind
from ..queries.pictures import is_known_to_players
from ..queries.secret_passages import public_text
from ..queries.showings import on_show
from .edits import insert, update
from .journal import edit_entry
from .writing import Writer, in_campaign


class StillSecret(Refusal):
    """A refusal to show a secret until the referee has agreed that players may know of it."""


def show_entry(
    person: Person, entry: Entry, *, session: Session | None = None, reveal: bool = False
) -> None:
    """Show an entry without its secret passages. With `reveal`, a secret entry is made public."""
    with in_campaign(person, entry.campaign, referee=True) as (writer, _):
        entry = access.entry(person, entry.uid).row
        if entry.body and not public_text(entry.body):
            raise Refusal("All of that entry's text is in secret passages, so it wasn't shown.")
        if entry.secret and not reveal:
            raise StillSecret("That entry is for referees only. Make it public to show it.")
        if entry.secret:
            edit_entry(person, entry, {"secret": False})
        _show(writer.at(session), Showing(campaign=entry.campaign, entry=entry), "a journal entry")


def show_picture(
    person: Person, picture: Picture, *, session: Session | None = None, reveal: bool = False
) -> None:
    """Show a picture by itself. One that players don't know of needs `reveal`."""
    with in_campaign(person, picture.campaign, referee=True) as (writer, _):
        picture = access.picture(person, picture.uid).row
        if not (reveal or is_known_to_players(picture)):
            raise StillSecret("Players don't know of that picture yet.")
        _show(writer.at(session), Showing(campaign=picture.campaign, picture=picture), "a picture")


def _show(writer: Writer, showing: Showing, what: str) -> None:
    showing.table = _table_of(writer)
    insert(showing)
    writer.record(Kind.JOURNAL_SHOW, f"Showed {what} to the table", after={"showing": showing.tag})


def stop_showing(
    person: Person, campaign: Campaign, tag: str, *, session: Session | None = None
) -> None:
    """Take a showing off the players' screens, unless something else has taken its place."""
    with in_campaign(person, campaign, referee=True) as (writer, _):
        writer = writer.at(session)
        showing = on_show(campaign, _table_of(writer))
        if showing and showing.tag == tag:
            update(showing, {"ended": True})
            writer.record(Kind.JOURNAL_SHOW, "Put away what was on show")


def _table_of(writer: Writer) -> int:
    session = writer.during()
    return session.table if session else FIRST_TABLE
