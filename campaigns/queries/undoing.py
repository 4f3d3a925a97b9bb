"""What Tonight's Undo and Redo would act on."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from ..models import Change, Session
from ..models.counters import Counter
from ..models.kinds import Kind, kinds_where
from .evening import AN_EVENING, Evening
from .headlines import NAMES_A_SESSION, headline

# Some of what is done at the table, such as adding a monster, is in nobody's feed.
AT_THE_TABLE = kinds_where(
    lambda traits: traits.is_in_feed or bool({Counter.FIGHT, Counter.EXPLORE} & set(traits.touches))
)
MOST_PASSED_OVER = 10


def next_to_undo(evening: Evening) -> Change | None:
    """Return the latest thing at this table that still stands and that the viewer may undo.

    An undo is passed over, so that each tap goes further back. A redo stands for what it redid.
    """
    standing = _at_the_table(evening).filter(~Q(kind=Kind.UNDO) | Q(after__is_redo=True))
    viewer = evening.viewer
    if not viewer.is_referee:
        standing = standing.filter(person=viewer.person, kind__in=Change.PLAYERS_KINDS)
    return next(filter(viewer.may_undo, standing[:MOST_PASSED_OVER]), None)


def next_to_redo(evening: Evening) -> Change | None:
    """Return the latest undo at this table, unless play has gone on since."""
    if not evening.viewer.is_referee:
        return None
    latest = _at_the_table(evening).filter(~Q(kind=Kind.UNDO) | Q(after__is_redo=False)).first()
    return latest if latest and latest.kind == Kind.UNDO else None


def subject_of(change: Change) -> str:
    """Return the change's headline or, for an undo or a redo, that of the change it is about."""
    if change.kind != Kind.UNDO:
        return headline(change)
    original = change.after.get("original", {})
    if original.get("kind") not in NAMES_A_SESSION:
        return str(change.after.get("summary", change.summary))
    facts = {name: original.get(name) for name in ("kind", "before", "after")}
    return headline(Change(**facts, session=change.session, character=change.character))


def _at_the_table(evening: Evening) -> QuerySet[Change]:
    """Return the changes that could be undone, the latest first."""
    session = evening.session
    since = session.created if session else timezone.now() - AN_EVENING
    # Everyone's steps of a fight count, since they can only be undone in order.
    by_whom = Q(person=evening.viewer.person) | Q(step__isnull=False)
    own = by_whom & Q(kind__in=AT_THE_TABLE, created__gte=since)
    if session:
        here = Q(during=session) | (own & Q(during=None))
    else:
        here = own & ~Q(during__state__in=Session.NUMBERED)
    changes = evening.campaign.changes.filter(here, part_of=None, undoable=True, undone=False)
    return changes.select_related("session", "character").order_by("-id")
