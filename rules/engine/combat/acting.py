"""One fighter's action, and what it does to its targets."""

from dataclasses import dataclass, replace

from .. import ammunition, book
from ..build import Build
from ..dice import Dice, SameDice, parse, tell_face
from ..durations import minutes_of
from ..kit import Kit, after_attacking
from ..refusal import Refusal
from ..resolve import CRITICAL, FAILURE, Consequence, Line, added, resolve, tell_amount
from .moves import (
    ALLY,
    AREA,
    HOLY_WATER,
    KIND,
    NOBODY,
    ONE,
    PASS,
    Move,
    moves,
    why_not_at,
    why_not_now,
)
from .state import Condition, Fight, Fighter, Progress, Told, in_rounds, news, prompts


@dataclass(frozen=True)
class Order:
    actor: str
    move: str
    targets: tuple[str, ...] = ()
    modifier: int = 0
    distance: int = 0
    # The referee's overrides.
    anyway: bool = False  # out of turn, or beyond its actions
    verdict: str = ""
    amount: int | None = None  # of damage, healing or duration


def act(fight: Fight, order: Order, d20: Dice, other_dice: Dice) -> Progress:
    """Carry out one order. Several targets share one roll, to which each adds its own Defense."""
    actor, *targets = (_present(fight, key) for key in (order.actor, *order.targets))
    aimed = [(target, _move(fight, actor, target, order)) for target in targets]
    move = aimed[0][1] if aimed else _move(fight, actor, None, order)
    if not order.anyway and (reason := why_not_now(fight, actor, move)):
        raise Refusal(reason)
    if move.aim != NOBODY and (not targets or (len(targets) > 1 and move.aim != AREA)):
        raise Refusal(f"{move.attempt.name} needs {'a' if move.aim == AREA else 'one'} target.")
    actor = replace(
        actor, spent=actor.spent + move.cost, extra_spent=actor.extra_spent or not move.cost
    )
    if actor.monster and move.aim == ONE:
        actor = replace(actor, target=targets[0].key)
    fight = fight.with_fighter(actor)
    if move.attempt.bonus is None and not move.attempt.talent:
        return _without_a_roll(fight, actor, targets, move)
    dice, told = (SameDice(d20), SameDice(other_dice)), list[Told]()
    for target, at_target in [(actor, move)] if move.aim == NOBODY else aimed:
        fight, more = _roll(fight, order, target.key, at_target, dice)
        told += more
    return fight, told


def _present(fight: Fight, key: str) -> Fighter:
    if (fighter := fight.find(key)) is None:
        raise Refusal("Someone in that action is no longer in the fight.")
    return fighter


def _move(fight: Fight, actor: Fighter, target: Fighter | None, order: Order) -> Move:
    for move in moves(fight, actor, target, modifier=order.modifier, distance=order.distance):
        if move.key == order.move:
            excused = order.anyway and not (target and target.is_gone)
            if not excused and (reason := why_not_at(actor, target, move)):
                raise Refusal(reason)
            return move
    raise Refusal(f"{actor.name} can't do that any more.")


def _without_a_roll(fight: Fight, actor: Fighter, targets: list[Fighter], move: Move) -> Progress:
    if move.key == PASS:
        done = replace(actor, extra_spent=True)
        return fight.with_fighter(done), [news(f"{actor.name} does something else.")]
    if move.key == HOLY_WATER:
        text = f"{actor.name} finishes {targets[0].name} for good, with holy water."
        return fight.with_fighter(targets[0].under(Condition("destroyed"))), [news(text)]
    weapon = move.attempt.weapon
    assert weapon
    mended = _with_weapon(actor, weapon.key, ammunition.STOPPED[weapon.state][2])
    return fight.with_fighter(mended), [news(f"{actor.name}. {move.attempt.name}.")]


def _with_weapon(actor: Fighter, key: str, state: str) -> Fighter:
    assert actor.kit
    gear = tuple(replace(g, state=state) if g.key == key else g for g in actor.kit.gear)
    return replace(actor, kit=replace(actor.kit, gear=gear))


def _roll(
    fight: Fight,
    order: Order,
    target_key: str,
    move: Move,
    dice: tuple[SameDice, SameDice],
) -> Progress:
    actor, target = _present(fight, order.actor), _present(fight, target_key)
    attempt = replace(move.attempt, called=order.verdict)
    outcome = resolve(actor.kit or Kit(Build()), attempt, *(each.rewind() for each in dice))
    line, consequence, talent = outcome.lines[0], outcome.consequences[0], attempt.talent
    if order.amount is not None and line.amount:
        result = tell_amount(talent, order.amount)
        consequence = replace(consequence, result=result, working="set by hand")
        line = replace(line, amount=order.amount, consequence=str(consequence))
    if actor.kit:
        effects = after_attacking(outcome.effects) if move.damage else outcome.effects
        actor = replace(actor, kit=replace(actor.kit, effects=effects))
        if attempt.weapon and outcome.weapon_state != attempt.weapon.state:
            actor = _with_weapon(actor, attempt.weapon.key, outcome.weapon_state)
    if talent and actor.kit and line.verdict != FAILURE and (rounds := _rounds_of(talent, actor)):
        for effect in actor.kit.effects:
            if effect.key in (talent.switches_on, talent.critical_switches_on):
                actor = actor.under(Condition(effect.key, rounds))
    fight = fight.with_fighter(actor)
    whom = "" if move.aim == NOBODY else f" → {target.name}"
    if move.aim == KIND and target.monster:
        whom = f" → every {target.monster.name}"
    line = replace(line, headline=f"{actor.name}{whom}: {line.headline}")
    lines = [Told(line, _public(line, consequence, actor, move))]
    if line.verdict == FAILURE or move.aim == NOBODY:
        return fight, lines
    fight, more = _land(fight, actor, _present(fight, target_key), move, line, dice[1])
    return fight, lines + more


def _public(line: Line, consequence: Consequence, actor: Fighter, move: Move) -> Line:
    """Return the line as players read it, without the monsters' dice and numbers."""
    if actor.monster:
        return Line(line.headline, None, line.verdict, consequence=consequence.result)
    if move.own_bonus and line.total is not None:
        face = line.faces[0]
        working = f"d{book.ACTION.die} ({tell_face(face)}){added(move.own_bonus.terms)}"
        working += f" = {face + move.own_bonus.value}, before the target's Defense"
        return replace(line, total=None, working=working)
    return line


def _rounds_of(talent: book.Talent, user: Fighter) -> int:
    return in_rounds(minutes_of(talent, user.kit.build.level if user.kit else 0))


def _land(
    fight: Fight, actor: Fighter, target: Fighter, move: Move, line: Line, dice: SameDice
) -> Progress:
    """Apply a successful move to its target. `dice` show the same faces for every target."""
    talent = move.attempt.talent
    if move.aim == ALLY:
        return fight.with_fighter(target.healed(line.amount)), []
    condition = _inflicted(talent, actor, line, dice) if talent else None
    kin = [f for f in fight.fighters if f.monster and f.monster == target.monster and not f.is_gone]
    told = list[Told]()
    for victim in kin if move.aim == KIND and kin else [target]:
        if move.damage or not talent:
            was_standing = bool(victim.hp)
            victim, more = wound(victim, line.amount, dice.dice)
            told += more
            if not victim.monster and was_standing and not victim.hp:
                told += prompts(actor, "fells", dice.dice)
        if condition:
            spared = condition.slug == "destroyed" and victim.has_host
            victim = victim.under(Condition("freed") if spared else condition)
        fight = fight.with_fighter(victim)
    return fight, told


def _inflicted(talent: book.Talent, actor: Fighter, line: Line, dice: Dice) -> Condition | None:
    """Return the condition that a success leaves on its victims, with the rounds that it lasts."""
    stronger = talent.critical_inflicts if line.verdict == CRITICAL else ""
    slug = stronger or talent.inflicts
    if not slug:
        return None
    if talent.inflicts_for and not stronger:
        return Condition(slug, max(parse(talent.inflicts_for).total(dice), 1))
    if slug in book.CONDITIONS and book.CONDITIONS[slug].rounds:
        return Condition(slug, book.CONDITIONS[slug].rounds)
    if talent.dice and not stronger:
        lasts = in_rounds(line.amount) if talent.dice_are_minutes else line.amount
        return Condition(slug, max(lasts, 1))
    return Condition(slug, 0 if stronger else _rounds_of(talent, actor))


def wound(target: Fighter, damage: int, dice: Dice) -> tuple[Fighter, list[Told]]:
    hurt = target.healed(-damage)
    if hurt.hp or not target.hp:
        return hurt, []
    if target.has_host:
        text = f"{target.name} is knocked out, and the host is freed unharmed."
        return hurt.under(Condition("freed")), [news(text)]
    told = [news(f"{target.name} is down."), *prompts(target, "falls", dice)]
    if hurt.will_rise:
        told.append(news(f"{target.name} will rise unless holy water finishes it.", ""))
    return hurt, told
