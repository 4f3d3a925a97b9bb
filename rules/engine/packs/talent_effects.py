"""A talent and the effect that it causes are two entries, which a referee edits as one."""

from .editing import Workshop
from .pack import Row

# What a talent's row borrows from its effect while it is being edited.
BORROWED = ("modifiers", "ends_on_attack", "ends_with_fight")
_LINKS = ("switches_on", "critical_switches_on", "inflicts", "critical_inflicts")


def effects_of(talent: Row, workshop: Workshop) -> dict[str, Row]:
    every = workshop.rows("effects")
    return {slug: row for slug, row in every.items() if row.get("talent") == talent["slug"]}


def _main_effect(talent: Row, workshop: Workshop) -> Row:
    own = effects_of(talent, workshop)
    return own.get(talent.get("switches_on", "")) or own.get(talent.get("inflicts", "")) or {}


def joined(talent: Row, workshop: Workshop) -> Row:
    """Return the talent with its own effect's fields, in place of the link to that effect."""
    effect = _main_effect(talent, workshop)
    row = talent | {name: effect[name] for name in BORROWED if name in effect}
    if effect:
        row["on_target"] = talent.get("switches_on") != effect["slug"]
        del row["inflicts" if row["on_target"] else "switches_on"]
    return row


def put_effect(row: Row, was: Row, workshop: Workshop) -> Row:
    """Store the effect that a joined row describes, and return the talent alone.

    `was` is the talent as it stood before the edit.
    """
    talent = {name: value for name, value in row.items() if name not in (*BORROWED, "on_target")}
    effect = _main_effect(was, workshop)
    link = "inflicts" if row.get("on_target") and row.get("modifiers") else "switches_on"
    # A talent that only lasts a while gets an effect too, so that the clock can say when it ends.
    is_timed = (row.get("minutes") or row.get("minutes_per_level")) and not row.get("inflicts")
    had_it_on = effect and was.get("switches_on") == effect["slug"]
    if row.get("modifiers") or ((is_timed or had_it_on) and not talent.get(link)):
        effect = effect or {"slug": _free_slug(talent, workshop), "talent": talent["slug"]}
        effect |= {name: row[name] for name in BORROWED if name in row}
        workshop.put("effects", {"name": talent["name"]} | effect)
        talent[link] = effect["slug"]
    elif effect:
        workshop.take_back("effects", effect["slug"])
    for each in effects_of(talent, workshop).values():
        if was.get("name") and each["name"].startswith(was["name"]):
            workshop.put(
                "effects", each | {"name": each["name"].replace(was["name"], talent["name"], 1)}
            )
    return talent


def _free_slug(talent: Row, workshop: Workshop) -> str:
    """Return a new slug for a talent's effect.

    It differs from the talent's, so that hiding or deleting one can't be taken for the other.
    """
    return workshop.new_slug(f"effect {talent['slug'].rpartition('.')[2]}")


def copied(talent: Row, slug: str, workshop: Workshop) -> Row:
    """Return a copy of the talent under a new slug, having stored copies of its effects."""
    twin = talent | {"slug": slug}
    for old, effect in effects_of(talent, workshop).items():
        new = _free_slug(twin, workshop)
        workshop.put("effects", effect | {"slug": new, "talent": slug})
        twin |= {link: new for link in _LINKS if talent.get(link) == old}
    return twin
