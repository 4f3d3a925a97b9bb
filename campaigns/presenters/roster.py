"""The roster, as one viewer sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from rules.engine import fold, sanity
from rules.engine.words import listed, percent

from ..access import Viewer
from ..models import Adventure, Character
from ..queries.roster import Calendar, Roster
from .emblem import Emblem, emblem_of
from .names import first_few
from .sheet import class_and_level

STATUS_ORDER = (fold.READY, fold.OWED, fold.RESTING, fold.RETIRED, fold.DEAD)
HIGH_RISK = Fraction(1, 3)
MOST_PIPS = 8
MOST_NAMED = 4


@dataclass(frozen=True)
class Card:
    uid: str
    name: str
    emblem: Emblem
    portrait_tag: str
    summary: str
    level: int
    status: str
    streak: int
    rest: int
    adventures: int
    pips: tuple[bool, ...]  # one for each session of rest; true while still to come
    back_for: int | None  # the session, where that is known
    back: str  # the same, in words
    risk: int | None  # a percentage, while ready
    high_risk: bool
    owes_check: bool
    waiting_level: int | None
    quirks: tuple[str, ...]
    unfinished: tuple[str, ...]
    playing: bool  # in the running session, whose fates `status` already shows
    overridden: bool

    @property
    def is_gone(self) -> bool:
        return self.status in (fold.DEAD, fold.RETIRED)

    def has_status(self, status: str) -> bool:
        """Return whether the character has this status.

        An empty status stands for any that is still in play.
        """
        if status == fold.OWED:
            return self.owes_check
        return self.status == status if status else not self.is_gone

    @property
    def can_play(self) -> bool:
        return not self.is_gone and (self.playing or not self.rest)


@dataclass(frozen=True)
class Stable:
    uid: str
    name: str
    is_own: bool
    can_act: bool
    active: list[Card]
    gone: list[Card]  # the dead and the retired
    is_dormant: bool = False
    last_came: int | None = None  # the session, if the player is dormant and has ever come
    is_listed: bool = True  # false for someone who has left, or no longer plays

    @property
    def needs_character(self) -> bool:
        return not self.is_dormant and not any(card.can_play for card in self.active)


@dataclass(frozen=True)
class RosterView:
    number: int  # of the running session, or else the next
    live_uid: str  # of the viewer's own table, if there are several
    live_number: int
    under_way: list[int]  # the numbers of tonight's sessions; a reopened old one isn't among them
    played: int
    stables: list[Stable]
    sitting_out: list[str]
    owing: list[str]
    stranded: list[str]  # players with nobody to play
    levels_waiting: list[Card]  # playing now, and this viewer's to take
    own_checks: int  # that this viewer can roll, in the session below
    checks_session_uid: str

    @property
    def who_sits_out(self) -> str:
        """Name who sits out, leaving out dormant players, whom nobody is expecting."""
        awake = (card for stable in self.stables if not stable.is_dormant for card in stable.active)
        return a_few([card.name for card in awake if card.rest and not card.playing])

    @property
    def can_begin(self) -> bool:
        return bool(self.stables) and not self.stranded

    @property
    def viewer_is_stranded(self) -> bool:
        return any(stable.is_own and stable.needs_character for stable in self.stables)

    @property
    def headline(self) -> str:
        if self.who_sits_out:
            return f"Sitting out session {self.number}: {self.who_sits_out}"
        return f"Nobody sits out session {self.number}{' so far' if self.owing else ''}"


def a_few(names: list[str]) -> str:
    """List the names, or at a large table the first few of them."""
    return listed(first_few(names, MOST_NAMED))


def present_roster(
    roster: Roster, viewer: Viewer, known: Mapping[str, Card] | None = None
) -> RosterView:
    calendar, every_card = roster.calendar, known or cards_of(roster)
    stables = []
    for player in sorted(roster.players, key=lambda player: not viewer.holds(player.pk)):
        cards = [every_card[character.uid] for character in roster.stables[player.pk]]
        cards.sort(key=lambda card: (not card.playing, STATUS_ORDER.index(card.status)))
        active = [card for card in cards if card.playing or not card.is_gone]
        if active or not player.is_referee:  # A referee needs no character.
            stable = Stable(
                uid=player.uid,
                name=player.name,
                is_own=viewer.holds(player.pk),
                can_act=viewer.can_change_for(player.pk),
                active=active,
                gone=[card for card in cards if card.is_gone and not card.playing],
                is_dormant=player.pk in roster.dormant,
                last_came=roster.dormant.get(player.pk),
            )
            stables.append(stable)
    cards = [card for stable in stables for card in stable.active]
    own_cards = [card for stable in stables if stable.can_act for card in stable.active]
    own_owed = [check for check in roster.owed if viewer.acts_for(check.character.player_id)]
    live = next((s for s in calendar.tonight if viewer.holds(s.referee_id)), calendar.live)
    return RosterView(
        number=calendar.tonight[0].number if calendar.tonight else calendar.next_number,
        live_uid=live.uid if live else "",
        live_number=live.number if live else 0,
        under_way=[session.number for session in calendar.tonight],
        played=calendar.next_number - 1,
        stables=stables,
        sitting_out=[card.name for card in cards if card.rest and not card.playing],
        owing=[card.name for card in cards if card.owes_check],
        stranded=[stable.name for stable in stables if stable.needs_character],
        levels_waiting=[
            card for card in own_cards if card.waiting_level and card.playing and not card.is_gone
        ],
        own_checks=sum(check.session_id == own_owed[0].session_id for check in own_owed),
        checks_session_uid=own_owed[0].session.uid if own_owed else "",
    )


def present_card(
    character: Character,
    player_name: str,
    calendar: Calendar,
    adventures: Mapping[int, Adventure],
) -> Card:
    standing, rules, back_for = character.standing, calendar.rules, calendar.back_for(character)
    risk = sanity.risk(character.level, standing.streak, rules)
    tonight, rulebook = calendar.playing.get(character.pk), calendar.campaign.rulebook
    class_slug, kind = character.character_class or character.intended_class, "name only"
    if character.archetype:
        kind = character.species or rulebook.name_of(character.archetype)
    if character.off_book:
        kind += " · off-book"
    return Card(
        uid=character.uid,
        name=character.name,
        emblem=emblem_of(character),
        portrait_tag=character.portrait_tag,
        summary=f"{class_and_level(class_slug, character.level, rulebook)} · {kind}",
        level=character.level,
        status=(tonight and tonight.fate) or standing.status,
        streak=standing.streak,
        rest=standing.rest,
        adventures=standing.adventures,
        pips=tuple(i < standing.rest for i in range(min(standing.rest_total, MOST_PIPS))),
        back_for=back_for,
        back=f"· back for {back_for}" if back_for else f"of {player_name}'s games",
        risk=percent(risk) if standing.status == fold.READY else None,
        high_risk=risk > HIGH_RISK,
        owes_check=bool(standing.checks_owed),
        waiting_level=None
        if tonight and tonight.fate
        else character.waiting_level(rules, rulebook),
        quirks=tuple(character.all_quirks),
        unfinished=tuple(adventures[pk].name for pk in standing.unfinished if not standing.fate),
        playing=bool(tonight),
        overridden=bool(tonight and tonight.overridden),
    )


def cards_of(roster: Roster) -> dict[str, Card]:
    calendar = roster.calendar
    return {
        character.uid: present_card(character, seat.name, calendar, roster.adventures)
        for seat in roster.seats
        for character in roster.stables[seat.pk]
    }
