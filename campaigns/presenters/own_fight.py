"""A fight as a sheet shows it. For players, the monsters' numbers are dropped here."""

from dataclasses import dataclass, replace

from rules.engine.attempts import EXPERTISE, Situation
from rules.engine.combat.aiming import TOO_SLOW, Aim, possible_targets, target_of
from rules.engine.combat.moves import (
    ALLY,
    HOLY_WATER,
    NOBODY,
    PASS,
    Move,
    moves,
    why_not_at,
    why_not_now,
)
from rules.engine.combat.state import Fight, Fighter
from rules.engine.words import counted

from ..queries.playing import InFight
from .attempts import Action, Group, present_action, present_group
from .emblem import Emblem
from .fights import combatant_emblem, tell_health
from .sheet import Sheet

EXTRAS = {HOLY_WATER: "if you have some", PASS: "uses your turn"}
DEFENSE_IS_ADDED = "A foe's Defense is added"  # to the bonus that a player's button shows


@dataclass(frozen=True)
class Target:
    key: str
    name: str
    emblem: Emblem
    health: str
    conditions: list[str]
    is_picked: bool
    is_out: bool


@dataclass(frozen=True)
class Turn:
    fight_uid: str
    moment: str  # such as "Round 2"
    headline: str
    can_act: bool
    note: str
    targets: list[Target]
    others: list[Target]  # whom an area could catch too
    patients: list[Target]
    groups: list[Group]
    extras: list[Action]  # the moves that a sheet has only in a fight
    anyway: list[str]  # the keys of the moves that a referee is offered out of turn


@dataclass(frozen=True)
class Affliction:
    name: str
    time_left: str
    reminder: str


def present_conditions(fighter: Fighter) -> list[Affliction]:
    """Return a character's conditions, but not its effects, which the sheet has switches for."""
    return [
        Affliction(c.name, counted(c.rounds, "round") if c.rounds else "", c.entry.prompt)
        for c in fighter.conditions
        if not c.is_timer
    ]


def present_turn(
    place: InFight, sheet: Sheet, aim: Aim, situation: Situation, *, is_referee: bool
) -> Turn:
    fight, actor = place.loaded.state, place.fighter
    target = target_of(fight, actor, aim.target)
    options = {"modifier": situation.modifier, "distance": situation.distance}
    possible = {move.key: move for move in moves(fight, actor, target, **options)}
    waiting = [key for key, move in possible.items() if why_not_now(fight, actor, move)]
    can_act = PASS not in waiting

    def in_the_fight(action: Action) -> Action:
        move = possible.get(action.key)
        if move is None:
            return replace(action, blocked=TOO_SLOW)
        if not action.remedy:
            action = _present_move(sheet, actor, target, move, is_referee)
        return replace(action, must_wait=move.key in waiting)

    def regrouped(group: Group) -> Group:
        if group.heading == EXPERTISE:
            return replace(group, hint="These don't use your turn")
        shown = present_group(group.heading, [in_the_fight(action) for action in group.actions])
        return shown if is_referee else replace(shown, hint=DEFENSE_IS_ADDED)

    def show(fighter: Fighter, is_picked: bool) -> Target:
        return _present_target(place, fighter, is_picked, is_referee)

    targets = possible_targets(fight, actor, aim.target)
    others = [fighter for fighter in targets if fighter != target and fighter.is_worth_hitting]
    allies = [fighter for fighter in fight.side(actor.side) if not fighter.is_gone]
    patient = min(allies, key=lambda f: (f.key != aim.patient, f.hp - f.max_hp), default=None)
    wounded_allies = [ally for ally in allies if ally.hp < ally.max_hp or ally == patient]
    return Turn(
        fight_uid=place.loaded.fight.uid,
        moment=f"Round {fight.round}" if fight.round else "Surprise",
        headline=_headline(fight, actor, can_act),
        can_act=can_act and not fight.loser,
        note=_note(fight, actor, can_act, is_referee),
        targets=[show(fighter, fighter == target) for fighter in targets],
        others=[show(fighter, fighter.key in aim.caught) for fighter in others],
        patients=[show(fighter, fighter == patient) for fighter in wounded_allies],
        groups=[regrouped(group) for group in sheet.groups],
        extras=[
            replace(present_action(possible[key].attempt, sheet.build), brief=brief)
            for key, brief in EXTRAS.items()
            if key in possible and key not in waiting
        ],
        anyway=waiting if is_referee else [],
    )


def _present_move(
    sheet: Sheet, actor: Fighter, target: Fighter | None, move: Move, is_referee: bool
) -> Action:
    is_at_a_foe = move.aim not in (NOBODY, ALLY)
    attempt = move.attempt
    if is_at_a_foe and not attempt.blocked:
        blocked = why_not_at(actor, target, move) if target else "No target is left."
        attempt = replace(attempt, blocked=blocked)
    if is_at_a_foe and not is_referee:  # The chance would give away the target's Defense.
        attempt = replace(attempt, bonus=move.own_bonus or attempt.bonus)
        action = present_action(attempt, sheet.build)
        action = replace(action, odds="", chance="Before the target's Defense")
    else:
        action = present_action(attempt, sheet.build)
    return replace(action, aim=move.aim, can_prepare=False)


def _headline(fight: Fight, actor: Fighter, can_act: bool) -> str:
    if fight.loser:
        return "The party is beaten" if fight.loser == actor.side else "The fight is won"
    if actor.stopped_by:
        return actor.stopped_by
    if fight.turn != actor.side:
        return "Monsters' turn"
    return "Your turn" if can_act else "You have acted"


def _note(fight: Fight, actor: Fighter, can_act: bool, is_referee: bool) -> str:
    if fight.loser:
        return ""
    if can_act:
        left = actor.attacks - actor.spent
        return f"{left} of {actor.attacks} attacks left, a tap each." if actor.attacks > 1 else ""
    if is_referee:
        return "As a referee you can still roll, and it counts."
    if actor.stopped_by:
        return f"{actor.name} can't attack or use a power for now."
    return "Attacks and powers wait for your next turn."


def _present_target(place: InFight, fighter: Fighter, is_picked: bool, is_referee: bool) -> Target:
    emblem = combatant_emblem(place.loaded.rows[fighter.key])
    health = tell_health(fighter, is_open=is_referee or not fighter.monster)
    conditions = [fighter.entry_of(condition).name for condition in fighter.conditions]
    return Target(fighter.key, fighter.name, emblem, health, conditions, is_picked, fighter.is_out)
