"""Keeping the stored roster equal to the fold of the log."""

from rules.engine import fold

from ..models import Campaign, Character, Check
from ..queries.characters import characters_in
from ..queries.log import log_entries


def refold(campaign: Campaign) -> None:
    """Call under the campaign's lock, after any change to its log. Writes only what differs."""
    rows = list(characters_in(campaign).values_list("id", "player_id", *fold.Standing._fields))
    roster = fold.fold({row[0]: row[1] for row in rows}, log_entries(campaign))
    for character, _, *stored in rows:
        standing = roster.standings[character]
        if standing != fold.Standing.of(stored):
            Character.objects.filter(pk=character).update(**standing._asdict())
    _store_due_checks(campaign, dict(roster.due))


def _store_due_checks(campaign: Campaign, due: dict[tuple[int, int], fold.Due]) -> None:
    checks = Check.objects.filter(session__campaign=campaign)
    for pk, session, character, state, level, streak in checks.values_list(
        "id", "session_id", "character_id", "state", "due_level", "due_streak"
    ):
        new_level, new_streak = due.pop((session, character), (None, None))
        if new_level is None and state == Check.State.OWED:
            Check.objects.filter(pk=pk).delete()
        elif (new_level, new_streak) != (level, streak):
            Check.objects.filter(pk=pk).update(due_level=new_level, due_streak=new_streak)
    Check.objects.bulk_create(
        Check(session_id=session, character_id=character, due_level=level, due_streak=streak)
        for (session, character), (level, streak) in sorted(due.items())
    )
