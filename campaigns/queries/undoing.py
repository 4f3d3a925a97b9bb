"""What Tonight's Undo and Redo would act on."""

import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone

from ..models import Campaign, Change, Person, Session
from ..models.compiled import compiled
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
    viewer = evening.viewer
    standing = _standing(*_table_of(evening), is_referee=viewer.is_referee)
    return next(filter(viewer.may_undo, standing), None)


def next_to_redo(evening: Evening) -> Change | None:
    """Return the latest undo at this table, unless play has gone on since."""
    if not evening.viewer.is_referee:
        return None
    latest = _latest_but_for_redos.first(*_table_of(evening))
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


def _table_of(
    evening: Evening,
) -> tuple[Campaign, Session | None, Person | None, datetime.datetime]:
    session = evening.session
    since = session.created if session else timezone.now() - AN_EVENING
    return evening.campaign, session, evening.viewer.person, since


@compiled
def _standing(
    campaign: Campaign,
    session: Session | None,
    person: Person | None,
    since: datetime.datetime,
    *,
    is_referee: bool,
) -> QuerySet[Change]:
    changes = _at_the_table(campaign, session, person, since)
    standing = changes.filter(~Q(kind=Kind.UNDO) | Q(after__is_redo=True))
    if not is_referee:
        standing = standing.filter(person=person, kind__in=Change.PLAYERS_KINDS)
    return standing[: 1 if is_referee else MOST_PASSED_OVER]


@compiled
def _latest_but_for_redos(
    campaign: Campaign, session: Session | None, person: Person | None, since: datetime.datetime
) -> QuerySet[Change]:
    changes = _at_the_table(campaign, session, person, since)
    return changes.filter(~Q(kind=Kind.UNDO) | Q(after__is_redo=False))[:1]


def _at_the_table(
    campaign: Campaign, session: Session | None, person: Person | None, since: datetime.datetime
) -> QuerySet[Change]:
    """Return the changes that could be undone, the latest first."""
    # Everyone's steps of a fight count, since they can only be undone in order.
    own = (Q(person=person) | Q(step__isnull=False)) & Q(kind__in=AT_THE_TABLE)
    if session is not None:
        here = Q(during=session) | (own & Q(during=None))
    else:
        here = own & ~Q(during__state__in=Session.NUMBERED)
    lately = Change.objects.filter(campaign=campaign, created__gte=since)
    changes = lately.filter(here, part_of=None, undoable=True, undone=False)
    return changes.select_related("session", "character").order_by("-created", "-id")
