"""The fixtures as frozen values. Every game number comes from here."""

import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypeVar

from pydantic import TypeAdapter


@dataclass(frozen=True, kw_only=True)
class Entry:
    slug: str
    name: str
    icon: str = ""  # the name of a file in static/icons
    fiction: str = ""  # a line that gives the feel of it, and no rule


@dataclass(frozen=True, kw_only=True)
class Characteristic(Entry):
    stands_for: str
    modifies: str
    descriptors: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Talent(Entry):
    """A power, a Crusader's ability, Banish, or an archetype's ability."""

    effect: str
    summary: str = ""
    use: str = ""
    rolled: bool = True
    versus: str = ""
    list: str = ""
    range: str = ""
    lasts: str = ""
    ruling: str = ""
    # How it is resolved.
    preparable: bool = False
    reach: int = 0  # in feet
    reach_per_level: int = 0
    minutes: int = 0
    minutes_per_level: int = 0
    dice: str = ""
    heals: bool = False
    is_attack: bool = False
    attacks_a_target: bool = False  # is an attack only when aimed at a creature
    outer_darkness_immune: bool = False
    success: str = ""  # if it has dice, a phrase with no full stop, since the dice follow it
    success_for_one: str = ""  # if that reads differently when the amount is 1
    critical: str = ""  # if it differs from a success
    switches_on: str = ""
    critical_switches_on: str = ""
    # In a fight.
    aim: str = ""  # "kind" or "area", if it takes in more than one target
    inflicts: str = ""  # a condition or an effect, for as many rounds as its dice show
    critical_inflicts: str = ""
    dice_are_minutes: bool = False


@dataclass(frozen=True, kw_only=True)
class Effect(Entry):
    modifiers: dict[str, int]
    talent: str = ""  # that causes it; effects of one talent replace each other
    ends_on_attack: bool = False
    ends_with_fight: bool = False
    prompt: str = ""


@dataclass(frozen=True, kw_only=True)
class ReadyMade(Entry):
    summary: str
    choices: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Archetype(Entry):
    classes: tuple[str, ...]
    modifiers: dict[str, int] = field(default_factory=dict)
    free_bonus: int = 0
    detects: bool = False
    ability: Talent | None = None


@dataclass(frozen=True, kw_only=True)
class StartingWeapon(Entry):
    options: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class CharacterClass(Entry):
    summary: str
    hit_points: tuple[int, ...]
    bab: tuple[int, ...]
    attacks: tuple[int, ...]
    starts_with: str
    armor: bool
    weapons: tuple[StartingWeapon, ...]
    order: str = ""
    talent: Talent | None = None
    abilities: tuple[int, ...] = ()
    powers: dict[str, tuple[int, ...]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Area(Entry):
    characteristic: str


@dataclass(frozen=True, kw_only=True)
class Specialization(Entry):
    area: str
    summary: str
    melee: int = 0
    ranged: int = 0
    surprise: int = 0
    surprise_multiplier: int = 1


@dataclass(frozen=True, kw_only=True)
class Weapon(Entry):
    type: str
    damage: str
    range_step: int = 0
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Protection(Entry):
    type: str


@dataclass(frozen=True, kw_only=True)
class Monster(Entry):
    defense: int
    hit_points: str
    damage: str
    attack: str
    bab: int
    move: int
    notes: str
    flying: int | None = None
    banish_defense: int | None = None
    mental_defense: int | None = None
    outer_darkness: bool = False
    critical_banish: str = ""  # where that doesn't destroy it
    ruling: str = ""
    attacks: int = 1
    specials: tuple[str, ...] = ()
    surprise_on: int | None = None  # where it differs from the usual


@dataclass(frozen=True, kw_only=True)
class MonsterAttack(Entry):
    word: str
    kind: str
    type: str = ""
    area: bool = False
    ignores_defense: bool = False


@dataclass(frozen=True, kw_only=True)
class Special(Entry):
    summary: str
    attack: Talent | None = None
    kind: str = ""  # of its attack: melee or ranged
    extra: bool = False  # its attack comes on top of the usual ones
    bonus: int | None = None  # in place of the monster's BAB
    regenerates: int = 0
    controls: bool = False
    uncontrolled: int = 0
    host: bool = False
    critical_banish: str = ""  # what that does to a monster with this special
    when: str = ""
    dice: str = ""
    prompt: str = ""
    flees_above: int | None = None  # on a morale roll, where it differs from the usual
    fearless: bool = False
    loot: str = ""  # what can be taken from it once it has fallen


@dataclass(frozen=True, kw_only=True)
class Condition(Entry):
    stops: bool = False
    out: bool = False
    final: bool = False
    rounds: int = 0
    prompt: str = ""


@dataclass(frozen=True, kw_only=True)
class ShipDamage(Entry):
    effect: str
    rolls: int = 0
    crew: int = 0
    lasts: bool = True
    grounds: bool = False


@dataclass(frozen=True, kw_only=True)
class Setting(Entry):
    default: bool | int | str
    minimum: int = 0
    maximum: int = 0
    options: dict[str, str] = field(default_factory=dict)
    ruling: bool = True


@dataclass(frozen=True, kw_only=True)
class Emblem(Entry):
    suits: tuple[str, ...] = ()  # classes and archetypes


@dataclass(frozen=True, kw_only=True)
class Colour(Entry):
    hue: int


@dataclass(frozen=True)
class ActionRoll:
    die: int
    success: int
    critical: int
    specialization_bonus: int
    range_penalty: int
    minimum_damage: int
    preparation_minutes: int
    misfire_face: int


@dataclass(frozen=True)
class Combat:
    minutes_per_round: int
    weapon_type: str


@dataclass(frozen=True)
class NameOnly:
    """How a character who hasn't been built attacks."""

    bab: int
    damage: str


@dataclass(frozen=True)
class Morale:
    dice: str
    flees_above: int


@dataclass(frozen=True)
class Reaction:
    dice: str
    characteristic: str
    specialization: str
    moods: dict[str, int]  # from the worst, each with the highest total that gives it
    outer_darkness_at_best: str


@dataclass(frozen=True)
class ShipCombat:
    die: int
    referees_bonus: int
    edge: int
    area: str
    pilot_specializations: tuple[str, ...]
    repair_specializations: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    name: str
    rows: tuple[tuple[int, str], ...]  # how many faces give each result


@dataclass(frozen=True)
class Tools:
    die: int
    light_check_base: int
    aimed_dice: int
    urban: dict[str, str]  # by who is surprised
    pool: dict[str, str]
    relic: Table


@dataclass(frozen=True)
class Names:
    given: tuple[str, ...]
    family: tuple[str, ...]
    detects: tuple[str, ...]
    species: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class SearchWords:
    filler: frozenset[str]
    spellings: tuple[tuple[str, str], ...]
    synonyms: tuple[tuple[str, ...], ...]


_DATA: dict[str, Any] = {
    key: value
    for file in (files("rules") / "fixtures").iterdir()
    if file.name.endswith(".toml")
    for key, value in tomllib.loads(file.read_text(encoding="utf-8")).items()
}
_E = TypeVar("_E", bound=Entry)


def _table(key: str, kind: type[_E]) -> dict[str, _E]:
    reader = TypeAdapter(kind)
    return {row["slug"]: reader.validate_python(row) for row in _DATA[key]}


LEVELS: tuple[int, ...] = tuple(_DATA["levels"])
MOVE: int = _DATA["move"]
SANITY_DIE: int = _DATA["sanity"]["die"]
ATTACK_TYPES: tuple[str, ...] = tuple(_DATA["attack_types"])
QUIRKS: tuple[str, ...] = tuple(_DATA["quirks"])
ENCOUNTER: dict[str, int] = _DATA["encounter"]
ACTION = ActionRoll(**_DATA["action"])
NAMES = TypeAdapter(Names).validate_python(_DATA["names"])
RANKS = _table("ranks", Entry)
CHARACTERISTICS = _table("characteristics", Characteristic)
ARCHETYPES = _table("archetypes", Archetype)
CLASSES = _table("classes", CharacterClass)
POWERS = _table("powers", Talent)
ABILITIES = _table("abilities", Talent)
AREAS = _table("areas", Area)
SPECIALIZATIONS = _table("specializations", Specialization)
WEAPONS = _table("weapons", Weapon)
ARMORS = _table("armors", Protection)
SHIELDS = _table("shields", Protection)
MONSTERS = _table("monsters", Monster)
SETTINGS = _table("settings", Setting)
EFFECTS = _table("effects", Effect)
READY_MADE = _table("ready_made", ReadyMade)
MODIFIER_TARGETS: dict[str, str] = _DATA["modifier_targets"]
DOWNTIME: tuple[str, ...] = tuple(_DATA["downtime"])
COMBAT = Combat(**_DATA["combat"])
NAME_ONLY = NameOnly(**_DATA["name_only"])
DROPPED_WEAPONS: dict[str, str] = _DATA["dropped_weapons"]  # by the type of a monster's weapon
MORALE = Morale(**_DATA["morale"])
REACTION = Reaction(**_DATA["reaction"])
MONSTER_ATTACKS = _table("monster_attacks", MonsterAttack)
SPECIALS = _table("specials", Special)
CONDITIONS = _table("conditions", Condition)
SHIP_COMBAT = TypeAdapter(ShipCombat).validate_python(_DATA["ship_combat"])
SHIP_DAMAGE = _table("ship_damage", ShipDamage)
TOOLS = TypeAdapter(Tools).validate_python(_DATA["tools"])
WANDERING = TypeAdapter(Table).validate_python(_DATA["wandering"])
EMBLEMS = _table("emblems", Emblem)
COLOURS = _table("colours", Colour)
SEARCH = TypeAdapter(SearchWords).validate_python(_DATA["search"])
