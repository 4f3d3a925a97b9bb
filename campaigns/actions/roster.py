"""Keeping all that is derived from the log equal to its fold."""

from collections import defaultdict

from django.db.models import F

from rules.engine import fold

from ..models import Adventure, Attendance, Campaign, Character, Check, Rest, Session
from ..queries.characters import characters_in
from ..queries.log import log_entries
from ..queries.sessions import numbered


def refold(campaign: Campaign) -> None:
    """Call under the campaign's lock, after any change to its log. Writes only what differs."""
    _store_numbers(campaign)
    rows = list(characters_in(campaign).values_list("id", "player_id", *fold.Standing._fields))
    folded = fold.fold({row[0]: row[1] for row in rows}, log_entries(campaign))
    for character, _, *stored in rows:
        standing = folded.standings[character]
        if standing != fold.Standing.of(stored):
            Character.objects.filter(pk=character).update(**standing._asdict())
    _store_due_checks(campaign, dict(folded.due))
    _store_irregular(campaign, folded.irregular)
    _store_rests(campaign, set(folded.rests))


def clear_standing(character: Character) -> None:
    """For a character that is no longer in any log."""
    Character.objects.filter(pk=character.pk).update(**fold.Standing()._asdict())


def _store_numbers(campaign: Campaign) -> None:
    """Sessions are numbered in order, and an adventure is named after its first."""
    earlier = Campaign.objects.values_list("earlier_sessions", flat=True).get(pk=campaign.pk)
    rows = campaign.sessions.order_by("position", "id").values_list(
        "id", "state", "skipped", "number", "title", "adventure_id", "adventure__name"
    )
    numbers, shifts, named = numbered(earlier, (row[:3] for row in rows)), defaultdict(list), set()
    for pk, state, _, stored, title, adventure, name in rows:
        if stored != numbers[pk]:
            shifts[numbers[pk] - stored].append(pk)
        if state in Session.NUMBERED and adventure not in named:
            named.add(adventure)
            if name != (new_name := Adventure.name_from(title, numbers[pk])):
                Adventure.objects.filter(pk=adventure).update(name=new_name)
    for shift, sessions in shifts.items():
        Session.objects.filter(pk__in=sessions).update(number=F("number") + shift)


def _store_due_checks(campaign: Campaign, due: dict[tuple[int, int], fold.Due]) -> None:
    checks = Check.objects.filter(session__campaign=campaign).order_by()
    lapsed, moved = [], defaultdict(list)
    for pk, session, character, state, level, streak in checks.values_list(
        "id", "session_id", "character_id", "state", "due_level", "due_streak"
    ):
        now = due.pop((session, character), (None, None))
        if now[0] is None and state == Check.State.OWED:
            lapsed.append(pk)
        elif now != (level, streak):
            moved[now].append(pk)
    Check.objects.filter(pk__in=lapsed).delete()
    for (level, streak), pks in moved.items():
        Check.objects.filter(pk__in=pks).update(due_level=level, due_streak=streak)
    Check.objects.bulk_create(
        Check(session_id=session, character_id=character, due_level=level, due_streak=streak)
        for (session, character), (level, streak) in sorted(due.items())
    )


def _store_irregular(campaign: Campaign, irregular: dict[tuple[int, int], str]) -> None:
    marked = Attendance.objects.filter(session__campaign=campaign).exclude(irregular="")
    stored = {
        (s, c): why for s, c, why in marked.values_list("session_id", "character_id", "irregular")
    }
    for session, character in stored.keys() | irregular.keys():
        if (why := irregular.get((session, character), "")) != stored.get((session, character)):
            Attendance.objects.filter(session=session, character=character).update(irregular=why)


def _store_rests(campaign: Campaign, rests: set[fold.Rest]) -> None:
    rows = Rest.objects.filter(first__campaign=campaign).values_list("id", *fold.Rest._fields)
    stored = {fold.Rest._make(values): pk for pk, *values in rows}
    Rest.objects.filter(pk__in=[stored[rest] for rest in stored.keys() - rests]).delete()
    Rest.objects.bulk_create(
        Rest(character_id=character, first_id=first, last_id=last)
        for character, first, last in rests - stored.keys()
    )
