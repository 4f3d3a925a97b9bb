from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, Min, OuterRef, Prefetch, Q, QuerySet

from ..models import Adjustment, Adventure, Attendance, Campaign, Character, Check, Player, Session
from ..models.compiled import compiled
from ..models.kinds import Kind
from .versions import Facts

# The house rules that bear on what a session does to the roster.
SESSION_RULES = ("sanity_threshold", "rest_die", "rest_counts", "quirks")


def live_session(campaign: Campaign) -> Session | None:
    live = campaign.sessions.filter(state=Session.State.LIVE).select_related("adventure")
    return live.order_by("position").first()  # SQLite finds this by index, however long the log.


def last_closed(campaign: Campaign) -> Session | None:
    return _last_closed.first(campaign)


@compiled
def _last_closed(campaign: Campaign) -> QuerySet[Session]:
    closed = Session.objects.filter(campaign=campaign, state=Session.State.CLOSED)
    return closed.order_by("-position")[:1]


def closed_before(campaign: Campaign, position: float) -> Session | None:
    earlier = campaign.sessions.filter(state=Session.State.CLOSED, position__lt=position)
    return earlier.order_by("-position").first()


def coming_number(campaign: Campaign) -> int:
    """Return the number that a session would take if it started now."""
    counted = campaign.sessions.filter(state__in=Session.NUMBERED)
    return number_after(counted.order_by("-position").first(), campaign)


def number_after(last: Session | None, campaign: Campaign) -> int:
    return (last.number if last else campaign.earlier_sessions) + 1


def numbered(earlier: int, sessions: Iterable[tuple[int, str, int]]) -> dict[int, int]:
    """Return each session's number by its key, given their keys, states and skips in order."""
    numbers, number = {}, earlier + 1
    for pk, state, skipped in sessions:
        if state in Session.NUMBERED:
            numbers[pk] = number + skipped
            number += skipped + 1
        else:
            numbers[pk] = number
    return numbers


def latest_place(campaign: Campaign) -> Session | None:
    """Return the session that an adjustment made now comes after.

    A reopened session is in the past.
    """
    played = campaign.sessions.exclude(outcome="")
    return played.order_by("position", "id").last()


def fates_since_last_session(campaign: Campaign) -> dict[str, str]:
    """Return the deaths and retirements marked on sheets since then, by character's uid.

    People mark a death when it happens, which is often before the night is logged.
    """
    last = last_closed(campaign)
    since = Q(after__position__gte=last.position) if last else Q()
    # The dead of an imported roster have no such change, and may have died long ago.
    by_hand = Exists(campaign.changes.filter(kind=Kind.LOG_FATE, character=OuterRef("character")))
    marked = campaign.adjustments.filter(since, by_hand, character__deleted=None).exclude(fate="")
    return dict(marked.values_list("character__uid", "fate"))


def left_out_so_far(
    adventures: Iterable[Adventure], before: Session | None = None
) -> defaultdict[int, set[str]]:
    """Return, by adventure, the uids of those whom its latest session left out of the party."""
    closed = Session.objects.filter(state=Session.State.CLOSED)
    if before:
        closed = closed.filter(position__lt=before.position)
    later = closed.filter(adventure=OuterRef("adventure"), position__gt=OuterRef("position"))
    latest = closed.filter(~Exists(later), adventure__in=adventures, left_out__isnull=False)
    found = defaultdict(set)
    for adventure, uid in latest.values_list("adventure_id", "left_out__uid"):
        found[adventure].add(uid)
    return found


def has_ended(adventure: Adventure) -> bool:
    last = adventure.sessions.filter(state=Session.State.CLOSED).order_by("position").last()
    return bool(last and last.outcome != Session.Outcome.CONTINUES)


def adventures_played(campaign: Campaign) -> QuerySet[Adventure]:
    """Return the adventures that have a closed session, the latest first."""
    played = campaign.adventures.filter(sessions__state=Session.State.CLOSED)
    return played.annotate(began=Min("sessions__number")).order_by("-began")


def adventures_near(campaign: Campaign, session: Session | None, most: int) -> list[Adventure]:
    """Return the adventures of the closed sessions nearest to this one, or to the end.

    The latest comes first.
    """
    closed = campaign.sessions.filter(state=Session.State.CLOSED)
    adventures = closed.values_list("adventure", flat=True)
    if session is None:
        near = list(adventures.order_by("-position")[:most])
    else:
        later = adventures.filter(position__gt=session.position).order_by("position")
        earlier = adventures.filter(position__lte=session.position).order_by("-position")
        near = list(later[: most // 2])[::-1]
        near += earlier[: most - len(near)]
    found = Adventure.objects.in_bulk(near)
    return [found[pk] for pk in dict.fromkeys(near)]


def earlier_party(session: Session) -> set[int]:
    rows = Attendance.objects.filter(
        session__adventure=session.adventure,
        session__state=Session.State.CLOSED,
        session__position__lt=session.position,
    )
    return set(rows.values_list("character_id", flat=True))


def unfinished_adventures(characters: Iterable[Character]) -> dict[int, Adventure]:
    ids = {adventure for character in characters for adventure in character.unfinished}
    return Adventure.objects.order_by("id").in_bulk(ids) if ids else {}


def is_whole_adventure(session: Session) -> bool:
    others = session.adventure.sessions.exclude(pk=session.pk)
    return not others.filter(state=Session.State.CLOSED).exists()


def seat_key(player: Player) -> str:
    return f"seat-{player.uid}"


def session_facts(session: Session) -> Facts:
    """Return the values that the session form edits. An empty adventure means one of its own."""
    facts: Facts = {
        "date": session.date and session.date.isoformat(),
        "title": session.title,
        "outcome": session.outcome,
        "notes": session.notes,
        "same_evening": session.same_evening,
        "adventure": "" if is_whole_adventure(session) else session.adventure.uid,
        "left_out": sorted(session.left_out.values_list("uid", flat=True)),
    }
    facts |= {slug: getattr(session.rules, slug) for slug in SESSION_RULES}
    for row in session.attendance.select_related("player", "character"):
        facts.setdefault(seat_key(row.player), []).append([row.character.uid, row.fate])
    return facts


def changed_fates(campaign: Campaign, before: Facts, after: Facts) -> list[list[str]]:
    """Return each character whose fate differs in these `session_facts`: name, was and now."""

    def fates(facts: Facts) -> dict[str, str]:
        seats = (played or () for name, played in facts.items() if name.startswith("seat-"))
        return {uid: str(fate) for played in seats for uid, fate in played if fate}

    was, now = fates(before), fates(after)
    differing = [uid for uid in was | now if was.get(uid) != now.get(uid)]
    cast = Character.objects.filter(player__campaign=campaign, uid__in=differing).order_by("id")
    names = cast.values_list("uid", "name")
    return [[name, was.get(uid, ""), now.get(uid, "")] for uid, name in names]


def owed_checks(campaign: Campaign) -> QuerySet[Check]:
    """Return the checks that are still owed, the oldest first."""
    owed = Check.objects.filter(
        character__player__campaign=campaign,
        character__checks_owed__gt=0,
        character__deleted=None,
        character__player__left=None,
        state=Check.State.OWED,
    )
    return owed.select_related("session", "character").order_by("session__number", "id")


def checks_in(campaign: Campaign) -> QuerySet[Check]:
    every = Check.objects.filter(session__campaign=campaign).select_related("session", "character")
    return every.order_by("-session__position", "id")


def story(campaign: Campaign) -> QuerySet[Session]:
    """Return the sessions played, the newest first, with all that it takes to tell them."""
    return (
        campaign.sessions.filter(Exists(Attendance.objects.filter(session=OuterRef("pk"))))
        .select_related("adventure")
        .prefetch_related(
            Prefetch("attendance", Attendance.objects.select_related("character", "player")),
            Prefetch("checks", Check.objects.select_related("character__player")),
            Prefetch("adjustments", Adjustment.objects.select_related("character", "player")),
            "left_out",
        )
        .order_by("-position", "-id")
    )


def opening_adjustments(campaign: Campaign) -> QuerySet[Adjustment]:
    return campaign.adjustments.filter(after=None).select_related("character")
