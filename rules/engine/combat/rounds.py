"""Surprise, initiative, and the passing of turns."""

from dataclasses import replace

from .. import book
from ..dice import Dice, tell_face
from ..durations import after_minutes
from ..kit import Effect
from ..refusal import Refusal
from ..resolve import Line
from ..words import counted
from .state import (
    FOES,
    OTHER_SIDE,
    OWN_WORDS,
    PARTY,
    SIDE_NAMES,
    Fight,
    Fighter,
    Progress,
    Told,
    news,
    prompts,
)

NEITHER = "neither"
DIE, USUAL_SURPRISE = book.ENCOUNTER["die"], book.ENCOUNTER["surprise_on"]


def surprise_faces(fight: Fight) -> dict[str, int]:
    """Return on how many faces each side surprises the other.

    The stealthiest monster sets its side's.
    """
    own = [foe.monster.surprise_on for foe in fight.fighters if foe.monster]
    foes = max((USUAL_SURPRISE if faces is None else faces for faces in own), default=0)
    return {PARTY: USUAL_SURPRISE, FOES: foes}


def roll_surprise(faces: dict[str, int], dice: Dice) -> tuple[str, list[int]]:
    """Return the side that gets a free round, and the dice. Two surprises cancel out."""
    rolled = {side: dice(DIE) for side in faces}
    ahead = [side for side in faces if rolled[side] <= faces[side]]
    return ahead[0] if len(ahead) == 1 else NEITHER, list(rolled.values())


def roll_initiative(dice: Dice) -> tuple[str, list[int]]:
    faces = [dice(DIE), dice(DIE)]
    while faces[-2] == faces[-1]:
        faces += [dice(DIE), dice(DIE)]
    return PARTY if faces[-2] > faces[-1] else FOES, faces


def begin(fight: Fight, dice: Dice, *, surprise: str = "", first: str = "") -> Progress:
    """Begin a fight. `surprise` and `first` are the referee's calls, in place of the dice."""
    if not fight.side(PARTY) or not fight.side(FOES):
        raise Refusal("A fight needs at least one character and one monster.")
    ahead, faces = (surprise, []) if surprise else roll_surprise(surprise_faces(fight), dice)
    told = [_rolled(_tell_surprise(ahead), faces)]
    for foe in {f.monster.slug: f for f in reversed(fight.fighters) if f.monster}.values():
        told += prompts(foe, "start", dice)
        if foe.monster and foe.monster.slug not in book.MONSTERS and foe.monster.notes:
            told.append(news(f"{foe.name}: {foe.monster.notes}", ""))
    if ahead != NEITHER:
        return replace(fight, round=0, first=ahead, turn=ahead), told
    fight, opening = _new_round(fight, dice, first)
    return fight, told + opening


def next_turn(fight: Fight, dice: Dice, *, first: str = "") -> Progress:
    fight, told = _count_down(fight)
    if fight.is_last_turn_of_round:
        fight, healed = _regenerate(fight)
        fight, opening = _new_round(fight, dice, first)
        return fight, told + healed + opening
    turn = OTHER_SIDE[fight.turn]
    return replace(fight, turn=turn), [*told, news(f"Now {SIDE_NAMES[turn]}.")]


def end(fight: Fight) -> Progress:
    """End a fight. An effect with time still to run stays on its character's sheet."""
    endings = {FOES: "The party has won.", PARTY: "The party is beaten.", "": "The fight is over."}
    told = [news(endings[fight.loser])]
    for fighter in fight.fighters:
        if fighter.will_rise:
            told.append(news(f"{fighter.name} will rise again: no holy water finished it.", ""))
        for condition in () if fighter.monster else fighter.conditions:
            entry = fighter.entry_of(condition)
            if minutes := condition.rounds * book.COMBAT.minutes_per_round:
                left = counted(minutes, "more minute")
                told.append(news(f"{fighter.name}: {entry.name} for {left}."))
            elif entry.prompt or condition.slug.startswith(OWN_WORDS):
                told.append(news(f"{fighter.name}: still {entry.name.lower()}."))
        for slug, effect in fighter.rulebook.effects.items():
            if effect.ends_with_fight:
                fighter = fighter.rid_of(slug)
        fight = fight.with_fighter(fighter)
    return fight, told


def _new_round(fight: Fight, dice: Dice, first: str) -> Progress:
    first, faces = (first, []) if first else roll_initiative(dice)
    fresh = tuple(replace(fighter, spent=0, extra_spent=False) for fighter in fight.fighters)
    fight = replace(fight, fighters=fresh, round=fight.round + 1, first=first, turn=first)
    return fight, [_rolled(f"Round {fight.round}: {SIDE_NAMES[first]} first.", faces)]


def _count_down(fight: Fight) -> Progress:
    """Take a round off the conditions of the side whose turn is ending.

    Counting at the end of its own turn makes 3 rounds cost a side exactly 3 turns.
    """
    told = []
    for fighter in fight.side(fight.turn):
        for condition in fighter.conditions:
            if condition.rounds == 1:
                fighter = fighter.rid_of(condition.slug)
                told.append(news(f"{fighter.name}: “{fighter.entry_of(condition).name}” ends."))
        left = tuple(c._replace(rounds=max(c.rounds - 1, 0)) for c in fighter.conditions)
        fighter, ended = _age_modifiers(replace(fighter, conditions=left))
        told += [news(f"{fighter.name}: “{name}” ends.") for name in ended]
        fight = fight.with_fighter(fighter)
    return fight, told


def _age_modifiers(fighter: Fighter) -> tuple[Fighter, list[str]]:
    """Return the fighter a round later, and the names of its free-form modifiers that ran out.

    These have no timer among its conditions, which know only the rules' effects.
    """
    if fighter.kit is None:
        return fighter, []
    effects, left = fighter.kit.effects, list[Effect]()
    for effect in effects:
        passed = book.COMBAT.minutes_per_round if effect.is_custom else 0
        left += after_minutes((effect,), passed)
    ended = [effect.name for effect in effects if effect not in left]
    return replace(fighter, kit=replace(fighter.kit, effects=tuple(left))), ended


def _regenerate(fight: Fight) -> Progress:
    told = []
    for foe in fight.side(FOES):
        healed = foe.healed(foe.regenerates)
        if healed != foe:
            fight = fight.with_fighter(healed)
            text = f"{foe.name}'s wounds close" if foe.hp else f"{foe.name} gets up again"
            health = f"{healed.hp} of {counted(foe.max_hp, 'hit point')}"
            told.append(news(f"{text}: {health}.", f"{text}."))
    return fight, told


def _tell_surprise(ahead: str) -> str:
    if ahead == NEITHER:
        return "Neither side has the surprise."
    return f"Surprise: a free round for {SIDE_NAMES[ahead]}."


def _rolled(headline: str, faces: list[int]) -> Told:
    pairs = zip(faces[::2], faces[1::2], strict=True)
    working = ", then ".join(
        f"party {tell_face(ours)}, monsters {tell_face(theirs)}" for ours, theirs in pairs
    )
    line = Line(
        headline,
        working=working or "The referee's call.",
        faces=tuple(faces),
        sides=(DIE,) * len(faces),
    )
    return Told(line, line)
