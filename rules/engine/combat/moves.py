"""What a fighter can do to a target, with every modifier that applies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .. import ammunition, book, sheet
from ..action import Term, Total
from ..attempts import ATTACKS, BANISH_DEFENSE, DEFENSE, Attempt, Situation, against, attempts
from ..kit import CONVENTIONAL, MELEE, RANGED, Gear, Kit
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
        """Return the move's dice of damage, or "" if it does none."""
        weapon, talent = self.attempt.weapon, self.attempt.talent
        if weapon:
            return weapon.damage
        return talent.dice if talent and talent.does_damage else ""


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
    """Return why the actor can't make this move now, or "". The referee may override it."""
    if actor.stopped_by:
        return f"{actor.name} can't act: {actor.stopped_by.lower()}."
    if actor.side != fight.turn:
        return f"It isn't {actor.name}'s turn."
    is_spent = actor.spent + move.cost > actor.attacks if move.cost else actor.extra_spent
    if is_spent:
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
        elif talent and talent.fits_in_a_fight:
            yield Move(attempt, _aim_of(talent), whole_action)


def _aim_of(talent: book.Talent) -> str:
    if talent.heals:
        return ALLY
    has_a_victim = talent.versus or talent.inflicts or talent.does_damage
    return talent.aim or (ONE if has_a_victim else NOBODY)


def _plain_attack(actor: Fighter, situation: Situation) -> Move:
    bab = Total((Term("BAB", actor.bab),)).plus(*actor.terms("bab"))
    weapon = Gear("Attack", "", MELEE, CONVENTIONAL, book.NAME_ONLY.damage)
    return Move(against(_attack_with(weapon, PLAIN_ATTACK, actor, bab, DEFENSE), situation), ONE)


def _attack_with(weapon: Gear, key: str, actor: Fighter, bab: Total, versus: str) -> Attempt:
    """Return the attack of a fighter that has no kit."""
    bonus = bab.plus(*actor.terms("attacks", weapon.kind))
    extra = tuple(term for term in actor.terms("damage") if term.value)
    return Attempt(key, weapon.name, ATTACKS, bonus, versus, weapon=weapon, extra_damage=extra)


def _of_monster(actor: Fighter, controller: bool, situation: Situation) -> Iterator[Move]:
    monster = actor.monster
    assert monster
    bab = Total((Term("BAB", monster.bab),))
    if not controller and not actor.has("controlled"):
        bab = bab.plus(Term("uncontrolled", sum(s.uncontrolled for s in actor.specials)))
    bab = bab.plus(*actor.terms("bab"))
    for way in ways_to_attack(monster):
        weapon = Gear(way.name, "", way.kind, way.type or actor.weapon_type, monster.damage)
        versus = "" if way.ignores_defense else DEFENSE
        attempt = _attack_with(weapon, way.slug, actor, bab, versus)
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
    """Return the move with its target's Defense worked in.

    An attempt already allows for a monster's Defense. A character's depends on the attack.
    """
    attempt, bonus = move.attempt, move.attempt.bonus
    if move.aim in (NOBODY, ALLY) or bonus is None or target is None:
        return move
    special = book.SPECIALS.get(attempt.key)
    kind = attempt.weapon.kind if attempt.weapon else special.kind if special else RANGED
    weakened = target.terms("defense", f"defense-{kind}")
    if target.monster:
        versus = attempt.talent.versus if attempt.talent else DEFENSE
        resisted = versus and Situation(foe=target.monster).resistance(versus) is not None
        if resisted and not actor.monster:
            move = replace(move, own_bonus=Total(bonus.terms[:-1]))
        if versus == DEFENSE:
            move = replace(move, attempt=replace(attempt, bonus=bonus.plus(*weakened)))
        return move
    if attempt.versus == BANISH_DEFENSE:
        attempt = replace(attempt, blocked=f"{target.name} can't be banished.")
    elif attempt.versus == DEFENSE and target.kit is None:
        term = Term(f"{target.name}'s Def", target.defense)
        attempt = replace(attempt, bonus=Total((*bonus.terms, term)).plus(*weakened))
    elif attempt.versus == DEFENSE and target.kit:
        type_ = attempt.weapon.type if attempt.weapon else CONVENTIONAL
        defense = sheet.defense(target.kit, type_, way=kind, evil=actor.is_evil).value
        term = Term(f"{target.name}'s {type_} Def", defense)
        attempt = replace(attempt, bonus=Total((*bonus.terms, term)))
    return replace(move, attempt=replace(attempt, versus=""))
