"""The pack file's JSON Schema, which is made from the types that read it."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter

from rules.engine import book, bounds
from rules.engine.packs.compiling import ICONS, reader_of
from rules.engine.packs.contradictions import FIRST_NEW_LEVEL
from rules.engine.packs.layers import ONLY_RENAMED, WORDS
from rules.engine.packs.pack import FORMAT, VERSION
from rules.engine.packs.reading import MAX_ENTRIES, MAX_PACKS, Cover
from rules.engine.rulebook import SECTIONS

from .pack_file import Lines, TableEntry

Schema = dict[str, Any]
_DESCRIPTION = (
    "An entry whose slug is the book's, or an earlier pack's, amends the fields that it gives. "
    "Any other slug starts with the pack's id and a dot, and needs a name and its numbers."
)
# The fields whose values are listed in the fixtures, and so aren't in their types.
_OPTIONS = {"type": book.ATTACK_TYPES, "area": book.AREAS, "bonus_to": book.MODIFIER_TARGETS}


@cache
def schema() -> Schema:
    definitions: Schema = {}

    def described(reader: TypeAdapter[Any]) -> Schema:
        found = reader.json_schema()
        definitions.update({name: _closed(each) for name, each in found.pop("$defs", {}).items()})
        return _closed(found)

    properties = described(TypeAdapter(Cover))["properties"]
    levels = range(FIRST_NEW_LEVEL, bounds.MAX_LEVELS + 1)
    properties["level_at"]["propertyNames"] = {"enum": [str(level) for level in levels]}
    for section in SECTIONS:
        entry: Schema = described(reader_of(section)) | {"required": ["slug"]}
        if section in ONLY_RENAMED:
            entry["properties"] = {name: entry["properties"][name] for name in WORDS}
        properties[section] = _list_of(entry)
    definitions["Talent"].pop("required")  # One that comes with a class may be amended too.
    lines = TypeAdapter(Lines).json_schema()
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Star Lite pack",
        "description": _DESCRIPTION,
        "type": "object",
        "required": ["format", "version", "id", "name"],
        "additionalProperties": False,
        "properties": {
            "$schema": {"type": "string"},
            "format": {"const": FORMAT},
            "version": {"const": VERSION},
            **properties,
            "tables": _list_of(described(TypeAdapter(TableEntry))),
            "quirks": lines,
            "downtime": lines,
            "house_rules": _house_rules(),
            "includes": {"type": "array", "items": {"$ref": "#"}, "maxItems": MAX_PACKS},
        },
        "$defs": definitions,
    }


def _closed(found: Schema) -> Schema:
    """Return an object's schema, such that it takes no field that a pack may not give."""
    properties = {name: each for name, each in found["properties"].items() if name != "source"}
    for name in properties.keys() & _OPTIONS.keys():
        properties[name] = {"enum": list(_OPTIONS[name])}
    if "icon" in properties:
        properties["icon"] = {"type": "string", "examples": sorted(ICONS)}
    return found | {"properties": properties, "additionalProperties": False}


def _list_of(entry: Schema) -> Schema:
    return {"type": "array", "items": entry, "maxItems": MAX_ENTRIES}


def _house_rules() -> Schema:
    def values_of(setting: book.Setting) -> Schema:
        if setting.options:
            return {"enum": list(setting.options)}
        if isinstance(setting.default, bool):
            return {"type": "boolean"}
        return {"type": "integer", "minimum": setting.minimum, "maximum": setting.maximum}

    settings = {slug: {"title": s.name} | values_of(s) for slug, s in book.SETTINGS.items()}
    return {"type": "object", "properties": settings, "additionalProperties": False}
