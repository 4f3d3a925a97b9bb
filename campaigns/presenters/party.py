"""The party's cards: how each character stands at this moment."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from rules.engine import book, fold, sanity, sheet
from rules.engine.attempts import possible_effects
from rules.engine.combat import moves, state
from rules.engine.durations import tell_minutes
from rules.engine.kit import Effect, Kit
from rules.engine.words import counted, percent, signed

from ..models import Character, Player
from ..models.characters import prefetch_items
from ..queries.evening import Evening
from ..queries.fights import live_fight, load
from ..queries.party import Member
from .emblem import Emblem, emblem_of
from .fights import tell_condition
from .sheet import class_and_level


class Turn(StrEnum):
    TO_ACT = "to act"
    ACTED = "acted"
    WAITING = "waiting"  # for the party's turn
    CANNOT = "can't act"


@dataclass(frozen=True)
class Badge:
    """An effect or a condition, with the field and the value that end it."""

    text: str
    field: str
    value: str


@dataclass(frozen=True)
class PartyCard:
    member: Member
    emblem: Emblem
    summary: str
    can_change: bool
    outlook: str  # its sanity risk, or what has taken that one's place
    hp: int = 0
    max_hp: int = 0
    defenses: dict[str, str] = field(default_factory=dict)  # by the type of attack
    expertise: str = ""
    effects: list[Badge] = field(default_factory=list)
    could_be_under: list[book.Effect] = field(default_factory=list)
    # These are set only in a fight.
    combatant: str = ""  # its uid
    turn: Turn | None = None
    conditions: list[Badge] = field(default_factory=list)

    @property
    def character(self) -> Character:
        return self.member.character

    @property
    def player(self) -> Player:
        return self.member.player

    @property
    def is_low(self) -> bool:
        return 2 * self.hp <= self.max_hp

    @property
    def can_take_effects(self) -> bool:
        return self.can_change and self.member.is_here and bool(self.character.character_class)


def party_cards(evening: Evening, members: list[Member]) -> list[PartyCard]:
    """Return a card for each member, with those who are still at the table first."""
    here = [member.character for member in members if member.is_here]
    prefetch_items(here)
    prayers = {slug for character in here for slug in character.abilities}
    cards = [_card(evening, member, prayers) for member in members]
    if fight := live_fight(evening.campaign, evening.table):
        loaded = load(fight)
        fighters = {loaded.rows[f.key].character_id: f for f in loaded.state.side(state.PARTY)}
        cards = [_in_fight(card, loaded.state, fighters.get(card.character.pk)) for card in cards]
    return sorted(cards, key=lambda card: not card.member.is_here)


def _card(evening: Evening, member: Member, prayers: set[str]) -> PartyCard:
    character = member.character
    class_slug = character.character_class or character.intended_class
    card = PartyCard(
        member,
        emblem_of(character),
        class_and_level(class_slug, character.level, evening.campaign.rulebook),
        evening.viewer.can_change_for(character.player_id),
        _outlook(evening, member),
    )
    if not character.character_class or not member.is_here:
        return card
    kit = character.kit
    on = [effect for effect in kit.effects if effect.on]
    return replace(
        card,
        hp=character.hp,
        max_hp=character.max_hp,
        defenses={each: signed(sheet.defense(kit, each).value) for each in book.ATTACK_TYPES},
        expertise=_expertise(kit),
        effects=[_effect_badge(effect) for effect in on],
        could_be_under=[
            entry for entry in possible_effects(kit.build, prayers) if Effect(entry.slug) not in on
        ],
    )


def _outlook(evening: Evening, member: Member) -> str:
    character = member.character
    if member.fate:
        return ""
    if evening.live and member.left_out:
        return "no share in the outcome"
    if character.standing.status == fold.OWED:
        return "owes a check"
    if character.rest and not evening.live:
        return f"rests {counted(character.rest, 'session')}"
    risk = sanity.risk(character.level, character.streak, evening.campaign.rules)
    return f"{percent(risk)}% risk"


def _expertise(kit: Kit) -> str:
    special, bonus = kit.build.specialization_entry, sheet.numbers(kit).specialty
    return f"{special.name} {signed(bonus.value)}" if special and bonus else ""


def _effect_badge(effect: Effect) -> Badge:
    """Return an effect's badge.

    A free-form modifier with no time limit is only switched off, ready for next time.
    """
    if not effect.minutes:
        return Badge(effect.name, "off", effect.key)
    text = f"{effect.name}, {tell_minutes(effect.minutes)}"
    return Badge(text, "remove" if effect.is_custom else "off", effect.key)


def _in_fight(card: PartyCard, fight: state.Fight, fighter: state.Fighter | None) -> PartyCard:
    if fighter is None or not card.member.is_here:
        return card
    shown = (each for each in fighter.conditions if not each.is_timer)
    conditions = [Badge(tell_condition(each, fighter), "lift", each.slug) for each in shown]
    card = replace(card, combatant=fighter.key, turn=_turn(fight, fighter), conditions=conditions)
    if fighter.kit:
        return card
    typed = {"any attack": signed(fighter.defense)}
    return replace(card, hp=fighter.hp, max_hp=fighter.max_hp, defenses=typed)


def _turn(fight: state.Fight, fighter: state.Fighter) -> Turn:
    if moves.is_waited_for(fight, fighter):
        return Turn.TO_ACT
    if fighter.spent:
        return Turn.ACTED
    return Turn.CANNOT if fighter.stopped_by else Turn.WAITING
