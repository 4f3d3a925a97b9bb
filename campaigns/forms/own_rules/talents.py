"""The editor's questions about powers, abilities and effects."""

from collections.abc import Iterable

from django.core.validators import RegexValidator

from rules.engine import book, bounds
from rules.engine.combat.state import inflictable
from rules.engine.packs.contradictions import is_no_time
from rules.engine.packs.pack import Row
from rules.engine.words import listed

from ...queries.versions import Facts
from ..base import NameField
from . import parts
from .parts import DiceTextField, Fields, FormPart, Group, line, number, one_of, paragraph, tick

_PREPARING = f"{book.ACTION.preparation_minutes} minutes' preparation"
_ON_A_CRITICAL = f"Optional: what the result says on a total of {book.ACTION.critical} or more."
# Each way to use a talent: its words, and whether it is rolled, preparable and instant.
WAYS = {
    "roll": ("An action roll", True, False, False),
    "either": (f"An action roll, or {_PREPARING}", True, True, False),
    "action": ("An action, and no roll", False, False, True),
    "prepare": (f"{_PREPARING}, and no roll", False, False, False),
}
DAMAGE, HEALING, JUST_DICE = "damage", "healing", "dice"
OUTCOMES = {"": "No dice", DAMAGE: "Damage", HEALING: "Healing", JUST_DICE: "Dice, to be read out"}
DEFENSES = {
    "": "Nothing",
    "Def": "The target's Defense",
    "Mental Def": "The target's Mental Def",
    "Banish Def": "The target's Banish Def",
}
AIMS = {"": "One target", "kind": "All of one kind", "area": "Everyone in an area"}
_COUNTS = ("reach", "reach_per_level", "minutes", "minutes_per_level")
_ENDINGS = ("ends_on_attack", "ends_with_fight")
_AS_THEY_ARE = ("name", "fiction", "icon", "effect", "critical", "versus", "aim", "switches_on")


def _ending_fields() -> Fields:
    return {
        "ends_on_attack": tick("It ends when whoever is under it attacks"),
        "ends_with_fight": tick("It ends with the fight"),
    }


class TalentPart(FormPart):
    """The fields of a talent.

    Its row is joined with that of its effect, as `talent_effects.joined` does.
    """

    def make_groups(self) -> Iterable[Group]:
        what = paragraph("What it does", "Leave it empty to have it written from the rest.")
        yield self.words(effect=what, **self.list_field())
        how = {
            "way": one_of("It takes", {slug: words for slug, (words, *_) in WAYS.items()}),
            "versus": one_of("The roll adds", DEFENSES),
            "aim": one_of("It is aimed at", AIMS),
        }
        yield Group("Using it", how)
        states = {entry.slug: entry.name for entry in inflictable(self.rulebook)}
        if inflicts := self.row.get("inflicts"):
            states.setdefault(inflicts, self.rulebook.name_of(inflicts))
        outcome = {
            "outcome": one_of("It rolls", OUTCOMES),
            "dice": DiceTextField(label="Dice", required=False, help_text="Such as 1d6+1."),
            "inflicts": one_of("The target is left", {"": "As it was"} | states),
            "rounds": DiceTextField(
                label="Rounds that it stays so", required=False, help_text="Such as 2, or 1d6."
            ),
        }
        advice = "With none of these, it is words with a Roll button, and you say what happens."
        yield Group("When it works", outcome, advice)
        modifiers = parts.modifier_fields(book.MODIFIER_TARGETS) | {
            "on_target": one_of("They apply to", {"": "Its user", "target": "Its target"}),
            **_ending_fields(),
        }
        advice = "For Defense, lower is better."
        yield Group("An effect with modifiers", modifiers, advice, is_folded=True, is_compact=True)
        reach = {
            "reach": number("Range in feet", bounds.MAX_FEET),
            "reach_per_level": number("More feet a level", bounds.MAX_FEET),
            "minutes": number("Lasts, in minutes", bounds.MAX_MINUTES),
            "minutes_per_level": number("More minutes a level", bounds.MAX_MINUTES_PER_LEVEL),
        }
        advice = "Empty means no limit. A round is a minute."
        yield Group("Range and duration", reach, advice, is_folded=True, is_compact=True)
        yield Group("More", self._rarer_fields(), is_folded=True)
        yield self.picture()

    def list_field(self) -> Fields:
        return {}

    def _rarer_fields(self) -> Fields:
        shared = {
            slug: effect.name
            for slug, effect in self.rulebook.effects.items()
            if not effect.talent or slug == self.row.get("switches_on")
        }
        return {
            "critical": line("On a critical", _ON_A_CRITICAL),
            "switches_on": one_of("It puts its user under", {"": "No other effect"} | shared),
            "outer_darkness_immune": tick("The Outer Darkness is immune"),
        }

    def read(self, row: Row) -> Facts:
        facts = super().read(row) | parts.read_modifiers(row, book.MODIFIER_TARGETS)
        if row.get("rolled", True):
            facts["way"] = "either" if row.get("preparable") else "roll"
        else:
            facts["way"] = "action" if row.get("instant") else "prepare"
        has_a_state = row.get("inflicts") or row.get("on_target")
        if has_a_state and not row.get("inflicts_for"):
            facts |= {"dice": "", "rounds": row.get("dice")}
        elif row.get("dice"):
            outcome = HEALING if row.get("heals") else DAMAGE if row.get("is_attack") else JUST_DICE
            facts |= {"outcome": outcome, "rounds": row.get("inflicts_for")}
        return facts | {"on_target": "target" if row.get("on_target") else ""}

    def write(self, facts: Facts) -> Row:
        _, rolled, preparable, instant = WAYS[facts["way"]]
        outcome, rounds = facts["outcome"], facts["rounds"] or ""
        return {
            **{name: facts[name] or "" for name in (*_AS_THEY_ARE, "inflicts", *self.list_field())},
            **{name: facts[name] or 0 for name in _COUNTS},
            **{
                name: bool(facts[name])
                for name in (*_ENDINGS, "outer_darkness_immune", "on_target")
            },
            "rolled": rolled,
            "preparable": preparable,
            "instant": instant,
            "is_attack": outcome == DAMAGE,
            "heals": outcome == HEALING,
            "dice": facts["dice"] if outcome else rounds,
            "inflicts_for": rounds if outcome else "",
            "modifiers": parts.write_modifiers(facts, book.MODIFIER_TARGETS),
        }

    def complaints(self, facts: Facts) -> Iterable[tuple[str, str]]:
        outcome, modifiers = facts["outcome"], parts.write_modifiers(facts, book.MODIFIER_TARGETS)
        has_a_state = facts["inflicts"] or (modifiers and facts["on_target"])
        if outcome and not facts["dice"]:
            yield "dice", "Give the dice, such as 1d6+1."
        if facts["dice"] and not outcome:
            yield "outcome", "Say what the dice are for."
        if outcome == HEALING and (has_a_state or facts["versus"] or facts["aim"]):
            yield (
                "outcome",
                "Healing is for one ally, with no Defense to add and nothing inflicted.",
            )
        if outcome == JUST_DICE and has_a_state:
            yield "outcome", "Dice for how long it lasts go under “Rounds that it stays so”."
        if outcome == DAMAGE and has_a_state and not facts["rounds"]:
            yield "rounds", "Say how long the target stays like that."
        if facts["rounds"] and is_no_time(facts["rounds"]):
            yield "rounds", "It must last at least 1 round."
        if facts["rounds"] and not has_a_state:
            advice = "For an effect on its user, give minutes under “Range and duration” instead."
            yield "rounds", f"These are for what a target is left with. {advice}"
        if modifiers and facts["on_target"] and facts["inflicts"]:
            yield "on_target", "A target gets a condition or modifiers, but not both."
        if modifiers and not facts["on_target"] and facts["switches_on"]:
            yield "switches_on", "Its user gets this effect or the modifiers above, but not both."


class PowerPart(TalentPart):
    START = {"list": "A", "preparable": True}

    def list_field(self) -> Fields:
        names = sorted({power.list for power in self.rulebook.powers.values()} - {""})
        field = NameField(
            label="Its list",
            help_text=f"Classes pick powers by list. There are {listed(names)}; "
            "type another name to begin a new one.",
            max_length=20,
            error_messages={"required": "Name the list that it is in, such as A."},
            validators=[RegexValidator(r"^\w+([ -]\w+)*$", "Use only letters, digits and spaces.")],
        )
        return {"list": field}

    def write(self, facts: Facts) -> Row:
        """Return the power's row. A list's name that differs only in case means the same list."""
        known = {power.list.casefold(): power.list for power in self.rulebook.powers.values()}
        name = facts["list"] or ""
        return super().write(facts) | {"list": known.get(name.casefold(), name)}


class EffectPart(FormPart):
    def make_groups(self) -> Iterable[Group]:
        prompt = line("A reminder", "Optional. A fight shows it while the effect is on.")
        yield Group("", {"name": NameField(), "prompt": prompt})
        fields = parts.modifier_fields(book.MODIFIER_TARGETS) | _ending_fields()
        yield Group("Modifiers", fields, "For Defense, lower is better.", is_compact=True)

    def read(self, row: Row) -> Facts:
        return super().read(row) | parts.read_modifiers(row, book.MODIFIER_TARGETS)

    def write(self, facts: Facts) -> Row:
        return {
            "name": facts["name"],
            "prompt": facts["prompt"] or "",
            "modifiers": parts.write_modifiers(facts, book.MODIFIER_TARGETS),
            **{name: bool(facts[name]) for name in _ENDINGS},
        }
