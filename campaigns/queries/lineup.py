"""A guess at the next session, from the last one and from any answers to its plan."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, Subquery

from ..models import Attendance, Campaign, Character, Check, Edit, Player, Session
from ..models.log import Fate
from .characters import characters_in
from .plans import seating
from .roster import Roster
from .sessions import fates_since_last_session, seat_key
from .versions import Facts

NEW_CHARACTER = "new"  # in place of a uid
# More new names than this are a sign-up sheet, and are unlikely all to have come at once.
MOST_NEWCOMERS = 3
A_FULL_TABLE = 8  # the same, for a first session


@dataclass(frozen=True)
class LastGame:
    number: int
    broke: bool  # in the check that followed it


@dataclass(frozen=True)
class Replies:
    """What the answers to a plan say of who is coming. Players are given by their ids."""

    seated: set[int]
    waiting: list[int]
    answered: dict[int, int | None]  # each with the character that they chose, if they did
    is_capped: bool

    def rules_out(self, player: int) -> bool:
        """Return whether a player isn't expected.

        With a cap, only a seat will do. Without one, those who said nothing may still come.
        """
        return player not in self.seated and (self.is_capped or player in self.answered)


def replies_to(plan: Session | None) -> Replies:
    if plan is None or plan.starts is None:
        return Replies(set(), [], {}, is_capped=False)
    line = seating(plan)
    return Replies(
        {answer.player_id for answer in line.seated},
        [answer.player_id for answer in line.waiting],
        dict(plan.answers.values_list("player_id", "character_id")),
        is_capped=plan.seat_cap is not None,
    )


def wishes(roster: Roster, plan: Session | None, replies: Replies) -> dict[int, int | None]:
    """Return, by player, the id of the character that they said they would bring.

    They may have said so twice: after a check, and in answer to the plan. Of those who can play,
    the one that they named last wins.
    """
    fit = {c.pk for c in roster.characters if not (c.rest or c.fate or c.deleted)}
    chosen = dict(replies.answered)
    for player in roster.players:
        answered = chosen.get(player.pk)
        if player.plays_next_id not in fit or player.plays_next_id == answered:
            continue
        if not (plan and answered in fit and _answered_last(player, plan)):
            chosen[player.pk] = player.plays_next_id
    return chosen


def _answered_last(player: Player, plan: Session) -> bool:
    answer = plan.answers.filter(player=player).values("pk")
    named = Q(table="answer", row__in=answer, after__has_key="character_id")
    wished = Q(table="player", row=player.pk, after__has_key="plays_next_id")
    latest = Edit.objects.filter(named | wished).order_by("id").last()
    return latest is None or latest.table == "answer"


def last_time_for(roster: Roster, referee: Collection[Player]) -> Session | None:
    """Return the last session or, if tables ran side by side that day, this referee's."""
    last, campaign = roster.calendar.last, roster.calendar.campaign
    if not (last and last.date and referee) or campaign.kind != Campaign.Kind.OPEN:
        return last
    own = campaign.sessions.filter(state=Session.State.CLOSED, date=last.date, referee__in=referee)
    return own.order_by("position").last() or last


def last_games(campaign: Campaign) -> dict[int, LastGame]:
    """Return the latest closed session of each character that has played in one."""
    played = Attendance.objects.filter(
        character=OuterRef("pk"), session__state=Session.State.CLOSED
    )
    numbers = played.order_by("-session__number").values("session__number")
    breaks = Check.objects.filter(
        character=OuterRef("pk"), broke=True, due_level__isnull=False
    ).order_by("-session__number")
    rows = characters_in(campaign).annotate(
        last=Subquery(numbers[:1]), last_break=Subquery(breaks.values("session__number")[:1])
    )
    return {
        character: LastGame(last, broke=last == last_break)
        for character, last, last_break in rows.values_list("pk", "last", "last_break")
        if last is not None
    }


def likely_character(
    fit: Iterable[Character], games: Mapping[int, LastGame], chosen: int | None
) -> Character | None:
    """Return the one that its player chose, or else the one that played last."""

    def likelihood(character: Character) -> tuple[bool, int, int]:
        last = games.get(character.pk)
        return character.pk == chosen, last.number if last else 0, character.adventures

    return max(fit, key=likelihood, default=None)


def likely_lineup(
    roster: Roster,
    planned: Session | None = None,
    games: Mapping[int, LastGame] | None = None,
    *,
    referee: Collection[Player] = (),
) -> Facts:
    """Return a guess at who comes, whom they play and on which adventure, as `session_facts`.

    `games` is what `last_games` returns, for a caller that has read it already. `referee` is the
    seats of whoever will run it. Nobody who has played at a table that is still running is guessed.
    """
    campaign, last = roster.calendar.campaign, last_time_for(roster, referee)
    games = last_games(campaign) if games is None else games
    expected = set(last.attendance.values_list("player_id", flat=True)) if last else set()
    if not last or campaign.kind == Campaign.Kind.REGULAR:
        extra = {pk for pk in _new_or_back_from_rest(campaign) - expected if roster.stables[pk]}
        if len(extra) <= (MOST_NEWCOMERS if last else A_FULL_TABLE):
            expected |= extra
    facts: Facts = {"title": planned.title} if planned else {}
    replies = replies_to(planned)
    expected = {player for player in expected if not replies.rules_out(player)} | replies.seated
    chosen = wishes(roster, planned, replies)
    elsewhere = {row.player_id for row in roster.calendar.playing.values()}
    party: list[Character] = []
    marked = fates_since_last_session(campaign)
    for player in roster.players:
        if player.pk in elsewhere:
            continue
        fit = [c for c in roster.stables[player.pk] if not c.rest and not c.fate]
        pick = likely_character(fit, games, chosen.get(player.pk))
        # Unlike a retirement, a death seldom comes between sessions.
        if died := [c for c in roster.stables[player.pk] if marked.get(c.uid) == Fate.DEAD]:
            party += died
            facts[seat_key(player)] = [[character.uid, Fate.DEAD.value] for character in died]
        elif pick and player.pk in expected:
            party.append(pick)
            facts[seat_key(player)] = [[pick.uid, ""]]
        elif player.pk in replies.seated:  # They are coming, but have nobody fit to play.
            facts[seat_key(player)] = [[NEW_CHARACTER, ""]]
    under_way = [adventure for character in party for adventure in character.unfinished]
    if last and last.adventure_id in roster.adventures:
        under_way = [last.adventure_id]
    being_played = {session.adventure_id for session in roster.calendar.tonight}
    if under_way := [adventure for adventure in under_way if adventure not in being_played]:
        facts["adventure"] = roster.adventures[max(under_way, key=under_way.count)].uid
    return facts


def _new_or_back_from_rest(campaign: Campaign) -> set[int]:
    """Return the players who have never played, or whose last session ended in a broken check."""
    played = Attendance.objects.filter(player=OuterRef("pk"), session__state=Session.State.CLOSED)
    latest = Subquery(played.order_by("-session__number").values("session")[:1])
    broke = Check.objects.filter(
        session=OuterRef("latest"), character__player=OuterRef("pk"), broke=True
    )
    players = campaign.players.annotate(latest=latest).filter(Q(latest=None) | Exists(broke))
    return set(players.values_list("id", flat=True))
