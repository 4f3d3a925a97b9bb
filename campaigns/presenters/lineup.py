"""The one thing that a referee most needs to know about each character who might play."""

from dataclasses import dataclass

from rules.engine import sanity
from rules.engine.house_rules import HouseRules
from rules.engine.rulebook import Rulebook
from rules.engine.words import counted, percent

from ..access import Viewer
from ..models import Character, Session
from ..queries.lineup import LastGame
from .emblem import Emblem, emblem_of


@dataclass(frozen=True)
class WaitingLevel:
    level: int
    risk: int  # a percentage, once it is taken


@dataclass(frozen=True)
class Candidate:
    character: Character
    emblem: Emblem
    line: str
    tone: str = ""  # the class that colours the line
    is_resting: bool = False
    waiting: WaitingLevel | None = None

    @property
    def level_value(self) -> str:
        """Return what the form sends to take the waiting level."""
        return f"{self.character.uid}:{self.waiting.level}" if self.waiting else ""


def candidate(
    character: Character, last: LastGame | None, rules: HouseRules, rulebook: Rulebook
) -> Candidate:
    waiting, level = None, character.waiting_level(rules, rulebook)
    if level and not character.deleted:
        waiting = WaitingLevel(level, percent(sanity.risk(level, character.streak, rules)))
    line, tone = _line(character, last, rules, level)
    return Candidate(character, emblem_of(character), line, tone, bool(character.rest), waiting)


def past_candidate(character: Character) -> Candidate:
    """Return a candidate for a past session, without today's streak and rest."""
    return Candidate(character, emblem_of(character), f"as {character.name}")


def departed_candidate(character: Character) -> Candidate:
    """Return a candidate whose player has left.

    It only holds a place in the log, and takes no level.
    """
    return Candidate(character, emblem_of(character), "has left the campaign", "attention")


def candidate_elsewhere(character: Character, number: int) -> Candidate:
    """Return a character whose player is at another table, in the session of this number."""
    return Candidate(character, emblem_of(character), f"is playing in session {number}", "harm")


def waiting_levels(session: Session, viewer: Viewer) -> list[tuple[Character, int]]:
    """Return the levels that this session's party has earned, and that the viewer can take."""
    party = Character.objects.filter(attendance__session=session, fate="", deleted=None)
    own = (each for each in party.order_by("name") if viewer.can_change_for(each.player_id))
    rules, rulebook = viewer.campaign.rules, viewer.campaign.rulebook
    return [(each, level) for each in own if (level := each.waiting_level(rules, rulebook))]


def _line(
    character: Character, last: LastGame | None, rules: HouseRules, waiting: int | None
) -> tuple[str, str]:
    if character.fate or character.deleted:
        return character.fate or "deleted", "harm"
    if character.rest:
        return f"rests {counted(character.rest, 'more session')}", "rest"
    if character.checks_owed:
        return "owes a sanity check", "attention"
    if waiting:
        return f"earned level {waiting}", "attention"
    if last and last.broke:
        return "back from rest", "returning"
    if not (last or character.streak or character.adventures):
        return "first game", ""
    risk = percent(sanity.risk(character.level, character.streak, rules))
    return f"streak {character.streak} · {risk}% risk", ""
