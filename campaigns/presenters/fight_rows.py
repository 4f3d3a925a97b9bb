"""The rows of the stage's Fight tab, and the list of fights that it shows between them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rules.engine import book
from rules.engine.combat.reaction import speakers_bonus
from rules.engine.combat.state import Fighter
from rules.engine.combat.targets import could_be_set_on
from rules.engine.words import listed, several, signed

from ..access import Viewer
from ..models import Character, Combatant, Fight
from ..queries.fights import Loaded
from .fights import FightView, Token, tell_condition
from .names import first_few

MOST_KINDS = 4  # that the list names for one fight
LOW = 1 / 3  # of its hit points, at which a bar changes colour


@dataclass(frozen=True)
class Chip:
    text: str
    slug: str  # empty for an effect, which is switched on its character's sheet


@dataclass(frozen=True)
class Row:
    token: Token
    chips: list[Chip]
    brief: str  # the numbers that the viewer needs most, if they may see any
    notes: str  # for the referee
    is_low: bool
    is_marked: bool  # as the one who acts, or is aimed at
    tap: str  # "target" or "actor": what a tap on it picks, if anything
    target: str  # the key of whom a monster is after
    targets: list[tuple[str, str]]  # the key and name of each whom it could be set on


@dataclass(frozen=True)
class Speaker:
    uid: str
    name: str
    bonus: int


def present_rows(
    loaded: Loaded, viewer: Viewer, shown: FightView, elsewhere: Collection[Character]
) -> list[Row]:
    """Return a row for each monster, and for each character who isn't shown `elsewhere`."""
    fighters = {fighter.key: fighter for fighter in loaded.state.fighters}
    return [
        _row(loaded, viewer, shown, token, fighters[token.key])
        for token in (*shown.foes, *shown.party)
        if loaded.rows[token.key].character not in elsewhere
    ]


def _row(loaded: Loaded, viewer: Viewer, shown: FightView, token: Token, fighter: Fighter) -> Row:
    is_open = viewer.is_referee or not fighter.monster
    chips = [Chip(tell_condition(c, fighter, is_open=is_open), c.slug) for c in fighter.conditions]
    chips += [Chip(text, "") for text in token.conditions[len(chips) :]]
    aims = viewer.is_referee and loaded.fight.is_live and fighter.monster and not fighter.is_out
    choices = could_be_set_on(loaded.state, fighter) if aims else []
    turn, tap = shown.turn, ""
    if turn and token in turn.targets and token.side != turn.actor.side:
        tap = "target"
    elif turn and token in turn.actors:
        tap = "actor"
    return Row(
        token,
        chips,
        _brief(fighter) if is_open else "",
        fighter.monster.notes if fighter.monster and viewer.is_referee else "",
        is_low=is_open and fighter.hp <= LOW * fighter.max_hp,
        is_marked=bool(turn and token in (turn.actor, turn.target)),
        tap=tap,
        target=fighter.target if choices else "",
        targets=[(choice.key, choice.name) for choice in choices],
    )


def _brief(fighter: Fighter) -> str:
    if fighter.kit:
        return ""
    numbers: Fighter | book.Monster = fighter.monster or fighter
    specials = [special.name.lower() for special in fighter.specials if not special.when]
    defense = numbers.defense + sum(term.value for term in fighter.terms("defense"))
    bab = numbers.bab + sum(term.value for term in fighter.terms("bab"))
    return " · ".join([f"Def {signed(defense)}", f"BAB {signed(bab)}", *specials])


def present_speakers(characters: Sequence[Character]) -> list[Speaker]:
    """Return who could speak for the party, with the best at it first."""
    speakers = [Speaker(c.uid, c.name, speakers_bonus(c.build).value) for c in characters]
    return sorted(speakers, key=lambda speaker: -speaker.bonus)


def present_list(fights: Sequence[Fight], viewer: Viewer) -> list[tuple[Fight, str]]:
    """Return each fight, and for a referee the monsters in it."""
    kinds = {fight.pk: Counter[str]() for fight in fights}
    foes = Combatant.objects.filter(fight__in=list(kinds), character=None)
    names = foes.values_list("fight", "book_monster", "own_monster__name")
    if viewer.is_referee:
        for fight_id, slug, own_name in names:
            kinds[fight_id][own_name or viewer.campaign.rulebook.name_of(slug)] += 1
    return [(fight, _tell_kinds(kinds[fight.pk])) for fight in fights]


def _tell_kinds(kinds: Counter[str]) -> str:
    each = [several(name, count) for name, count in kinds.items()]
    return listed(first_few(each, MOST_KINDS, "more kinds"))
