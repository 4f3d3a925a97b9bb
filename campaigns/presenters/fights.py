"""A fight as one viewer sees it. For players, the monsters' numbers are dropped here."""

from dataclasses import dataclass

from rules.engine import ammunition, book
from rules.engine.action import Total, odds
from rules.engine.attempts import DEFENSE_FIELDS
from rules.engine.combat.aiming import possible_targets, target_of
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
from rules.engine.combat.state import FOES, PARTY, SIDE_NAMES, Condition, Fight, Fighter
from rules.engine.words import counted, listed, percent, signed, true_minus

from ..access import Viewer
from ..models import Campaign, Combatant
from ..queries.aboard import Venue
from ..queries.fights import Loaded, own_monsters
from .emblem import Emblem, emblem_of, monster_emblem
from .inventory import icon_of
from .names import first_few

MOST_NAMED = 6  # of those who are waited for
TURNS = {PARTY: "the party's turn", FOES: "the monsters' turn", "": ""}
DEFEATS = {PARTY: "The party can fight no more", FOES: "The monsters can fight no more"}


@dataclass(frozen=True)
class Token:
    key: str
    name: str
    side: str
    health: str
    bar: tuple[int, int] | None
    conditions: list[str]
    reminders: list[str]
    stats: str
    is_out: bool
    is_gone: bool
    is_waited_for: bool
    character_uid: str
    emblem: Emblem
    portrait_tag: str

    @property
    def uid(self) -> str:
        """Return the character's uid, under the name that `components/face.html` looks for."""
        return self.character_uid


@dataclass(frozen=True)
class Option:
    key: str
    name: str
    icon: str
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
    rising: str  # for the referee, when every monster is down but one will get up
    aboard: str
    ends_round: bool
    is_decided: bool
    both_sides_stand: bool
    party: list[Token]
    foes: list[Token]
    turn: Turn | None


@dataclass(frozen=True)
class Picks:
    """The keys of the fighters that are ticked on the viewer's page."""

    actor: str = ""
    target: str = ""
    picked_for: str = ""  # who was acting when that target was picked


def present_fight(loaded: Loaded, viewer: Viewer, picks: Picks) -> FightView:
    fight = loaded.state
    tokens = {f.key: _token(loaded, f, viewer.is_referee) for f in fight.fighters}
    waiting = first_few([t.name for t in tokens.values() if t.is_waited_for], MOST_NAMED)
    moment = f"Round {fight.round}" if fight.round else "Surprise"
    can_act = loaded.fight.is_live and viewer.campaign.is_active
    return FightView(
        headline=DEFEATS[fight.loser] if fight.loser else f"{moment}: {TURNS[fight.turn]}",
        waiting=f"Waiting for {listed(waiting)}." if waiting and not fight.loser else "",
        rising=_tell_rising(fight) if viewer.is_referee else "",
        aboard=tell_venue(loaded.venue),
        ends_round=fight.is_last_turn_of_round,
        is_decided=bool(fight.loser),
        both_sides_stand=not fight.beaten,
        party=[tokens[fighter.key] for fighter in fight.side(PARTY)],
        foes=[tokens[fighter.key] for fighter in fight.side(FOES)],
        turn=_turn(loaded, viewer, tokens, picks) if can_act else None,
    )


def _tell_rising(fight: Fight) -> str:
    rising = [foe.name for foe in fight.side(FOES) if foe.will_rise]
    if not rising or fight.beaten != FOES:
        return ""
    return f"It isn't won yet: without holy water, {listed(rising)} will rise again."


def tell_venue(venue: Venue | None) -> str:
    if venue is None:
        return ""
    effects = [
        f"{term.label}: {signed(term.value)} on every action roll for {SIDE_NAMES[venue.crew]}."
        for term in venue.hindrances
    ]
    return " ".join([f"Aboard {venue.name}.", *effects])


def _token(loaded: Loaded, fighter: Fighter, is_referee: bool) -> Token:
    character, monster = loaded.rows[fighter.key].character, fighter.monster
    is_open = is_referee or not monster
    timed = {condition.slug for condition in fighter.conditions}
    effects = [e for e in fighter.kit.effects if e.on] if fighter.kit else []
    conditions = [tell_condition(c, fighter, is_open=is_open) for c in fighter.conditions]
    reminders = [fighter.entry_of(condition).prompt for condition in fighter.conditions]
    reminders += [effect.entry.prompt for effect in effects if effect.entry]
    if is_referee and monster and not fighter.is_gone:
        reminders += [special.summary for special in fighter.specials if not special.when]
    return Token(
        fighter.key,
        fighter.name,
        fighter.side,
        tell_health(fighter, is_open),
        (fighter.hp, fighter.max_hp) if is_open and not fighter.is_gone else None,
        conditions + [effect.name for effect in effects if effect.key not in timed],
        list(filter(None, reminders)),
        tell_stats(monster) if monster and is_referee else "",
        fighter.is_out,
        fighter.is_gone,
        loaded.fight.is_live and is_waited_for(loaded.state, fighter),
        character.uid if character else "",
        combatant_emblem(loaded.rows[fighter.key]),
        character.portrait_tag if character else "",
    )


def tell_condition(condition: Condition, fighter: Fighter, *, is_open: bool = True) -> str:
    """Return a condition's name, with its rounds left if the fighter's numbers are open."""
    rounds = f", {counted(condition.rounds, 'round')}" if condition.rounds and is_open else ""
    return fighter.entry_of(condition).name + rounds


def combatant_emblem(row: Combatant) -> Emblem:
    if row.character:
        return emblem_of(row.character)
    assert row.monster, "a combatant is a character or a monster"
    return monster_emblem(row.monster)


def tell_health(fighter: Fighter, is_open: bool) -> str:
    if fighter.is_gone or not fighter.hp:
        return "out" if fighter.is_gone else "down"
    if is_open:
        return f"{fighter.hp} / {fighter.max_hp} hp"
    if fighter.hp == fighter.max_hp:
        return "unhurt"
    return "wounded" if 2 * fighter.hp > fighter.max_hp else "badly wounded"


def addable_monsters(campaign: Campaign) -> list[book.Monster]:
    """Return the campaign's own monsters and then the book's, each in order of name."""
    from_the_book = campaign.rulebook.bestiary
    return [*(own.monster for own in own_monsters(campaign)), *from_the_book]


def tell_stats(monster: book.Monster) -> str:
    numbers = {name: getattr(monster, field) for name, field in DEFENSE_FIELDS.items()}
    numbers["BAB"] = monster.bab
    parts = [f"{name} {signed(value)}" for name, value in numbers.items() if value is not None]
    times = f" × {monster.attacks}" if monster.attacks > 1 else ""
    parts += [f"{true_minus(monster.damage)} {monster.attack}{times}", f"Move {tell_move(monster)}"]
    return " · ".join(parts)


def tell_move(monster: book.Monster) -> str:
    return f"{monster.move}, {monster.flying} flying" if monster.flying else str(monster.move)


def _turn(loaded: Loaded, viewer: Viewer, tokens: dict[str, Token], picks: Picks) -> Turn | None:
    fight = loaded.state
    present = [fighter for fighter in fight.fighters if not fighter.is_gone]
    own = [f for f in present if viewer.acts_for(loaded.player_of(f.key))]
    if not own:
        return None
    actor = min(
        own,
        key=lambda f: (
            f.key != picks.actor,
            not tokens[f.key].is_waited_for,
            f.side != fight.turn,
            not f.spent,  # Finish one character's attacks before the next's.
            bool(f.stopped_by),
        ),
    )
    allies = [f for f in present if f.side == actor.side]
    picked = fight.find(picks.target)
    if picked and picked.side == actor.side and actor.key != picks.picked_for:
        picked = None  # An ally is a target only for the actor for whom it was picked.
    if actor.monster and (picked is None or actor.key != picks.picked_for):
        picked = fight.find(actor.target)
    key = picked.key if picked else ""
    targets, target = possible_targets(fight, actor, key), target_of(fight, actor, key)
    left = actor.attacks - actor.spent
    return Turn(
        [tokens[f.key] for f in own if not f.is_out or f == actor],
        tokens[actor.key],
        [tokens[f.key] for f in targets],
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
        blocked = why_not_at(actor, target, move) if target else "No target is picked."
    return Option(
        move.key,
        attempt.name,
        _icon(move),
        move.aim,
        bonus,
        chance,
        _detail(move, target),
        attempt.blocked or blocked,
        why_not_now(fight, actor, move),
    )


def _icon(move: Move) -> str:
    """Return the picture of the rules' weapon or power, if the move uses one."""
    weapon = move.attempt.weapon
    if talent := move.attempt.talent:
        return talent.icon
    return icon_of(weapon) if weapon and weapon.slug else ""


def _detail(move: Move, target: Fighter | None) -> str:
    weapon, talent = move.attempt.weapon, move.attempt.talent
    if talent:
        effect = (talent.summary or talent.effect).removesuffix(".")
        kind = target.monster if target and move.aim == KIND else None
        return f"Every {kind.name} · {effect}" if kind else effect
    if move.key == HOLY_WATER:
        return "If the referee agrees that you have some. It costs no action."
    if not weapon or not move.attempt.bonus:
        return ""
    if weapon.state in ammunition.NEEDS_RESTART:
        return "Malfunctioning: the next success restarts it, and does no damage"
    text = f"{true_minus(weapon.damage)} damage" if weapon.damage else "No damage"
    if move.attempt.multiplier != 1:
        text += f", × {move.attempt.multiplier} for surprise"
    if move.aim == AREA:
        text += ". One roll, against everyone it catches"
    return text
