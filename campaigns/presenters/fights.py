"""A fight as one viewer sees it. For players, the monsters' numbers are dropped here."""

from dataclasses import dataclass

from rules.engine import ammunition, book
from rules.engine.action import Total, odds
from rules.engine.combat.moves import (
    ALLY,
    AREA,
    HOLY_WATER,
    KIND,
    NOBODY,
    Move,
    is_waited_for,
    moves,
    why_not_at,
    why_not_now,
)
from rules.engine.combat.state import FOES, OTHER_SIDE, PARTY, SIDE_NAMES, Fight, Fighter
from rules.engine.words import counted, listed, percent, signed, true_minus

from ..access import Viewer
from ..queries.fights import Loaded

MOST_NAMED = 6  # of those who are waited for


@dataclass(frozen=True)
class Token:
    key: str
    name: str
    health: str
    bar: tuple[int, int] | None
    conditions: list[str]
    reminders: list[str]
    stats: str
    is_out: bool
    is_gone: bool
    is_waited_for: bool
    character_uid: str


@dataclass(frozen=True)
class Option:
    key: str
    name: str
    aim: str
    bonus: Total | None
    chance: str
    detail: str
    blocked: str
    too_soon: str  # out of turn or out of actions, which a referee may override


@dataclass(frozen=True)
class Turn:
    """What the viewer can do now."""

    actors: list[Token]
    actor: Token
    targets: list[Token]
    allies: list[Token]
    target: Token | None
    options: list[Option]
    attacks_left: str


@dataclass(frozen=True)
class FightView:
    headline: str
    waiting: str
    next_step: str
    ends_round: bool
    is_decided: bool
    party: list[Token]
    foes: list[Token]
    turn: Turn | None


def present_fight(loaded: Loaded, viewer: Viewer, actor: str = "", target: str = "") -> FightView:
    fight = loaded.state
    tokens = {f.key: _token(loaded, f, viewer.is_referee) for f in fight.fighters}
    waiting = [token.name for token in tokens.values() if token.is_waited_for]
    if len(waiting) > MOST_NAMED:
        waiting[MOST_NAMED - 1 :] = [f"{len(waiting) - MOST_NAMED + 1} more"]
    whose = {PARTY: "The party's turn", FOES: "The monsters' turn", "": ""}
    headline = f"Round {fight.round}" if fight.round else "Surprise"
    headline += f": {whose[fight.turn].lower()}."
    if fight.beaten:
        headline = f"{SIDE_NAMES[fight.beaten].capitalize()} can fight no more."
    can_act = loaded.fight.is_live and viewer.campaign.is_active
    return FightView(
        headline,
        f"Waiting for {listed(waiting)}." if waiting and not fight.beaten else "",
        f"Round {fight.round + 1}"
        if fight.is_last_turn_of_round
        else whose[OTHER_SIDE[fight.turn]],
        fight.is_last_turn_of_round,
        bool(fight.beaten),
        [tokens[fighter.key] for fighter in fight.side(PARTY)],
        [tokens[fighter.key] for fighter in fight.side(FOES)],
        _turn(loaded, viewer, tokens, actor, target) if can_act else None,
    )


def _token(loaded: Loaded, fighter: Fighter, is_referee: bool) -> Token:
    character, monster = loaded.rows[fighter.key].character, fighter.monster
    is_open = is_referee or not monster
    timed = {condition.slug for condition in fighter.conditions}
    effects = [e for e in fighter.kit.effects if e.on] if fighter.kit else []
    conditions = [
        c.entry.name + f", {counted(c.rounds, 'round')}" * bool(c.rounds and is_open)
        for c in fighter.conditions
    ]
    reminders = [condition.entry.prompt for condition in fighter.conditions]
    reminders += [book.EFFECTS[effect.key].prompt for effect in effects if not effect.is_custom]
    if is_referee and monster and not fighter.is_gone:
        reminders += [special.summary for special in fighter.specials if not special.when]
    return Token(
        fighter.key,
        fighter.name,
        _health(fighter, is_open),
        (fighter.hp, fighter.max_hp) if is_open and not fighter.is_gone else None,
        conditions + [effect.name for effect in effects if effect.key not in timed],
        list(filter(None, reminders)),
        tell_stats(monster) if monster and is_referee else "",
        fighter.is_out,
        fighter.is_gone,
        loaded.fight.is_live and is_waited_for(loaded.state, fighter),
        character.uid if character else "",
    )


def _health(fighter: Fighter, is_open: bool) -> str:
    if fighter.is_gone or not fighter.hp:
        return "out" if fighter.is_gone else "down"
    if is_open:
        return f"{fighter.hp} / {fighter.max_hp} hp"
    if fighter.hp == fighter.max_hp:
        return "unhurt"
    return "wounded" if 2 * fighter.hp > fighter.max_hp else "badly wounded"


def tell_stats(monster: book.Monster) -> str:
    defenses = {
        "Def": monster.defense,
        "Banish Def": monster.banish_defense,
        "Mental Def": monster.mental_defense,
        "BAB": monster.bab,
    }
    parts = [f"{name} {signed(value)}" for name, value in defenses.items() if value is not None]
    times = f" × {monster.attacks}" * (monster.attacks > 1)
    parts += [f"{true_minus(monster.damage)} {monster.attack}{times}", f"Move {tell_move(monster)}"]
    return " · ".join(parts)


def tell_move(monster: book.Monster) -> str:
    return f"{monster.move}, {monster.flying} flying" if monster.flying else str(monster.move)


def _turn(
    loaded: Loaded, viewer: Viewer, tokens: dict[str, Token], actor_key: str, target_key: str
) -> Turn | None:
    fight = loaded.state
    present = [fighter for fighter in fight.fighters if not fighter.is_gone]
    own = [f for f in present if viewer.acts_for(loaded.player_of(f.key))]
    if not own:
        return None
    actor = min(
        own,
        key=lambda f: (
            f.key != actor_key,
            not tokens[f.key].is_waited_for,
            f.side != fight.turn,
            not f.spent,  # finish one character's attacks before the next's
            bool(f.stopped_by),
        ),
    )
    # A target that has fallen since it was picked stays picked, so that no blow goes astray.
    enemies = [
        f for f in fight.side(OTHER_SIDE[actor.side]) if f.is_worth_hitting or f.key == target_key
    ]
    allies = [f for f in present if f.side == actor.side]
    if actor.is_turned:
        enemies += [f for f in allies if f != actor and f.hp]
    target = min(enemies, key=lambda f: (f.key != target_key, f.is_out), default=None)
    left = actor.attacks - actor.spent
    return Turn(
        [tokens[f.key] for f in own if not f.is_out or f == actor],
        tokens[actor.key],
        [tokens[f.key] for f in enemies],
        [tokens[f.key] for f in sorted(allies, key=lambda f: f.hp - f.max_hp)],
        tokens[target.key] if target else None,
        [_option(fight, actor, target, m, viewer.is_referee) for m in moves(fight, actor, target)],
        f"{left} of {actor.attacks} attacks left" if actor.attacks > 1 and left > 0 else "",
    )


def _option(
    fight: Fight, actor: Fighter, target: Fighter | None, move: Move, is_referee: bool
) -> Option:
    attempt, bonus, chance = move.attempt, move.attempt.bonus, ""
    if bonus and not is_referee and move.aim not in (NOBODY, ALLY):
        bonus = move.own_bonus or bonus
    elif bonus:
        chance = f"{percent(odds(bonus.value).success)}%"
        if attempt.talent and attempt.talent.critical:
            chance += f", {percent(odds(bonus.value).critical)}% critical"
    blocked = ""
    if move.aim not in (NOBODY, ALLY):
        blocked = why_not_at(actor, target, move) if target else "There is no target."
    return Option(
        move.key,
        attempt.name,
        move.aim,
        bonus,
        chance,
        _detail(move),
        attempt.blocked or blocked,
        why_not_now(fight, actor, move),
    )


def _detail(move: Move) -> str:
    weapon, talent = move.attempt.weapon, move.attempt.talent
    if talent:
        return talent.effect + " It takes in all of the target's kind." * (move.aim == KIND)
    if move.key == HOLY_WATER:
        return "If the referee agrees that you have some. It costs no action."
    if not weapon or not move.attempt.bonus:
        return ""
    if weapon.state in ammunition.NEEDS_RESTART:
        return "Malfunctioning: the next success restarts it, and does no damage."
    text = f"{true_minus(weapon.damage)} damage" if weapon.damage else "No damage"
    text += f", × {move.attempt.multiplier} for surprise" * (move.attempt.multiplier != 1)
    return text + ". One roll, against everyone it catches." * (move.aim == AREA)
