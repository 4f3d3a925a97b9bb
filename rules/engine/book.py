"""The fixtures as frozen values. Every game number comes from here."""

import tomllib
from copy import deepcopy
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, TypeVar

from pydantic import TypeAdapter

from . import bounds


@dataclass(frozen=True, kw_only=True)
class Entry:
    slug: bounds.Slug
    name: bounds.Name
    icon: str = ""  # the name of a file in static/icons
    fiction: bounds.Line = ""  # a line that gives the feel of it, and no rule
    source: str = ""  # the name of the pack that made or last changed it; empty for the book


@dataclass(frozen=True, kw_only=True)
class Characteristic(Entry):
    stands_for: str
    modifies: str
    descriptors: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Talent(Entry):
    """A power, a Crusader's ability, Banish, or an archetype's ability."""

    effect: bounds.Paragraph = ""
    summary: bounds.Line = ""
    use: bounds.Line = ""
    rolled: bool = True
    versus: bounds.Versus = ""
    list: bounds.ListName = ""
    range: bounds.Line = ""
    lasts: bounds.Line = ""
    ruling: bounds.Paragraph = ""
    # How it is resolved.
    preparable: bool = False
    instant: bool = False  # with no roll, it takes an action rather than the time of a prayer
    reach: bounds.Feet = 0
    reach_per_level: bounds.Feet = 0
    minutes: bounds.Minutes = 0
    minutes_per_level: bounds.MinutesPerLevel = 0
    dice: bounds.DiceText = ""
    heals: bool = False
    is_attack: bool = False
    attacks_a_target: bool = False  # is an attack only when aimed at a creature
    outer_darkness_immune: bool = False
    success: bounds.Line = ""  # if it has dice, a phrase with no full stop, since the dice follow
    success_for_one: bounds.Line = ""  # if that reads differently when the amount is 1
    critical: bounds.Line = ""  # if it differs from a success
    switches_on: str = ""
    critical_switches_on: str = ""
    # These say what it does in a fight.
    aim: bounds.Aim = ""  # if it takes in more than one target
    inflicts: str = ""  # a condition or an effect, for as many rounds as its dice show
    critical_inflicts: str = ""
    dice_are_minutes: bool = False
    inflicts_for: bounds.DiceText = ""  # those rounds, where its dice are damage

    @property
    def does_damage(self) -> bool:
        return bool(self.dice and self.is_attack and (self.inflicts_for or not self.inflicts))

    @property
    def duration_dice(self) -> str:
        """Return the dice for how long its victims stay as it leaves them, if that is rolled."""
        return (self.inflicts_for or self.dice) if self.inflicts else ""

    @property
    def fits_in_a_fight(self) -> bool:
        return self.rolled or self.instant


@dataclass(frozen=True, kw_only=True)
class Effect(Entry):
    modifiers: dict[str, bounds.Modifier] = field(default_factory=dict)
    talent: str = ""  # that causes it; effects of one talent replace each other
    ends_on_attack: bool = False
    ends_with_fight: bool = False
    prompt: bounds.Line = ""


@dataclass(frozen=True, kw_only=True)
class ReadyMade(Entry):
    summary: str
    choices: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Archetype(Entry):
    classes: bounds.Slugs = ()
    modifiers: dict[str, bounds.Modifier] = field(default_factory=dict)
    free_bonus: bounds.Bonus = 0
    detects: bool = False
    ability: Talent | None = None


@dataclass(frozen=True, kw_only=True)
class StartingWeapon(Entry):
    options: bounds.Slugs


@dataclass(frozen=True, kw_only=True)
class CharacterClass(Entry):
    summary: bounds.Line = ""
    hit_points: bounds.HitPointsByLevel
    bab: bounds.BonusByLevel = ()
    attacks: bounds.AttacksByLevel = ()
    starts_with: bounds.Paragraph = ""
    armor: bool = False
    weapons: tuple[StartingWeapon, ...] = ()
    order: bounds.Line = ""
    talent: Talent | None = None
    abilities: bounds.PicksByLevel = ()
    powers: dict[bounds.ListName, bounds.PicksByLevel] = field(default_factory=dict)
    archetypes: bounds.Slugs = ()  # who may take it, besides those that name it themselves

    @property
    def levels(self) -> tuple[int, ...]:
        return tuple(range(1, len(self.hit_points) + 1))


@dataclass(frozen=True, kw_only=True)
class Area(Entry):
    characteristic: str


@dataclass(frozen=True, kw_only=True)
class Specialization(Entry):
    area: str
    summary: bounds.Line = ""
    melee: bounds.Modifier = 0
    ranged: bounds.Modifier = 0
    surprise: bounds.Modifier = 0
    surprise_multiplier: bounds.Multiplier = 1


@dataclass(frozen=True, kw_only=True)
class Priced(Entry):
    price: bounds.Price | None = None  # in credits; with none, it isn't on sale


@dataclass(frozen=True, kw_only=True)
class Weapon(Priced):
    type: str
    damage: bounds.SomeDice
    range_step: bounds.Feet = 0
    note: bounds.Line = ""


@dataclass(frozen=True, kw_only=True)
class Protection(Priced):
    type: str
    # These take the place of the house rules' numbers for armor or a shield.
    defense: bounds.Protecting | None = None
    defense_matched: bounds.Protecting | None = None


@dataclass(frozen=True, kw_only=True)
class KitItem(Priced):
    """A piece of gear that is neither weapon, armor nor shield."""

    note: bounds.Line = ""
    bonus: bounds.Modifier = 0  # while it is equipped
    bonus_to: str = "bab"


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
class PackMonster(Monster):
    """A monster as a pack gives it. A campaign's own are checked by their form instead."""

    defense: bounds.Modifier
    hit_points: bounds.SomeDice
    damage: bounds.SomeDice
    attack: bounds.Name = "weapon"
    bab: bounds.Modifier
    move: bounds.Move = 12
    notes: bounds.Notes = ""
    flying: bounds.Move | None = None
    banish_defense: bounds.Modifier | None = None
    mental_defense: bounds.Modifier | None = None
    critical_banish: bounds.Line = ""
    ruling: bounds.Paragraph = ""
    attacks: bounds.MonstersAttacks = 1
    specials: bounds.Slugs = ()
    surprise_on: bounds.Faces | None = None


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
class PlainKit:
    name: bounds.Name
    price: bounds.Price
    fiction: bounds.Line


@dataclass(frozen=True)
class MarketRules:
    percent_paid: int
    plain_kit: tuple[PlainKit, ...]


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


def rows_of(section: str) -> dict[str, dict[str, Any]]:
    """Return a copy of a section's entries as the fixtures write them, by slug."""
    return {row["slug"]: deepcopy(row) for row in _DATA.get(section, ())}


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
MARKET = TypeAdapter(MarketRules).validate_python(_DATA["market"])
EMBLEMS = _table("emblems", Emblem)
COLOURS = _table("colours", Colour)
SEARCH = TypeAdapter(SearchWords).validate_python(_DATA["search"])
