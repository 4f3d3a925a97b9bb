"""A guess at the next session, from the last one."""

from ..models import Campaign, Character
from .roster import Roster
from .sessions import players_who_have_played, seat_key
from .versions import Facts


def likely_lineup(roster: Roster) -> Facts:
    """Who comes, whom they play and on which adventure, in the shape of `session_facts`."""
    campaign, last = roster.calendar.campaign, roster.calendar.last
    last_time = dict(last.attendance.values_list("player_id", "character_id")) if last else {}
    veterans = players_who_have_played(campaign)
    expect_newcomers = not last or campaign.kind == Campaign.Kind.REGULAR
    facts: Facts = {}
    party: list[Character] = []
    for player in roster.players:
        fit = [c for c in roster.stables[player.pk] if not c.rest and not c.fate]
        if fit and (player.pk in last_time or (expect_newcomers and player.pk not in veterans)):
            party.append(max(fit, key=lambda c: (c.pk == last_time.get(player.pk), c.adventures)))
            facts[seat_key(player)] = [[party[-1].uid, ""]]
    under_way = [adventure for character in party for adventure in character.unfinished]
    if last and last.adventure_id in roster.adventures:
        under_way = [last.adventure_id]
    if under_way:
        facts["adventure"] = roster.adventures[max(under_way, key=under_way.count)].uid
    return facts
