"""What each value in a campaign file may be.

A column's type and limits come from its model field, unless they are given here.
"""

import datetime
from collections.abc import Collection
from functools import cache
from types import GenericAlias
from typing import Annotated, Any, NotRequired
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.db import models
from pydantic import AwareDatetime, ConfigDict, Field, TypeAdapter, with_config
from pydantic import FiniteFloat as Position
from typing_extensions import TypedDict

from rules.engine import book, bounds, ships
from rules.engine.combat.state import MAX_FIGHTERS, OTHER_SIDE
from rules.engine.house_rules import HouseRules
from rules.engine.packs.compiling import rulebook_of
from rules.engine.packs.reading import MAX_ID
from rules.engine.refusal import Refusal
from rules.engine.stat_line import MAX_ATTACKS
from rules.engine.tools import read_rows

from ..models.base import FIRST_TABLE, MAX_COUNT, MAX_PLAYERS, MAX_SESSION_NUMBER, MAX_TABLES
from ..models.campaigns import MAX_PRICES
from ..models.characters import MAX_CREDITS
from ..models.items import MAX_QUANTITY
from ..models.journal import TAG
from ..models.plans import Series
from ..models.topics import ReminderHours, Topic
from ..queries.records import SECTIONS
from . import pack_file, pictures, site_schema, values
from .values import (
    DiceText,
    EffectEntry,
    Modifier,
    Phrases,
    Picture,
    Prose,
    Text,
    between,
    one_line,
    passes,
)


def _slug(options: Collection[str], *, or_empty: bool = False) -> Any:
    return Annotated[str, values.one_of(options, or_empty=or_empty)]


LARGEST = 2**31 - 1
_EXACT = ConfigDict(extra="forbid")
_EARLIEST, _LATEST = (datetime.datetime(year, 1, 1, tzinfo=datetime.UTC) for year in (2, 9999))
Moment = Annotated[AwareDatetime, Field(ge=_EARLIEST, le=_LATEST)]
Level = between(1, bounds.MAX_LEVELS)
Count = between(0, MAX_COUNT)
Credits = between(0, MAX_CREDITS)
Table = between(FIRST_TABLE, MAX_TABLES)
Side = _slug(OTHER_SIDE, or_empty=True)
Choice = _slug((ships.ENGAGE, ships.EVADE), or_empty=True)
Deciding = _slug(ships.OPTIONS, or_empty=True)


def _shape(name: str, members: dict[str, Any], optional: tuple[str, ...] = ()) -> Any:
    marked = {k: NotRequired[v] if k in optional else v for k, v in members.items()}
    return with_config(_EXACT)(TypedDict(name, marked))  # type: ignore[operator]


def _list_of(kind: Any) -> Any:
    return Annotated[list[kind], Field(max_length=1_000)]


def _within_bounds(rules: dict[str, Any]) -> dict[str, Any]:
    HouseRules.of(rules).check()
    return rules


def _readable_table(lines: list[str]) -> list[str]:
    read_rows(lines)
    return lines


def _sound_packs(data: Any) -> list[dict[str, Any]]:
    return [pack.data() for pack in rulebook_of(pack_file.carried(data)).packs]


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise Refusal("should be a time zone, such as Europe/Berlin") from error
    return name


def _offered_hours(hours: int) -> int:
    if hours not in ReminderHours.values:
        raise Refusal(f"should be one of {', '.join(map(str, ReminderHours.values))}")
    return hours


def _some_dice(text: str) -> str:
    if not text:
        raise Refusal("needs dice")
    return text


_RULES = {slug: type(setting.default) for slug, setting in book.SETTINGS.items()}
Rules = Annotated[_shape("Rules", _RULES, tuple(_RULES)), passes(_within_bounds)]  # type: ignore[valid-type]
Lines = _list_of(
    _shape(
        "Line",
        dict.fromkeys(("headline", "verdict", "working", "consequence"), Prose)
        | {"total": int | None, "amount": int, "faces": list[int], "sides": list[int]},
        optional=("sides",),
    )
)
_SOME_DICE = Annotated[DiceText, passes(_some_dice)]
_USUAL_STATS = {
    "defense": Modifier,
    "hit_points": _SOME_DICE,
    "damage": _SOME_DICE,
    "attack": Text,
    "bab": Modifier,
    "move": Count,
    "notes": Prose,
}
_OTHER_STATS = {
    "flying": Count | None,
    "banish_defense": Modifier | None,
    "mental_defense": Modifier | None,
    "outer_darkness": bool,
    "attacks": between(1, MAX_ATTACKS),
    "specials": _list_of(_slug(book.SPECIALS)),
    "surprise_on": between(0, book.ENCOUNTER["die"]) | None,
}
_CONDITION = GenericAlias(tuple, (Text, between(0, LARGEST)))
_DAMAGE = _list_of(_slug([slug for slug, entry in book.SHIP_DAMAGE.items() if entry.lasts]))
_TAG = Annotated[str, Field(pattern=f"^{TAG}$")]
_TOPIC = _slug(Topic.values)
_ANY_OBJECT = dict[str, Any]
TYPES: dict[str, Any] = {
    "campaign.house_rules": Rules,
    "campaign.quirk_table": Phrases,
    "campaign.downtime_table": Phrases,
    "campaign.packs": Annotated[Any, passes(_sound_packs)],
    "campaign.pack_id": Annotated[str, Field(max_length=MAX_ID, pattern=rf"^(?:{bounds.WORD})?$")],
    "campaign.purse": Credits,
    "campaign.prices": Annotated[dict[Text, Credits | None], Field(max_length=MAX_PRICES)],  # type: ignore[valid-type]
    "campaign.discord_topics": Annotated[list[_TOPIC], Field(max_length=len(Topic))],  # type: ignore[valid-type]
    "campaign.reminder_hours": Annotated[int, passes(_offered_hours)],
    "campaign.earlier_sessions": between(0, MAX_SESSION_NUMBER),
    **{
        f"characters.{name}": Phrases
        for name in ("powers", "abilities", "weapons", "descriptors", "set_aside", "own_quirks")
    },
    "characters.intended_class": values.ClassSlug,
    "characters.grants": values.Grants,
    "characters.emblem": _slug(book.EMBLEMS, or_empty=True),
    "characters.colour": _slug(book.COLOURS, or_empty=True),
    "characters.effects": _list_of(Annotated[EffectEntry, passes(lambda e: e.model_dump())]),
    "characters.credits": Credits,
    "characters.rest_die": values.RestDie,
    "portraits.jpeg": Picture,
    "items.quantity": between(0, MAX_QUANTITY),
    "items.state": values.GunState,
    "items.slug": values.GearSlug,
    "items.kind": values.GearKind,
    "items.type": values.AttackType,
    "items.damage": DiceText,
    "items.bonus": Modifier,
    "items.bonus_to": values.Target,
    "items.defense": Modifier,
    "series.weeks": between(min(Series.Rhythm.values), max(Series.Rhythm.values)),
    "series.zone": Annotated[Text, passes(_known_zone)],
    "series.first_week": between(0, MAX_SESSION_NUMBER),
    "series.seat_cap": between(1, MAX_PLAYERS),
    "sessions.seat_cap": between(1, MAX_PLAYERS),
    "sessions.series_week": between(0, MAX_SESSION_NUMBER),
    "sessions.position": Position,
    "sessions.skipped": between(0, MAX_SESSION_NUMBER),
    "sessions.house_rules": Rules,
    "sessions.table": Table,
    "sessions.purse": Credits,
    "attendance.level": Level,
    "checks.face": between(0, book.SANITY_DIE),
    "checks.rest": Count,
    **{f"adjustments.{name}": Count for name in ("streak", "rest", "adventures")},
    "rolls.lines": Lines,
    "rolls.monsters": _list_of(_shape("Named", {"name": Text, "count": between(1, MAX_FIGHTERS)})),
    "monsters.stats": _shape("Stats", _USUAL_STATS | _OTHER_STATS, tuple(_OTHER_STATS)),
    "tables.lines": Annotated[Phrases, passes(_readable_table)],
    "fights.first": Side,
    "fights.turn": Side,
    "fights.table": Table,
    "fights.loot": _list_of(_shape("Loot", {"name": Text, "quantity": between(1, MAX_QUANTITY)})),
    "fights.loot_credits": Credits,
    "combatants.defense": Modifier,
    "combatants.bab": Modifier,
    "combatants.book_monster": _slug(book.MONSTERS, or_empty=True),
    "combatants.weapon_type": values.AttackType,
    "combatants.conditions": _list_of(Annotated[_CONDITION, passes(list)]),
    **site_schema.TYPES,
    "expeditions.table": Table,
    "pictures.tag": _TAG,
    "pictures.jpeg": values.LargePicture,
    "pictures.width": between(1, pictures.SIDE),
    "pictures.height": between(1, pictures.SIDE),
    "showings.tag": _TAG,
    "showings.table": Table,
    "ships.damage": _DAMAGE,
    "ship_combats.foe_damage": _DAMAGE,
    "ship_combats.choice": Choice,
    "ship_combats.foe_choice": Choice,
    "ship_combats.deciding": Deciding,
    "ship_combats.foe_deciding": Deciding,
    "ship_combats.foe_bonus": Modifier,
    "steps.lines": Annotated[Lines, Field(min_length=1)],
    "steps.public": Lines,
    "changes.before": _ANY_OBJECT,
    "changes.after": _ANY_OBJECT,
}
_MAY_BE_EMPTY = ("outcome", "fate")  # of the columns that have choices


def _type_of(field: "models.Field[Any, Any]") -> Any:
    if field.choices:
        options = [value for value, _ in field.flatchoices]
        return _slug(options, or_empty=field.name in _MAY_BE_EMPTY)
    if isinstance(field, models.CharField):
        return Annotated[str, Field(max_length=field.max_length), passes(one_line)]
    usual: dict[type, Any] = {
        models.ForeignKey: between(1, LARGEST),
        models.TextField: Prose,
        models.BooleanField: bool,
        models.DateTimeField: Moment,
        models.DateField: datetime.date,
        models.PositiveSmallIntegerField: between(0, 2**15 - 1),
        models.PositiveIntegerField: between(0, LARGEST // 2),
    }
    return next(kind for field_class, kind in usual.items() if isinstance(field, field_class))


@cache
def reader(section: str) -> TypeAdapter[list[dict[str, Any]]]:
    """Return the validator of a section's rows.

    Only `id` and the links that can't be null are needed. The rest have the model's defaults.
    """
    members, optional = {"id": between(1, LARGEST)}, []
    for name, field in SECTIONS[section].fields.items():
        kind = TYPES.get(f"{section}.{name}") or _type_of(field)
        members[name] = kind | None if field.null else kind
        is_blank_text = isinstance(field, models.CharField | models.TextField) and not field.choices
        if field.null or field.has_default() or is_blank_text or name in _MAY_BE_EMPTY:
            optional.append(name)
    rows: Any = GenericAlias(list, _shape(section, members, tuple(optional)))
    first_fault_only: Any = Annotated[rows, Field(fail_fast=True)]
    return TypeAdapter(first_fault_only)
