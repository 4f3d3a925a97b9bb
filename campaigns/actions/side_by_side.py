"""Sessions that an open table runs at the same time, each at a numbered table.

They take their numbers in the order in which they start, whichever of them ends first. Everything
here is called under the campaign's lock.
"""

from collections.abc import Collection

from django.utils import timezone

from rules.engine.refusal import Refusal

from ..models import Campaign, Character, Combatant, Fight, Player, Session
from ..models.base import FIRST_TABLE, MAX_TABLES
from ..models.characters import MAX_CREDITS
from ..queries.evening import AN_EVENING, at_other_tables, live_sessions
from ..queries.sessions import seat_key
from ..queries.versions import Facts
from .edits import update


def take_a_table(campaign: Campaign, characters: Collection[int], wanted: int = 0) -> Facts:
    """Return the `table` and `purse` of a session that is about to be under way.

    `characters` are the ids of its party, and `wanted` is the table that it had before.
    """
    others = live_sessions(campaign)
    if campaign.kind != Campaign.Kind.OPEN:
        if others:
            raise Refusal(
                f"{others[0].label} is already running. End that first: only a campaign that is "
                "an open table can run two sessions at once."
            )
        return {"table": FIRST_TABLE, "purse": None}
    taken = {other.table for other in others}
    free = [table for table in range(FIRST_TABLE, FIRST_TABLE + MAX_TABLES) if table not in taken]
    if not free:
        raise Refusal(f"At most {MAX_TABLES} sessions can run at once. End one of them first.")
    table = wanted if wanted in free else _best_of(free, campaign, characters)
    is_purse_in_use = any(other.purse is None for other in others)
    return {"table": table, "purse": 0 if is_purse_in_use else None}


def _best_of(free: list[int], campaign: Campaign, characters: Collection[int]) -> int:
    """Return the table where this party's fight is waiting, or else one with nobody else's."""
    fighting = Combatant.objects.filter(
        fight__campaign=campaign, fight__state=Fight.State.LIVE, character__isnull=False
    )
    waiting = list(fighting.values_list("fight__table", "character"))
    own = {table for table, character in waiting if character in characters}
    occupied = {table for table, _ in waiting}
    return min(free, key=lambda table: (table not in own, table in occupied))


def shares_the_evening(campaign: Campaign) -> bool:
    """Return whether a session that starts now must take nothing off rest counters.

    Tables side by side are one evening, which the first of them counts. But where only a player's
    own games count, each table counts for its own players, and nobody sits at two.
    """
    if campaign.rules.rest_needs_player:
        return False
    lately = timezone.now() - AN_EVENING
    return any(session.created > lately for session in live_sessions(campaign))


def check_at_no_other_table(session: Session, player: Player) -> None:
    if elsewhere := at_other_tables(session.campaign, session).get(player.pk):
        raise Refusal(
            f"{player.name} is playing in session {elsewhere.number}, and can be at only one "
            "table at a time. Take them off one of the two.",
            seat_key(player),
        )


def check_in_no_other_party(session: Session, player: Player, character: Character) -> None:
    """Refuse a character that is in another live session, even if it has left that one early.

    A character can be under only one table's clock, and in only one table's fights.
    """
    rows = character.attendance.filter(session__state=Session.State.LIVE).exclude(session=session)
    if (row := rows.first()) is None:
        return
    if row.fate:  # The fate isn't on the roster until that session ends.
        raise Refusal(f"{character.name} is {row.fate}, and can't play.", seat_key(player))
    raise Refusal(
        f"{character.name} is already in session {row.session.number}. "
        "Choose another character, or take them off that session's list.",
        seat_key(player),
    )


def check_party_is_free(session: Session) -> None:
    """Refuse a session that is under way again, if its players or adventure have moved on."""
    for row in session.attendance.filter(left_early=False, fate="").select_related("player"):
        check_at_no_other_table(session, row.player)
    check_adventure_is_free(session)


def check_adventure_is_free(session: Session) -> None:
    rivals = Session.objects.filter(adventure=session.adventure_id, state=Session.State.LIVE)
    if rival := rivals.exclude(pk=session.pk).first():
        raise Refusal(
            f"That adventure is being played in session {rival.number}, and can be at only one "
            "table at a time.",
            "adventure",
        )


def pour_purse(session: Session) -> None:
    """Move what a session holds in a purse of its own into the campaign's."""
    if session.purse is not None:
        together = session.campaign.purse + session.purse
        if together > MAX_CREDITS:
            raise Refusal(
                f"This table's credits would take the campaign's purse past {MAX_CREDITS:,}. "
                "Split some of them first."
            )
        update(session.campaign, {"purse": together})
        update(session, {"purse": None})
