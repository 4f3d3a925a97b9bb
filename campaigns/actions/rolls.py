from collections.abc import Sequence
from dataclasses import replace

from rules.engine.attempts import Situation, attempts, naming_target
from rules.engine.combat.aiming import Aim, is_expertise, order_for
from rules.engine.dice import Dice, Expression, TableDice
from rules.engine.refusal import Refusal
from rules.engine.resolve import Line, resolve, roll_expression
from rules.engine.tools import Tool
from rules.engine.words import counted, listed

from ..models import Campaign, Character, Person, Roll, Session, Step
from ..models.counters import Counter
from ..queries.aboard import with_hindrances
from ..queries.playing import InFight, in_fight
from . import fights
from .clock import after_attempt
from .dice import fair_dice
from .effects import change_effects
from .inventory import set_weapon_state
from .one_use import repeat_gives_first_result
from .roll_log import log_roll as log_roll  # Scripts find it here.
from .writing import Writer, on_character, on_holder


@repeat_gives_first_result
def roll_attempt(
    person: Person,
    character: Character,
    attempt: str,
    situation: Situation,
    *,
    d20s: Sequence[int] = (),
    other_faces: Sequence[int] = (),
    secret: bool = False,
    key: str = "",
    dice: Dice = fair_dice,
) -> Roll:
    """Return a roll that takes no part in any fight.

    Typed faces are used first, and the server rolls whatever else is needed.
    """
    with on_character(person, character, referee=secret) as (writer, rights):
        return _roll(writer, rights.character, attempt, situation, d20s, other_faces, secret, dice)


@repeat_gives_first_result
def roll_from_sheet(
    person: Person,
    character: Character,
    attempt: str,
    situation: Situation,
    aim: Aim,
    *,
    fight_shown: str | None = None,
    d20s: Sequence[int] = (),
    other_faces: Sequence[int] = (),
    secret: bool = False,
    key: str = "",
    dice: Dice = fair_dice,
) -> Roll | Step:
    """Return what a tap on a sheet came to: a step of the character's fight, or else a roll.

    `fight_shown` is the uid of the fight that the sheet showed, or empty if it showed none. A sheet
    that was out of date is refused, so that an attack never counts, or fails to, by surprise.
    With None, nothing is checked.
    """
    with on_character(person, character, referee=secret) as (writer, rights):
        character = rights.character
        place = (
            None
            if is_expertise(attempt, character.rulebook)
            else _fight_as_shown(character, fight_shown)
        )
        if place is None:
            return _roll(writer, character, attempt, situation, d20s, other_faces, secret, dice)
        if secret:
            raise Refusal("A move in a fight is made in the open. Untick “In secret”.", "secret")
        aim = replace(aim, anyway=aim.anyway and rights.is_referee)
        order = order_for(place.loaded.state, place.fighter, attempt, aim, situation)
        step = fights.act(
            person, place.loaded.fight, order, d20s=d20s, other_faces=other_faces, dice=dice
        )
        assert step, "this action has already claimed the one-use key"
        return step


def _fight_as_shown(character: Character, fight_shown: str | None) -> InFight | None:
    place = in_fight(character)
    if place and fight_shown not in (None, place.loaded.fight.uid):
        raise Refusal("A fight has begun, so nothing was rolled. Check the target and roll again.")
    if place is None and fight_shown:
        raise Refusal(f"{character.name} is no longer in a fight, so nothing was rolled.")
    return place


def _roll(
    writer: Writer,
    character: Character,
    attempt: str,
    situation: Situation,
    d20s: Sequence[int],
    other_faces: Sequence[int],
    secret: bool,
    dice: Dice,
) -> Roll:
    kit, situation = character.kit, with_hindrances(situation, character)
    situation = situation.under(kit.rulebook)
    possible = attempts(kit, situation) if character.character_class else []
    chosen = next((option for option in possible if option.key == attempt), None)
    if chosen is None:
        raise Refusal(f"{character.name} can't do that any more. Look at the sheet again.")
    needed = chosen.repeats if chosen.bonus else 0
    if len(d20s) > needed:
        raise Refusal(f"{chosen.name} takes {counted(needed, 'action roll')}.", "d20s")
    typed = TableDice(d20s, dice, "d20s"), TableDice(other_faces, dice, "other_faces")
    outcome = resolve(kit, naming_target(chosen, situation), *typed)
    *lines, last = outcome.lines
    gun = chosen.weapon if chosen.weapon and outcome.weapon_state != chosen.weapon.state else None
    if not secret:  # a switch or a jam on the sheet would give the result away
        effects = after_attempt(writer, character, chosen, situation, outcome.effects)
        change_effects(writer, character, effects)
        if gun:
            set_weapon_state(character.items.get(uid=gun.key), outcome.weapon_state)
            writer.announce([Counter.SHEET])
    elif gun or outcome.effects != kit.effects:
        last = replace(last, headline=f"{last.headline} (the sheet is left as it was)")
    if unused := [str(face) for source in typed for face in source.unused]:
        last = replace(last, working=f"{last.working}. Typed but not needed: {listed(unused)}")
    healing = last.amount if chosen.talent and chosen.talent.heals else 0
    return log_roll(writer, character, [*lines, last], secret, healing=healing)


@repeat_gives_first_result
def roll_dice(
    person: Person,
    place: Character | Campaign,
    expression: Expression,
    *,
    label: str = "",
    faces: Sequence[int] = (),
    secret: bool = False,
    session: Session | None = None,
    key: str = "",
    dice: Dice = fair_dice,
) -> Roll:
    """Return a roll of plain dice, made on a sheet or at a campaign's table."""
    with on_holder(person, place, referee=secret) as writer:
        line = roll_expression(expression, TableDice(faces, dice, "faces"))
        if faces and len(faces) != len(line.faces):
            message = (
                f"{expression} has {counted(len(line.faces), 'die', 'dice')}, not {len(faces)}."
            )
            raise Refusal(message, "faces")
        character = place if isinstance(place, Character) else None
        headline = label or expression.label or line.headline
        return log_roll(writer.at(session), character, [replace(line, headline=headline)], secret)


@repeat_gives_first_result
def use_tool(
    person: Person,
    campaign: Campaign,
    tool: Tool,
    *,
    faces: Sequence[int] = (),
    secret: bool = False,
    session: Session | None = None,
    key: str = "",
    dice: Dice = fair_dice,
) -> Roll:
    with on_holder(person, campaign, referee=secret) as writer:
        return log_roll(writer.at(session), None, roll_tool(tool, faces, dice), secret)


def roll_tool(tool: Tool, faces: Sequence[int] = (), dice: Dice = fair_dice) -> list[Line]:
    """Roll a tool and return its lines, without storing anything."""
    lines = tool.roll(typed := TableDice(faces, dice, "faces"))
    if typed.unused:
        needed = counted(len(faces) - len(typed.unused), "die", "dice")
        raise Refusal(f"This takes {needed}, not {len(faces)}.", "faces")
    return lines


def already_rolled(person: Person, key: str) -> Roll | None:
    """Return the roll that this person made under this key, if there is one. For scripts."""
    return person.rolls.filter(key=key).first() if key else None
