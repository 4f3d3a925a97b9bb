"""The sanity check that a player has yet to see, and whom they could play next."""

import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone

from ..access import Viewer
from ..models import Character, Check, Player, Rest, Session
from ..models.characters import TEXT_FIELDS
from ..models.compiled import compiled
from .evening import AN_EVENING


def own_seats(viewer: Viewer) -> list[Player]:
    """Return the seats that this viewer plays from. A referee may hold others' seats too."""
    return [seat for seat in viewer.seats if viewer.is_own_seat(seat) and not seat.is_spectator]


def check_to_reveal(viewer: Viewer, *, put_off: str = "", showing: str = "") -> Check | None:
    """Return the viewer's latest check that they haven't seen, or that they could roll tonight.

    `put_off` is the uid of a session whose die they have declined for now. `showing` is the uid
    of a check that is on their screen, which stays there although it now counts as seen.
    """
    seats = own_seats(viewer)
    if not seats or not viewer.campaign.is_active:
        return None
    # A referee's one tap rolls every check, and mustn't be covered.
    tonight = None if viewer.is_referee else timezone.now() - AN_EVENING
    return _to_reveal.first(seats, showing, put_off, tonight)


@compiled
def _to_reveal(
    seats: list[Player], showing: str, put_off: str, tonight: datetime.datetime | None
) -> QuerySet[Check]:
    wanted = Q(state=Check.State.ROLLED) & (Q(unseen=True) | Q(uid=showing))
    if tonight is not None:
        wanted |= Q(state=Check.State.OWED, session__ended__gt=tonight) & ~Q(session__uid=put_off)
    checks = Check.objects.filter(
        wanted, character__player__in=seats, character__deleted=None, due_level__isnull=False
    )
    # Of two in one session, a result comes before a die to roll, and a break before a hold.
    latest_first = checks.order_by("-session__position", "-state", "-broke", "id")
    # Nearly every page asks and finds none, so the rows that a check links to are read on demand.
    return latest_first[:1]


def checks_of(session: Session) -> QuerySet[Check]:
    """Return a session's checks, less any that a deleted character will never roll."""
    checks = session.checks.exclude(character__deleted__isnull=False, state=Check.State.OWED)
    return checks.select_related("character__player__plays_next")


def able_to_play(player: Player) -> QuerySet[Character]:
    """Return the player's characters who could come to the next session."""
    return player.characters.filter(deleted=None, fate="", rest=0).defer(*TEXT_FIELDS)


def next_character(player: Player) -> Character | None:
    """Return whom the player said they would play next, if that character still can."""
    chosen = player.plays_next
    if chosen is None or chosen.player_id != player.pk:
        return None
    return None if chosen.deleted or chosen.fate or chosen.rest else chosen


def sat_out_since(check: Check, last_number: int) -> range:
    """Return the numbers of the sessions that a broken character has already sat out."""
    later = Rest.objects.filter(
        character=check.character, first__position__gt=check.session.position
    )
    run = later.order_by("first__position").values_list("first__number", "last__number").first()
    return range(run[0], (run[1] or last_number) + 1) if run else range(0)
