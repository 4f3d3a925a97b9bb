"""What happened in a session, as values. Nothing here is secret, since a recap is for copying."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from django.db.models import Exists, OuterRef, Q

from ..models import Adjustment, Attendance, Change, Character, Check, Session
from ..models.kinds import Kind
from ..models.log import Fate
from .party import Event
from .recap_fights import Flown, Fought, combats_in
from .versions import Version, version_of

TOLD_KINDS = (
    *(Kind.FIGHT_STEP, Kind.CHARACTER_HP, Kind.CHARACTER_LEVEL),
    *(Kind.FIGHT_LOOT, Kind.ITEM_QUANTITY, Kind.PARTY_PURSE, Kind.CHARACTER_CREDITS),
    *(Kind.PARTY_CHANGE, Kind.LOG_FATE, Kind.SITE_EXPLORE, Kind.SITE_SALVAGE),
)
_FATES = {Fate.DEAD.value: Event.DIED, Fate.RETIRED.value: Event.RETIRED}


@dataclass(frozen=True)
class Member:
    character: str
    player: str


@dataclass(frozen=True)
class CameOrWent:
    member: Member
    event: Event


@dataclass(frozen=True)
class Gained:
    receiver: str  # a character's name, or empty for the whole party
    items: tuple[tuple[str, int], ...] = ()
    credits: int = 0  # negative if they were spent
    reason: str = ""


@dataclass(frozen=True)
class Explored:
    site: str
    rooms: tuple[str, ...]  # in the order in which they were entered
    went_aboard: bool


@dataclass(frozen=True)
class Shared:
    receivers: tuple[str, ...]
    share: int


@dataclass(frozen=True)
class Levelled:
    character: str
    level: int


@dataclass(frozen=True)
class Noted:
    author: str
    text: str


@dataclass(frozen=True)
class Checked:
    character: str
    state: str
    rest: int  # 0 unless it broke
    quirk: str


Happening = CameOrWent | Fought | Flown | Explored | Gained | Shared | Levelled | Noted


@dataclass(frozen=True)
class RecapFacts:
    from_the_start: list[Member]
    happenings: list[Happening]  # in order
    notes: str
    outcome: str  # empty until the session is over
    checks: list[Checked]
    levels_earned: list[Levelled]


def recap_facts(session: Session) -> RecapFacts:
    """Return what there is to tell of a session that comes from `queries.sessions.story`."""
    changes, rows = _changes_in(session), list(session.attendance.all())
    moves = _comings_and_goings(rows, changes)
    by_change: dict[Change, Happening] = {**combats_in(changes)}
    by_change |= {change: move for change, move in moves if change}
    timed = [
        (change.created, happening)
        for change in changes
        if (happening := by_change.get(change) or _gain_or_level(change) or _explored(change))
    ]
    notes = session.feed_notes.filter(secret=False, withdrawn=False).order_by("id")
    timed += [(note.created, Noted(note.author, note.text)) for note in notes]
    in_order = [happening for _, happening in sorted(timed, key=lambda pair: pair[0])]
    late = [move.member for _, move in moves if move.event == Event.ARRIVED]
    checks = [check for check in session.checks.all() if check.due]
    return RecapFacts(
        from_the_start=[_member(row) for row in rows if _member(row) not in late],
        happenings=_with_gains_added_up(_with_rooms_in_runs(in_order))
        + [move for change, move in moves if not change],
        notes=session.notes,
        outcome=session.outcome if session.is_closed else "",
        checks=[
            _checked(check)
            for check in checks
            if not (check.character.deleted and check.state == Check.State.OWED)
        ],
        levels_earned=list(_levels_earned(session, checks)),
    )


def recap_version(session: Session, facts: RecapFacts) -> Version:
    """Return fingerprints of the edited text, and of the facts that its editor is looking at."""
    return version_of({"recap": session.recap, "facts": asdict(facts)})


def has_moved_on(session: Session, facts: RecapFacts) -> bool:
    """Return whether the facts differ from those that the edited recap was written from."""
    edits = session.changes.filter(kind=Kind.SESSION_RECAP, undone=False).order_by("id")
    written_from = (edits.values_list("after", flat=True).last() or {}).get("facts")
    return written_from not in (None, recap_version(session, facts)["facts"])


def _changes_in(session: Session) -> list[Change]:
    """Return the open changes that still stand. A step says for itself whether it does."""
    stands = Q(step__undone=False) | Q(step=None, undone=False) & ~Q(part_of__undone=True)
    changes = session.events.filter(stands, kind__in=TOLD_KINDS, secret=False)
    shown = changes.select_related("character", "step").defer("step__lines", "step__public")
    return list(shown.prefetch_related("room__site").order_by("id"))


def _member(row: Attendance) -> Member:
    return Member(row.character.name, row.player.name)


def _comings_and_goings(
    rows: Sequence[Attendance], changes: Sequence[Change]
) -> list[tuple[Change | None, CameOrWent]]:
    """Return each arrival, leaving and fate, with the change that says when it was, if any.

    The attendance decides what is true, since a correction may have overruled a change.
    """
    latest: dict[tuple[int | None, object], Change] = {}
    for change in changes:
        if change.kind == Kind.PARTY_CHANGE:
            latest[change.character_id, str(change.after.get("event"))] = change
        elif change.kind == Kind.LOG_FATE:
            latest[change.character_id, _FATES.get(str(change.after.get("fate")))] = change
    moves = []
    for row in rows:
        events = [Event.ARRIVED] if (row.character_id, Event.ARRIVED) in latest else []
        if row.fate:
            events.append(_FATES[row.fate])
        elif row.left_early:
            events.append(Event.LEFT)
        moves += [(latest.get((row.character_id, e)), CameOrWent(_member(row), e)) for e in events]
    return moves


def _gain_or_level(change: Change) -> Gained | Shared | Levelled | None:
    before, after = change.before, change.after
    name = change.character.name if change.character else ""
    match change.kind, before, after:
        case Kind.CHARACTER_LEVEL, {"level": int(was)}, {"level": int(now)} if name and now > was:
            return Levelled(name, now)
        case Kind.CHARACTER_CREDITS, {"credits": int(was)}, {"credits": int(now)} if name:
            return Gained(name, credits=now - was, reason=str(after.get("reason", "")))
        case Kind.PARTY_PURSE, _, {"share": int(share), "to": list(names)}:
            return Shared(tuple(map(str, names)), share)
        case Kind.PARTY_PURSE, _, {"amount": int(amount)}:
            return Gained("", credits=amount, reason=str(after.get("reason", "")))
        case Kind.ITEM_QUANTITY, _, {"gift": {"to": str(receiver)} as gift}:
            return Gained(name or receiver, _items([gift]))
        case Kind.FIGHT_LOOT | Kind.SITE_SALVAGE, _, {
            "items": list(items),
            "credits": int(amount),
            "to": str(receiver),
        }:
            return Gained(receiver, _items(items), amount)
    return None


def _explored(change: Change) -> Explored | None:
    room, event = change.room, change.after.get("event")
    if room and room.seen and event in ("boarded", "entered"):
        return Explored(room.site.name, (room.name,), went_aboard=event == "boarded")
    return None


def _with_rooms_in_runs(happenings: Sequence[Happening]) -> list[Happening]:
    merged: list[Happening] = []
    for now in happenings:
        last = merged[-1] if merged else None
        if isinstance(last, Explored) and isinstance(now, Explored) and not now.went_aboard:
            merged[-1] = replace(last, rooms=last.rooms + now.rooms)
        else:
            merged.append(now)
    return merged


def _items(recorded: Sequence[object]) -> tuple[tuple[str, int], ...]:
    """Return names and quantities. An imported change may hold anything, so others are skipped."""
    items = []
    for item in recorded:
        match item:
            case {"name": str(name), "quantity": int(quantity)}:
                items.append((name, quantity))
    return tuple(items)


def _with_gains_added_up(happenings: Sequence[Happening]) -> list[Happening]:
    """Return the happenings, with a run of gains by one receiver as a single one."""
    merged: list[Happening] = []
    for now in happenings:
        last = merged[-1] if merged else None
        if isinstance(last, Gained) and isinstance(now, Gained) and _add_up(last, now):
            items: Counter[str] = Counter()
            for name, quantity in (*last.items, *now.items):
                items[name] += quantity
            merged[-1] = replace(
                last, items=tuple(items.items()), credits=last.credits + now.credits
            )
        else:
            merged.append(now)
    return [each for each in merged if not isinstance(each, Gained) or each.items or each.credits]


def _add_up(first: Gained, second: Gained) -> bool:
    return first.receiver == second.receiver and not first.reason and not second.reason


def _checked(check: Check) -> Checked:
    rest, quirk = (check.rest, check.quirk) if check.broke else (0, "")
    return Checked(check.character.name, check.state, rest, quirk)


def _levels_earned(session: Session, checks: Sequence[Check]) -> Iterator[Levelled]:
    """Yield the levels that this success earned, by counting back from today's standings.

    Each later success called for a check, unless the character retired in it. A count that the
    referee has since set by hand says nothing about this session.
    """
    played_at = {check.character_id: check.due_level or 0 for check in checks}
    since = Session.objects.filter(campaign=session.campaign_id, position__gt=session.position)
    later_checks = Check.objects.filter(session__in=since, due_level__isnull=False)
    successes = since.filter(state=Session.State.CLOSED, outcome=Session.Outcome.SUCCESS)
    retirements = Attendance.objects.filter(session__in=successes, fate=Fate.RETIRED)
    later = Counter(later_checks.order_by().values_list("character", flat=True))
    later.update(set(retirements.order_by().values_list("character", flat=True)))
    set_by_hand = Adjustment.objects.filter(
        character=OuterRef("pk"), after__position__gte=session.position, adventures__isnull=False
    )
    counted = Character.objects.filter(~Exists(set_by_hand), pk__in=played_at)
    earned = partial(session.campaign.rulebook.earned_level, session.rules)
    for each in counted.values("pk", "name", "adventures", "character_class").order_by("pk"):
        then = each["adventures"] - later[each["pk"]]
        level = earned(then, each["character_class"])
        if level > max(earned(then - 1), played_at[each["pk"]]):
            yield Levelled(each["name"], level)
