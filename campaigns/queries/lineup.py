"""A guess at the next session, from the last one and from any answers to its plan."""

from django.db.models import Exists, OuterRef, Q, Subquery

from ..models import Answer, Attendance, Campaign, Character, Check, Session
from ..models.log import Fate
from .roster import Roster
from .sessions import fates_since_last_session, seat_key
from .versions import Facts

NEW_CHARACTER = "new"  # in place of a uid


def likely_lineup(roster: Roster, planned: Session | None = None) -> Facts:
    """Who comes, whom they play and on which adventure, in the shape of `session_facts`."""
    campaign, last = roster.calendar.campaign, roster.calendar.last
    last_time = dict(last.attendance.values_list("player_id", "character_id")) if last else {}
    expected = set(last_time)
    if not last or campaign.kind == Campaign.Kind.REGULAR:
        expected |= _new_or_back_from_rest(campaign)
    facts: Facts = {"title": planned.title} if planned else {}
    coming = set()
    for answer in planned.answers.all() if planned else ():
        expected.discard(answer.player_id)
        if answer.reply == Answer.Reply.YES:
            expected.add(answer.player_id)
            coming.add(answer.player_id)
            if answer.character_id:
                last_time[answer.player_id] = answer.character_id
    party: list[Character] = []
    marked = fates_since_last_session(campaign)
    for player in roster.players:
        fit = [c for c in roster.stables[player.pk] if not c.rest and not c.fate]
        # Unlike a retirement, a death seldom comes between sessions.
        if died := [c for c in roster.stables[player.pk] if marked.get(c.uid) == Fate.DEAD]:
            party += died
            facts[seat_key(player)] = [[character.uid, Fate.DEAD.value] for character in died]
        elif fit and player.pk in expected:
            party.append(max(fit, key=lambda c: (c.pk == last_time.get(player.pk), c.adventures)))
            facts[seat_key(player)] = [[party[-1].uid, ""]]
        elif player.pk in coming:  # with nobody fit to play
            facts[seat_key(player)] = [[NEW_CHARACTER, ""]]
    under_way = [adventure for character in party for adventure in character.unfinished]
    if last and last.adventure_id in roster.adventures:
        under_way = [last.adventure_id]
    if under_way:
        facts["adventure"] = roster.adventures[max(under_way, key=under_way.count)].uid
    return facts


def _new_or_back_from_rest(campaign: Campaign) -> set[int]:
    """Players who have never played, or whose last session ended in a broken check."""
    played = Attendance.objects.filter(player=OuterRef("pk"), session__state=Session.State.CLOSED)
    latest = Subquery(played.order_by("-session__number").values("session")[:1])
    broke = Check.objects.filter(
        session=OuterRef("latest"), character__player=OuterRef("pk"), broke=True
    )
    players = campaign.players.annotate(latest=latest).filter(Q(latest=None) | Exists(broke))
    return set(players.values_list("id", flat=True))
