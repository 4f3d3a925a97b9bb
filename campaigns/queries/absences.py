"""Who has stopped coming. Nothing marks a player as dormant, so nobody has to wake them."""

import datetime

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from ..models import Answer, Attendance, Campaign, Player, Rest, Session
from ..models.base import FIRST_TABLE
from ..models.compiled import compiled
from .plans import A_DAY

EVENINGS_UNTIL_DORMANT = 4


def dormant_players(campaign: Campaign) -> dict[int, int | None]:
    """Return each dormant player, with the number of the last session that they came to.

    They have missed the latest few evenings, aren't playing now, and haven't answered yes or maybe
    to a plan. Someone who has never come misses only the evenings since they joined.
    """
    counted = _latest_evenings(campaign)
    if len(counted) < EVENINGS_UNTIL_DORMANT:
        return {}
    (_, last_logged), (position, first_logged) = counted[0], counted[-1]
    # Most groups have nobody away but a referee with no character, and can stop here.
    if not _players_away(campaign, position):
        return {}
    recent, away = _recent(campaign, position), _away(campaign, position)
    coming = Answer.objects.filter(
        session__campaign=campaign,
        session__state=Session.State.PLANNED,
        # A plan that was never played lapses with the next session that is.
        session__starts__gte=last_logged - A_DAY,
    ).exclude(reply=Answer.Reply.NO)
    away = away.exclude(pk__in=coming.values("player"))
    if not campaign.rules.rest_needs_player:
        # Staying home is a way to serve a rest, and the group should see when it is over.
        rests = Rest.objects.filter(Q(last=None) | Q(last__in=recent), first__campaign=campaign)
        away = away.exclude(characters__in=rests.values("character"))
    last_came = Max(
        "attendance__session__number", filter=Q(attendance__session__state=Session.State.CLOSED)
    )
    rows = away.annotate(last_came=last_came).values_list("id", "last_came", "created")
    return {player: last for player, last, joined in rows if last or joined <= first_logged}


@compiled
def _latest_evenings(campaign: Campaign) -> QuerySet[Session, tuple[float, datetime.datetime]]:
    closed = Session.objects.filter(campaign=campaign, state=Session.State.CLOSED)
    # Tables that ran side by side are one evening, even where each counted its own players' rests.
    beside = closed.filter(date=OuterRef("date"), position__lt=OuterRef("position"))
    beside = beside.exclude(table=OuterRef("table"))
    evenings = closed.filter(Q(table=FIRST_TABLE) | ~Exists(beside), same_evening=False)
    latest = evenings.order_by("-position").values_list("position", "created")
    return latest[:EVENINGS_UNTIL_DORMANT]


def _recent(campaign: Campaign, position: float) -> QuerySet[Session]:
    own = Session.objects.filter(campaign=campaign)
    # Each half can be found by index, however long the log.
    closed = own.filter(state=Session.State.CLOSED, position__gte=position).values("id")
    live = own.filter(state=Session.State.LIVE).values("id")
    return Session.objects.filter(pk__in=closed.union(live))


def _away(campaign: Campaign, position: float) -> QuerySet[Player]:
    came = Attendance.objects.filter(session__in=_recent(campaign, position)).values("player")
    return Player.objects.filter(campaign=campaign, left=None).exclude(pk__in=came)


@compiled
def _players_away(campaign: Campaign, position: float) -> QuerySet[Player, int]:
    away = _away(campaign, position)
    playing = away.filter(Q(role=Player.Role.PLAYER) | Q(characters__isnull=False))
    return playing.values_list("id", flat=True)[:1]
