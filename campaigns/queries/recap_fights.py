"""The fights and ship combats of a session, with only what the whole table saw of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from rules.engine import book

from ..models import Change, Combatant, Fight, ShipCombat
from ..models.kinds import Kind


class Ending(StrEnum):
    NOT_YET = auto()  # or not in this session
    WON = auto()
    ROUTED = auto()  # won, and some of the foes weren't brought down
    BEATEN = auto()
    BROKEN_OFF = auto()


@dataclass(frozen=True)
class Fought:
    """A fight as a recap tells it. Its name is left out, because it may be the referee's own."""

    foes: tuple[tuple[str, int], ...]  # each kind's name, and how many there were
    rounds: int
    ending: Ending
    went_down: tuple[str, ...]


@dataclass(frozen=True)
class Flown:
    foe: str
    exchanges: int
    ending: str  # as `ShipCombat.ending`


def combats_in(changes: Sequence[Change]) -> dict[Change, Fought | Flown]:
    """Return each combat that these changes hold a step of, under the first such change."""
    in_fight, in_ship_combat = defaultdict(list), defaultdict(list)
    for change in changes:
        if change.step and change.step.fight_id:
            in_fight[change.step.fight_id].append(change)
        elif change.step:
            in_ship_combat[change.step.ship_combat_id].append(change)
    told: dict[Change, Fought | Flown] = {}
    fights = Fight.objects.filter(pk__in=in_fight, state__in=Fight.SHOWN_TO_PLAYERS)
    for fight in fights.prefetch_related("combatants__character", "combatants__own_monster"):
        told[in_fight[fight.pk][0]] = _fought(fight, in_fight[fight.pk], changes)
    for combat in ShipCombat.objects.filter(pk__in=in_ship_combat):
        steps = in_ship_combat[combat.pk]
        ending = "" if _went_on_later(combat, steps) else combat.ending
        told[steps[0]] = Flown(combat.foe_name, combat.round - 1 if ending else 0, ending)
    return told


def _went_on_later(combat: Fight | ShipCombat, steps: Sequence[Change]) -> bool:
    return combat.steps.filter(pk__gt=steps[-1].step_id, undone=False, moves_on=True).exists()


def _fought(fight: Fight, steps: Sequence[Change], changes: Sequence[Change]) -> Fought:
    rows = list(fight.combatants.all())
    foes = [row for row in rows if row.monster]
    party = {row.character: row for row in rows if row.character}
    wounds = [  # These tell of the dead too, who have been taken out of the fight.
        (change.character, change.after.get("hp"))
        for change in changes
        if change.kind == Kind.CHARACTER_HP and change.character
        if change.pk > steps[0].pk and (fight.is_live or change.pk < steps[-1].pk)
    ]
    # A name-only character keeps its hit points in the fight, and not on a sheet.
    wounds += [(who, row.hp) for who, row in party.items() if row.max_hp and not who.max_hp]
    went_down = dict.fromkeys(who for who, hp in wounds if hp == 0)
    last_hp = dict(wounds)
    if fight.is_live or _went_on_later(fight, steps):
        ending = Ending.NOT_YET
    elif foes and all(not row.hp or _has_left(row) for row in foes):
        ending = Ending.ROUTED if any(row.hp and not _is_gone(row) for row in foes) else Ending.WON
    elif went_down and all(last_hp.get(who) == 0 for who in party):
        ending = Ending.BEATEN
    else:
        ending = Ending.BROKEN_OFF
    return Fought(
        foes=tuple(Counter(row.monster.name for row in foes if row.monster).items()),
        rounds=0 if ending is Ending.NOT_YET else max(fight.round, 1),
        ending=ending,
        went_down=tuple(who.name for who in went_down),
    )


def _conditions(row: Combatant) -> list[book.Condition]:
    return [book.CONDITIONS[slug] for slug, *_ in row.conditions if slug in book.CONDITIONS]


def _has_left(row: Combatant) -> bool:
    return any(condition.out for condition in _conditions(row))


def _is_gone(row: Combatant) -> bool:
    return any(condition.final for condition in _conditions(row))
