"""Rolling an attempt, and explaining the result term by term."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from . import ammunition
from .action import Result, Term
from .attempts import Attempt
from .book import ACTION, Talent
from .dice import Dice, Expression, Rolled, Typed, parse, tell_face
from .kit import RANGED, Effect, Gear, Kit, after_attacking, switched_on
from .refusal import Refusal
from .words import MINUS

SUCCESS, CRITICAL, FAILURE = "success", "critical", "failure"


@dataclass(frozen=True)
class Line:
    """One roll, as it goes into a log."""

    headline: str
    total: int | None = None
    verdict: str = ""
    working: str = ""
    consequence: str = ""
    amount: int = 0  # of damage, healing or rounds
    faces: tuple[int, ...] = ()
    sides: tuple[int, ...] = ()  # of the die that showed each face, where that is known

    @property
    def typed(self) -> bool:
        return any(isinstance(face, Typed) for face in self.faces)


@dataclass(frozen=True)
class Consequence:
    """What follows from a roll, in the parts from which a line's sentence is made."""

    result: str = ""  # such as "5 damage"
    working: str = ""  # the dice that gave that result
    gun_news: str = ""  # under the ammunition rule

    def __str__(self) -> str:
        explained = f"{self.result}: {self.working}" if self.working else self.result
        return ". ".join(filter(None, (explained, self.gun_news)))


@dataclass(frozen=True)
class Outcome:
    lines: tuple[Line, ...]
    effects: tuple[Effect, ...]  # that the character is now under
    weapon_state: str = ammunition.READY
    consequences: tuple[Consequence, ...] = ()  # one for each line


def roll_expression(expression: Expression, dice: Dice) -> Line:
    rolled = expression.roll(dice)
    return with_dice(Line(str(expression), rolled.total, working=str(rolled)), rolled)


def resolve(kit: Kit, attempt: Attempt, d20: Dice, other_dice: Dice) -> Outcome:
    if attempt.blocked:
        raise Refusal(f"{attempt.name}: {attempt.blocked}")
    if attempt.weapon:
        return _attack(kit, attempt, attempt.weapon, d20, other_dice)
    whom = f" against the {attempt.aimed_at}" if attempt.aimed_at else ""
    line, _ = action_roll(attempt, d20, attempt.name, (f"succeeds{whom}", f"fails{whom}"))
    if attempt.bonus is None and not attempt.called:
        line = replace(line, headline=line.headline + whom)
    talent, effects, consequence = attempt.talent, kit.effects, Consequence()
    if talent and talent.is_attack:
        effects = after_attacking(effects)
    if talent and line.verdict != FAILURE:
        line, consequence = _talent_works(talent, line, kit.build.level, other_dice)
        stronger = Effect.of(talent.critical_switches_on, kit.rulebook)
        if stronger.key and (line.verdict == CRITICAL or stronger in effects):
            effects = switched_on(effects, stronger)
        elif talent.switches_on:
            effects = switched_on(effects, Effect.of(talent.switches_on, kit.rulebook))
    line = replace(line, consequence=str(consequence))
    return Outcome((line,), effects, consequences=(consequence,))


def action_roll(
    attempt: Attempt, d20: Dice, name: str, verbs: tuple[str, str] = ("succeeds", "fails")
) -> tuple[Line, Result | None]:
    if verdict := attempt.called:
        return Line(_headline(name, verbs, verdict), None, verdict, "The referee's call."), None
    if attempt.bonus is None:
        is_instant = attempt.talent and attempt.talent.instant
        working = "It needs no roll." if is_instant else "Time taken, so no roll."
        return Line(f"{name} works", verdict=SUCCESS, working=working), None
    result = Result(d20(ACTION.die), attempt.bonus.value)
    verdict = CRITICAL if result.critical else SUCCESS if result.success else FAILURE
    headline = _headline(name, verbs, verdict)
    working = f"d{ACTION.die} ({tell_face(result.face)}){added(attempt.bonus.terms)}"
    if attempt.versus:
        working += f", with no target's {attempt.versus} counted"
    line = Line(headline, result.total, verdict, working, faces=(result.face,), sides=(ACTION.die,))
    return line, result


def _headline(name: str, verbs: tuple[str, str], verdict: str) -> str:
    succeeds, fails = verbs
    if verdict == CRITICAL:
        return f"{name} {succeeds}: a critical"
    return f"{name} {fails if verdict == FAILURE else succeeds}"


def tell_amount(talent: Talent | None, amount: int) -> str:
    """Return what that amount of a talent does, or with no talent, of a weapon's damage."""
    if talent is None:
        return f"{amount} damage"
    if amount == 1 and talent.success_for_one:
        return talent.success_for_one
    return talent.success.replace("{amount}", str(amount))


def _talent_works(talent: Talent, line: Line, level: int, dice: Dice) -> tuple[Line, Consequence]:
    """Return what a successful talent does, rolling any dice that this needs.

    A critical that inflicts something worse has no use for the dice of a duration.
    """
    critical = talent.critical if line.verdict == CRITICAL else ""
    needs_dice = talent.does_damage or talent.heals or not talent.critical_inflicts
    if critical and not (talent.dice and needs_dice):
        return line, Consequence(critical)
    minutes = talent.minutes + talent.minutes_per_level * level
    talent = replace(talent, success=talent.success.replace("{minutes}", str(minutes)))
    if not talent.dice:
        return line, Consequence(talent.success)
    rolled = parse(talent.dice).roll(dice)
    amount = damage_dealt(rolled.total)
    working = str(rolled) if amount == rolled.total else f"{rolled}, at least {amount}"
    working = working if rolled.every_face else ""  # A plain number explains itself.
    result = " ".join(filter(None, (critical, tell_amount(talent, amount))))
    return with_dice(replace(line, amount=amount), rolled), Consequence(result, working)


def _attack(kit: Kit, attempt: Attempt, weapon: Gear, d20: Dice, other_dice: Dice) -> Outcome:
    lines: list[Line] = []
    consequences: list[Consequence] = []
    state = weapon.state
    whom = f" the {attempt.aimed_at}" if attempt.aimed_at else ""
    while len(lines) < attempt.repeats and state not in ammunition.STOPPED:
        restarting = state in ammunition.NEEDS_RESTART
        verbs = ("restarts", "doesn't restart") if restarting else (f"hits{whom}", f"misses{whom}")
        line, result = action_roll(attempt, d20, attempt.name, verbs)
        consequence = Consequence()
        if lines and result:  # The terms are the first attack's.
            die = f"d{ACTION.die} ({tell_face(result.face)})"
            line = replace(line, working=die + added([Term("the same", result.bonus)]))
        if line.verdict != FAILURE and weapon.damage and not restarting:
            line, consequence = _with_damage(line, attempt, parse(weapon.damage).roll(other_dice))
        if result and kit.rules.ammo and weapon.kind == RANGED:
            state = ammunition.after_shot(weapon.type, state, result)
            consequence = replace(consequence, gun_news=ammunition.NEWS.get(state, ""))
        lines.append(replace(line, consequence=str(consequence)))
        consequences.append(consequence)
    return Outcome(tuple(lines), after_attacking(kit.effects), state, tuple(consequences))


def damage_dealt(rolled: int, multiplier: int = 1) -> int:
    return max(rolled, ACTION.minimum_damage) * multiplier


def _with_damage(line: Line, attempt: Attempt, rolled: Rolled) -> tuple[Line, Consequence]:
    raw = rolled.total + sum(term.value for term in attempt.extra_damage)
    damage = damage_dealt(raw, attempt.multiplier)
    working = f"{rolled}{added(attempt.extra_damage)}"
    if raw < ACTION.minimum_damage:
        working += f", at least {ACTION.minimum_damage}"
    if attempt.multiplier != 1:
        working += f", × {attempt.multiplier} for surprise"
    line = with_dice(replace(line, amount=damage), rolled)
    return line, Consequence(tell_amount(None, damage), working)


def added(terms: Iterable[Term]) -> str:
    return "".join(f" {MINUS if t.value < 0 else '+'} {t.label} {abs(t.value)}" for t in terms)


def with_dice(line: Line, rolled: Rolled) -> Line:
    """Return the line with these dice after its own."""
    return replace(line, faces=line.faces + rolled.every_face, sides=line.sides + rolled.sides)
