"""What a character can try, with the exact chance beforehand."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rules.engine import ammunition, book
from rules.engine.action import Total, odds
from rules.engine.attempts import (
    ATTACKS,
    DEFENSE_FIELDS,
    EXPERTISE,
    Attempt,
    Situation,
    effects_switched_on_by,
    possible_effects,
    talents,
)
from rules.engine.build import Build
from rules.engine.durations import tell_minutes
from rules.engine.kit import RANGED, Kit
from rules.engine.packs.wording import full_account, tell_duration, tell_modifiers
from rules.engine.words import counted, percent, signed, true_minus

from .inventory import icon_of, weapon_detail

QUICK_DICE = ("d4", "d6", "2d6", "d8", "d10", "d12", "d20", "d100")  # a dice tray's buttons


@dataclass(frozen=True)
class Action:
    key: str
    name: str
    bonus: Total | None  # None: it needs no roll
    chance: str
    detail: str
    blocked: str
    dice: str  # of damage, healing or duration
    icon: str
    odds: str  # the chance of success alone
    brief: str  # the few words of `detail` that are needed in play
    ruling: str
    is_area: bool  # of expertise, which anyone can roll
    item_uid: str = ""
    remedy: str = ""  # for a gun that has stopped
    can_prepare: bool = False  # in place of rolling
    aim: str = ""  # in a fight, whom it is aimed at
    must_wait: bool = False  # in a fight, for the character's next turn
    is_own: bool = False  # it comes from a table's own rules


@dataclass(frozen=True)
class Switch:
    key: str
    name: str
    detail: str
    on: bool
    at_hand: bool  # it is on, or this character can cause it
    is_custom: bool = False
    time_left: str = ""


@dataclass(frozen=True)
class Group:
    heading: str
    hint: str
    actions: list[Action]
    is_expertise: bool


def present_group(heading: str, actions: list[Action]) -> Group:
    hint = f"A total of {book.ACTION.success} or more {'hits' if heading == ATTACKS else 'works'}"
    if heading == EXPERTISE:
        hint = "For knowing or doing, not attacking"
    elif any(action.can_prepare for action in actions):
        hint = f"Prepare: {book.ACTION.preparation_minutes} min, no roll"
    return Group(heading, hint, actions, heading == EXPERTISE)


def present_action(attempt: Attempt, build: Build) -> Action:
    weapon, remedy = attempt.weapon, ""
    if weapon and weapon.state in ammunition.STOPPED:
        remedy = ammunition.STOPPED[weapon.state][1]
    talent, entry = attempt.talent, _entry_of(attempt, build)
    return Action(
        key=attempt.key,
        name=attempt.name,
        bonus=attempt.bonus,
        chance=_chance(attempt),
        detail=_detail(attempt, build),
        blocked=attempt.blocked,
        dice=_dice(attempt),
        icon=icon_of(weapon) if weapon else entry.icon if entry else "",
        odds=_odds(attempt),
        brief=_brief(attempt, build),
        ruling=talent.ruling if talent else "",
        is_area=attempt.key in book.AREAS,
        item_uid=weapon.key if weapon else "",
        remedy=remedy,
        can_prepare=bool(talent and talent.preparable and attempt.bonus),
        is_own=bool(entry and entry.source),
    )


def _entry_of(attempt: Attempt, build: Build) -> book.Entry | None:
    if attempt.weapon:
        return attempt.weapon.own_entry
    return attempt.talent or build.rulebook.entries.get(attempt.key)


def _dice(attempt: Attempt) -> str:
    if attempt.weapon:
        return true_minus(attempt.weapon.damage)
    talent = attempt.talent
    if talent and talent.duration_dice and not talent.does_damage:
        return tell_duration(talent)
    return true_minus(talent.dice) if talent else ""


def _odds(attempt: Attempt) -> str:
    if attempt.bonus is None:
        return "no roll"
    text = f"{percent(odds(attempt.bonus.value).success)}%"
    return f"{text} each" if attempt.repeats > 1 else text


def _chance(attempt: Attempt) -> str:
    text = _odds(attempt)
    if attempt.bonus is None:
        return text
    if attempt.versus:
        text += f" against {attempt.versus} 0"
    if attempt.talent and attempt.talent.critical:
        text += f", {percent(odds(attempt.bonus.value).critical)}% critical"
    return text


def _brief(attempt: Attempt, build: Build) -> str:
    if weapon := attempt.weapon:
        if weapon.state in ammunition.NEEDS_RESTART:
            return "malfunctioning"
        reach = f"{weapon.range_step} ft" if weapon.range_step else "ranged"
        parts = [
            counted(attempt.repeats, "attack") if attempt.repeats > 1 else "",
            true_minus(weapon.damage),
            reach if weapon.kind == RANGED else "melee",
        ]
        return ", ".join(filter(None, parts))
    if talent := attempt.talent:
        return talent.summary or talent.effect
    special = build.rulebook.specializations.get(attempt.key)
    if special and _helps_attacks(special):
        return "know-how, not an attack"
    return f"{build.rulebook.name_of(special.area)} specialty" if special else ""


def _detail(attempt: Attempt, build: Build) -> str:
    special = build.specialization_entry
    if weapon := attempt.weapon:
        parts = [weapon_detail(weapon)]
        parts += [f"{term.label} {signed(term.value)} damage" for term in attempt.extra_damage]
        if attempt.repeats > 1:
            parts.insert(0, counted(attempt.repeats, "attack"))
        if special and special.surprise:
            parts.append(
                f"with surprise {signed(special.surprise)}, damage × {special.surprise_multiplier}"
            )
        if weapon.state in ammunition.NEEDS_RESTART:
            parts.append("malfunctioning: the next success restarts it, and does no damage")
        return " · ".join(parts)
    if talent := attempt.talent:
        reasons = (g.reason for g in build.grants if g.talent_in(build.rulebook) == talent)
        return " ".join([talent_detail(talent), *(f"Granted: {why}." for why in reasons)]).strip()
    if special and attempt.key == special.slug:
        area = build.rulebook.name_of(special.area)
        text = f"No roll is needed if you can argue that {area} applies."
        if special.source:  # The book's are in the rules that every player has read.
            text = f"{special.summary.rstrip('.')}. {text}"
        if _helps_attacks(special):
            text += " To attack, roll a weapon, which gets this specialty's bonus where it applies."
        return text
    return ""


def _helps_attacks(special: book.Specialization) -> bool:
    return bool(special.melee or special.ranged or special.surprise)


def talent_detail(talent: book.Talent) -> str:
    facts = {"Takes": talent.use, "Range:": talent.range, "Lasts:": talent.lasts}
    return " ".join(
        [full_account(talent), *(f"{name} {text}." for name, text in facts.items() if text)]
    )


def present_switches(kit: Kit, companions_abilities: Collection[str] = ()) -> Iterator[Switch]:
    """Yield the effects that the character is under or could be, then its own modifiers."""
    on = {effect.key for effect in kit.effects}
    time_left = {e.key: tell_minutes(e.minutes) for e in kit.effects if e.minutes}
    own = effects_switched_on_by(talents(kit.build))
    possible = possible_effects(kit.build, companions_abilities)
    for slug, entry in kit.rulebook.effects.items():
        if slug in on or entry in possible:
            at_hand = slug in on or slug in own
            detail, left = tell_modifiers(entry.modifiers) or entry.prompt, time_left.get(slug, "")
            yield Switch(slug, entry.name, detail, slug in on, at_hand, time_left=left)
    for effect in kit.effects:
        if effect.is_custom:
            detail, left = tell_modifiers(effect.modifiers), time_left.get(effect.key, "")
            yield Switch(effect.key, effect.name, detail, effect.on, True, True, left)


def tell_situation(situation: Situation) -> list[str]:
    """Return the options that are folded out of sight. The target is always on show."""
    typed = {name: getattr(situation, field) for name, field in DEFENSE_FIELDS.items()}
    told = [
        *(f"{name} {signed(value)}" for name, value in typed.items() if value is not None),
        situation.modifier and f"modifier {signed(situation.modifier)}",
        situation.distance and f"{situation.distance} ft",
        situation.surprise and "surprise",
        situation.prepared and "prepared",
        situation.single and "one attack at a time",
    ]
    return [str(part) for part in told if part]
