"""The words that a pack leaves out, written from its numbers."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache

from .. import book
from ..words import counted, listed, signed, true_minus, with_article
from .pack import Row

_OUTCOME = ("dice", "heals", "is_attack", "inflicts", "inflicts_for", "switches_on", "modifiers")
_DURATION = ("minutes", "minutes_per_level")
_VICTIMS = {"": "target", "kind": "all of one kind", "area": "everyone in an area"}
# Each text, and the fields that it describes.
DESCRIBES = {
    "effect": (*_OUTCOME, "aim"),
    "summary": (*_OUTCOME, "aim", "melee", "ranged", "surprise", "surprise_multiplier", "attacks"),
    "success": (*_OUTCOME, *_DURATION),
    "success_for_one": _OUTCOME,
    "use": ("rolled", "preparable", "instant"),
    "range": ("reach", "reach_per_level"),
    "lasts": ("dice", "inflicts_for", *_DURATION),
    "starts_with": ("weapons", "armor"),
}


def without_stale_words(old: Row, new: Row, typed: Collection[str] = ()) -> Row:
    """Return the new row, less any of the book's texts that describe numbers it has changed.

    Those in `typed` were given along with the change, so they stay.
    """
    moved = {name for name in old | new if _meaning(old, name) != _meaning(new, name)}
    return {
        name: value
        for name, value in new.items()
        if name in typed
        or moved.isdisjoint(DESCRIBES.get(name, ()))
        or not (value == old.get(name) and isinstance(value, str) and value in _books_texts())
    }


def _meaning(row: Row, name: str) -> object:
    """Return a field's value, such that leaving it out is the same as giving its default."""
    if name == "attacks" and isinstance(row.get(name), list) and all(n == 1 for n in row[name]):
        return None  # One attack is one attack, however many levels there are.
    return row.get(name, {"rolled": True, "surprise_multiplier": 1}.get(name)) or None


@cache
def _books_texts() -> frozenset[str]:
    entries = [
        *(*book.POWERS.values(), *book.ABILITIES.values()),
        *(*book.CLASSES.values(), *book.SPECIALIZATIONS.values()),
        *(class_.talent for class_ in book.CLASSES.values()),
        *(archetype.ability for archetype in book.ARCHETYPES.values()),
    ]
    return frozenset(getattr(entry, name, "") for entry in entries for name in DESCRIBES)


def tell_modifiers(modifiers: Mapping[str, int]) -> str:
    return ", ".join(f"{book.MODIFIER_TARGETS[to]} {signed(n)}" for to, n in modifiers.items())


def talent_with_words(talent: book.Talent, effects: Mapping[str, book.Effect]) -> book.Talent:
    outcome = _sentence("; ".join(_outcomes(talent, effects)))
    success = talent.success or _success(talent, effects)
    for_one = "" if talent.success else success.replace("{amount} rounds", "1 round")
    account = f"{outcome or 'The referee says what it does'}."
    if talent.critical:
        account += f" On a critical: {talent.critical}"
    return replace(
        talent,
        effect=talent.effect or account,
        summary=talent.summary or outcome,
        use=talent.use or _use(talent),
        range=talent.range or _growing(talent.reach, talent.reach_per_level, "ft"),
        lasts=talent.lasts or _growing(talent.minutes, talent.minutes_per_level, "min"),
        success=success,
        success_for_one=talent.success_for_one or ("" if "{amount}" in for_one else for_one),
    )


def _outcomes(talent: book.Talent, effects: Mapping[str, book.Effect]) -> Iterator[str]:
    dice = true_minus(talent.dice)
    if talent.heals:
        yield f"heals {dice}"
    if talent.does_damage:
        yield f"{dice} damage to {_VICTIMS[talent.aim]}" if talent.aim else f"{dice} damage"
    if talent.inflicts:
        victims = "each" if talent.aim and talent.does_damage else _VICTIMS[talent.aim]
        duration = f" for {tell_duration(talent)}" if talent.duration_dice else ""
        yield f"{victims}: {_state(talent.inflicts, effects)}{duration}"
    elif talent.aim and not talent.does_damage:
        yield f"aimed at {_VICTIMS[talent.aim]}"
    if talent.switches_on and effects[talent.switches_on].modifiers:
        yield tell_effect(effects[talent.switches_on])


def tell_duration(talent: book.Talent) -> str:
    unit = "minute" if talent.dice_are_minutes else "round"
    return (
        f"1 {unit}"
        if talent.duration_dice == "1"
        else f"{true_minus(talent.duration_dice)} {unit}s"
    )


def tell_effect(effect: book.Effect) -> str:
    endings = ["an attack"] if effect.ends_on_attack else []
    endings += ["the fight's end"] if effect.ends_with_fight else []
    until = f" until {listed(endings, 'or')}" if endings else ""
    return (tell_modifiers(effect.modifiers) + until).strip()


def _state(slug: str, effects: Mapping[str, book.Effect]) -> str:
    if slug in book.CONDITIONS:
        return book.CONDITIONS[slug].name.lower()
    effect = effects[slug]
    if not effect.modifiers:
        return effect.name
    # A talent's own effect bears the talent's name, which would only be said twice.
    modifiers = tell_modifiers(effect.modifiers)
    return modifiers if effect.talent else f"{effect.name} ({modifiers})"


def _success(talent: book.Talent, effects: Mapping[str, book.Effect]) -> str:
    state = _state(talent.inflicts, effects) if talent.inflicts else ""
    if talent.heals:
        return "Heals {amount}"
    if talent.does_damage:
        return f"{_sentence(state)}, and {{amount}} damage" if state else "{amount} damage"
    if state and talent.dice:
        unit = "minutes" if talent.dice_are_minutes else "rounds"
        return f"{_sentence(state)} for {{amount}} {unit}"
    if talent.dice:
        return "The dice show {amount}"
    if talent.minutes or talent.minutes_per_level:
        return f"{_sentence(state) or 'It works'} for {{minutes}} minutes."
    return f"{_sentence(state)}." if state else talent.effect or _switched_on(talent, effects)


def _switched_on(talent: book.Talent, effects: Mapping[str, book.Effect]) -> str:
    told = tell_effect(effects[talent.switches_on]) if talent.switches_on else ""
    return f"{told}." if told else "The referee says what happens."


def full_account(talent: book.Talent) -> str:
    """Return what a talent does. A pack's own words may lack the numbers of its summary."""
    has_numbers = talent.dice or talent.inflicts or talent.switches_on
    is_told = any(letter.isdigit() for letter in talent.effect) or talent.summary in talent.effect
    if talent.source and has_numbers and not is_told:
        return f"{talent.effect} {talent.summary.rstrip('.')}."
    return talent.effect


def _use(talent: book.Talent) -> str:
    preparation = f"{book.ACTION.preparation_minutes} minutes' preparation"
    if not talent.rolled:
        return "an action, and no roll" if talent.instant else f"{preparation}, and no roll"
    return f"an action roll, or {preparation}" if talent.preparable else "an action roll"


def _growing(base: int, per_level: int, unit: str) -> str:
    parts = [
        f"{base:,} {unit}" if base else "",
        f"{per_level:,} {unit} per level" if per_level else "",
    ]
    return ", plus ".join(filter(None, parts))


def class_with_words(
    class_: book.CharacterClass, weapons: Mapping[str, book.Weapon]
) -> book.CharacterClass:
    gear = [_weapon_choice(slot, weapons) for slot in class_.weapons]
    gear.append("one armor and one shield" if class_.armor else "one shield")
    most_attacks = max(class_.attacks)
    gifts = [
        class_.talent.name if class_.talent else "",
        "powers" if class_.powers else "",
        "abilities" if any(class_.abilities) else "",
        f"up to {counted(most_attacks, 'attack')} a round" if most_attacks > 1 else "",
    ]
    summary = _sentence(listed(filter(None, gifts)))
    return replace(
        class_,
        starts_with=class_.starts_with or "; ".join(gear),
        summary=class_.summary or (f"{summary}." if summary else ""),
    )


def _weapon_choice(slot: book.StartingWeapon, weapons: Mapping[str, book.Weapon]) -> str:
    return with_article(listed((weapons[slug].name.lower() for slug in slot.options), "or"))


def specialization_with_words(special: book.Specialization) -> book.Specialization:
    multiplier = special.surprise_multiplier
    parts = [
        f"{signed(special.melee)} to melee attacks" if special.melee else "",
        f"{signed(special.ranged)} to ranged attacks" if special.ranged else "",
        f"{signed(special.surprise)} to hit with surprise" if special.surprise else "",
        f"damage × {multiplier} with surprise" if multiplier != 1 else "",
    ]
    summary = _sentence(", ".join(filter(None, parts))) or "Know-how"
    return replace(special, summary=special.summary or summary)


def _sentence(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]
