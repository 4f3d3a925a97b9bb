"""What a fighter can do to a target, with every modifier that applies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .. import ammunition, book, sheet
from ..action import Term, Total
from ..attempts import ATTACKS, BANISH_DEFENSE, DEFENSE, Attempt, Situation, against, attempts
from ..kit import CONVENTIONAL, MELEE, Gear, Kit
from .state import Fight, Fighter

# Whom a move is aimed at.
NOBODY, ONE, KIND, AREA, ALLY = "nobody", "one", "kind", "area", "ally"
PASS, HOLY_WATER, PLAIN_ATTACK = "pass", "holy-water", "attack"


@dataclass(frozen=True)
class Move:
    attempt: Attempt
    aim: str = NOBODY
    cost: int = 1  # in the round's attacks; 0 comes on top of them
    own_bonus: Total | None = None  # without what a monster adds, where it adds anything

    @property
    def key(self) -> str:
        return self.attempt.key

    @property
    def damage(self) -> str:
        """Its dice, if it does any."""
        weapon, talent = self.attempt.weapon, self.attempt.talent
        if weapon:
            return weapon.damage
        return talent.dice if talent and talent.is_attack and not talent.inflicts else ""


def moves(
    fight: Fight, actor: Fighter, target: Fighter | None, *, modifier: int = 0, distance: int = 0
) -> list[Move]:
    situation = Situation(
        foe=target.monster if target else None,
        modifier=modifier,
        distance=distance,
        surprise=not fight.round and fight.turn == actor.side,
        single=True,
        hindrances=actor.hindrances,
    )
    if actor.kit:
        own = list(_of_character(actor.kit, actor.attacks, situation))
    elif actor.monster:
        own = list(_of_monster(actor, fight.has_controller, situation))
    else:
        own = [_plain_attack(actor, situation)]
    if target and target.will_rise:
        own.append(Move(Attempt(HOLY_WATER, "Holy water", "", None), ONE, cost=0))
    own.append(
        Move(Attempt(PASS, "Something else", "", None), NOBODY, max(actor.attacks - actor.spent, 1))
    )
    return [_aimed(move, actor, target) for move in own]


def why_not_now(fight: Fight, actor: Fighter, move: Move) -> str:
    """What keeps an actor from a move, short of the referee's override."""
    if actor.stopped_by:
        return f"{actor.name} can't act: {actor.stopped_by.lower()}."
    if actor.side != fight.turn:
        return f"It isn't {actor.name}'s turn."
    if actor.spent + move.cost > actor.attacks if move.cost else actor.extra_spent:
        return f"{actor.name} has no action left for that in this round."
    return ""


def why_not_at(actor: Fighter, target: Fighter | None, move: Move) -> str:
    if target is None or move.aim == NOBODY:
        return ""
    if target.is_gone:
        return f"{target.name} is no longer in the fight. Choose another target."
    if move.aim == ALLY:
        return ""
    if target.side == actor.side and not actor.is_turned:
        return f"{target.name} is on the same side."
    if not target.is_worth_hitting:
        return f"{target.name} is down already. Choose another target."
    return ""


def is_waited_for(fight: Fight, fighter: Fighter) -> bool:
    has_extra = not fighter.extra_spent and any(special.extra for special in fighter.specials)
    can_act = fighter.side == fight.turn and not fighter.stopped_by
    return can_act and (fighter.spent < fighter.attacks or has_extra)


def _of_character(kit: Kit, whole_action: int, situation: Situation) -> Iterator[Move]:
    for attempt in attempts(kit, situation):
        weapon, talent = attempt.weapon, attempt.talent
        if weapon and weapon.state in ammunition.STOPPED:
            remedy = f"{ammunition.STOPPED[weapon.state][1]}: {weapon.name}"
            yield Move(Attempt(attempt.key, remedy, "", None, weapon=weapon), NOBODY, whole_action)
        elif weapon:
            yield Move(attempt, ONE)
        elif talent and talent.rolled:  # a prayer takes longer than a fight
            aim = talent.aim or (ALLY if talent.heals else ONE if talent.versus else NOBODY)
            yield Move(attempt, aim, whole_action)


def _plain_attack(actor: Fighter, situation: Situation) -> Move:
    bab = Total((Term("BAB", actor.bab),)).plus(*_effects_on_bab(actor))
    weapon = Gear("Attack", "", MELEE, CONVENTIONAL, book.NAME_ONLY.damage)
    attempt = Attempt(PLAIN_ATTACK, weapon.name, ATTACKS, bab, DEFENSE, weapon=weapon)
    return Move(against(attempt, situation), ONE)


def _effects_on_bab(actor: Fighter) -> Iterator[Term]:
    """Yield the terms for a fighter that has no kit to hold its effects."""
    for entry in (condition.entry for condition in actor.conditions):
        if isinstance(entry, book.Effect):
            yield Term(entry.name, entry.modifiers.get("bab", 0))


def _of_monster(actor: Fighter, controller: bool, situation: Situation) -> Iterator[Move]:
    monster = actor.monster
    assert monster
    bab = Total((Term("BAB", monster.bab),))
    if not controller and not actor.has("controlled"):
        bab = bab.plus(Term("uncontrolled", sum(s.uncontrolled for s in actor.specials)))
    bab = bab.plus(*_effects_on_bab(actor))
    for way in ways_to_attack(monster):
        weapon = Gear(way.name, "", way.kind, way.type or actor.weapon_type, monster.damage)
        versus = "" if way.ignores_defense else DEFENSE
        attempt = Attempt(way.slug, way.name, ATTACKS, bab, versus, weapon=weapon)
        yield Move(against(attempt, situation), AREA if way.area else ONE)
    for special in actor.specials:
        if talent := special.attack:
            bonus = bab if special.bonus is None else Total((Term(special.name, special.bonus),))
            attempt = Attempt(special.slug, talent.name, "", bonus, talent.versus, talent=talent)
            yield Move(against(attempt, situation), ONE, 0 if special.extra else actor.attacks)


def ways_to_attack(monster: book.Monster) -> list[book.MonsterAttack]:
    words = monster.attack.split(" or ")
    return [way for way in book.MONSTER_ATTACKS.values() if way.word in words]


def _aimed(move: Move, actor: Fighter, target: Fighter | None) -> Move:
    """The attempts know monsters already. A character's Defense depends on the attack."""
    attempt, bonus = move.attempt, move.attempt.bonus
    if move.aim in (NOBODY, ALLY) or bonus is None or target is None:
        return move
    if target.monster:
        versus = attempt.talent.versus if attempt.talent else DEFENSE
        resisted = versus and Situation(foe=target.monster).resistance(versus) is not None
        is_hidden = resisted and not actor.monster
        return replace(move, own_bonus=Total(bonus.terms[:-1])) if is_hidden else move
    if attempt.versus == BANISH_DEFENSE:
        attempt = replace(attempt, blocked=f"{target.name} can't be banished.")
    elif attempt.versus == DEFENSE and target.kit is None:
        term = Term(f"{target.name}'s Def", target.defense)
        attempt = replace(attempt, bonus=Total((*bonus.terms, term)))
    elif attempt.versus == DEFENSE and target.kit:
        kind = attempt.weapon.kind if attempt.weapon else book.SPECIALS[attempt.key].kind
        type_ = attempt.weapon.type if attempt.weapon else CONVENTIONAL
        defense = sheet.defense(target.kit, type_, way=kind, evil=actor.is_evil).value
        term = Term(f"{target.name}'s {type_} Def", defense)
        attempt = replace(attempt, bonus=Total((*bonus.terms, term)))
    return replace(move, attempt=replace(attempt, versus=""))
