"""A character as a sheet, for the page, the builder's preview, paper and files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rules.engine import book, sheet
from rules.engine.action import Term, Total
from rules.engine.attempts import ATTACKS, DEFENSE_FIELDS, EXPERTISE, Situation, attempts, talents
from rules.engine.build import Build, missing
from rules.engine.emblems import by_name
from rules.engine.fold import Standing
from rules.engine.kit import MELEE, RANGED, Gear, Kit
from rules.engine.rule_changes import slugs_in_use
from rules.engine.rulebook import Rulebook
from rules.engine.words import listed, signed

from ..models import Character
from ..models.characters import TEXT_FIELDS
from .attempts import Action, Group, present_action, present_group
from .emblem import Emblem, emblem_of
from .inventory import ItemView, present_item

OWN_MARK = "§"  # on paper, beside whatever is a table's own


@dataclass(frozen=True)
class Stat:
    slug: str
    name: str
    value: int
    source: str  # where the value comes from
    descriptor: str


@dataclass(frozen=True)
class Particulars:
    """What a character has gathered in play, beyond its kit."""

    wounds: int = 0
    credits: int = 0
    quirks: Sequence[str] = ()
    texts: Mapping[str, str] = field(default_factory=dict)  # Markdown, by field
    portrait: bytes = b""
    standing: Standing = field(default_factory=Standing)
    emblem: Emblem | None = None  # of a stored character, which may have chosen its own


@dataclass(frozen=True)
class Sheet:
    kit: Kit
    particulars: Particulars
    description: str
    emblem: Emblem
    stats: list[Stat]
    defenses: dict[str, dict[str, Total]]  # by circumstance, then by attack type
    numbers: sheet.Numbers | None  # None until it has a class
    actions: dict[str, list[Action]]  # by heading; none is empty
    gear: list[ItemView]
    missing: dict[str, str]
    move: int = book.MOVE

    @property
    def build(self) -> Build:
        return self.kit.build

    @property
    def defense(self) -> dict[str, Total]:
        """Return the Defense against each type of attack, whoever attacks and however."""
        return {kind: sheet.defense(self.kit, kind) for kind in book.ATTACK_TYPES}

    @property
    def hp(self) -> int:
        return max(self.numbers.max_hp.value - self.particulars.wounds, 0) if self.numbers else 0

    @property
    def roll_options(self) -> list[str]:
        """Return the fields of a `Situation` that matter to this character but not to everyone."""
        own = talents(self.build)
        fields = sorted({DEFENSE_FIELDS[talent.versus] for talent in own if talent.versus})
        if self.numbers and self.numbers.attacks > 1:
            fields.append("single")
        return fields

    @property
    def own_rules(self) -> list[str]:
        """Return the names of all that it has from a table's own rules, with any grants."""
        rulebook = self.kit.rulebook
        if not rulebook.packs and not self.build.grants:
            return []
        entries = (rulebook.entries[slug] for slug in slugs_in_use(self.kit))
        names = sorted({entry.name for entry in entries if entry.source})
        return [*names, *(f"{g.told(rulebook)} ({g.reason})" for g in self.build.grants)]

    @property
    def own_rules_note(self) -> str:
        names = self.own_rules
        return f"{OWN_MARK} The table's own: {listed(names)}." if names else ""

    @property
    def is_armed(self) -> bool:
        return ATTACKS in self.actions

    @property
    def groups(self) -> list[Group]:
        return [present_group(heading, actions) for heading, actions in self.actions.items()]

    @property
    def stowed_weapons(self) -> list[Gear]:
        gear = self.kit.gear
        return [item for item in gear if item.is_weapon and item.quantity and not item.equipped]

    @property
    def expertise(self) -> list[Action]:
        return self.actions.get(EXPERTISE, [])

    @property
    def belongings(self) -> list[str]:
        credits = [f"Credits: {self.particulars.credits:,}"] if self.particulars.credits else []
        return [*(str(item) for item in self.gear if item.gear.quantity), *credits]

    @property
    def sections(self) -> dict[str, str]:
        """Return the texts that aren't empty, by heading."""
        texts = self.particulars.texts.items()
        return {name.replace("_", " ").capitalize(): text for name, text in texts if text.strip()}


def present_sheet(
    kit: Kit, particulars: Particulars | None = None, situation: Situation | None = None
) -> Sheet:
    build, particulars = kit.build, particulars or Particulars()
    actions: dict[str, list[Action]] = {}
    for attempt in attempts(kit, situation or Situation()) if build.character_class else ():
        actions.setdefault(attempt.group, []).append(present_action(attempt, build))
    return Sheet(
        kit=kit,
        particulars=particulars,
        description=describe(build),
        emblem=particulars.emblem or by_name(build.name, build.character_class, build.archetype),
        stats=list(_stats(build)),
        defenses=_defenses(kit),
        numbers=sheet.numbers(kit) if build.character_class else None,
        actions=actions,
        gear=[present_item(item, kit.rules) for item in kit.gear],
        missing=missing(build),
    )


def texts_of(source: object, *, private: bool) -> dict[str, str]:
    """Return a character's long texts, by field.

    Private notes are dropped here, so that no kind of output can show them by mistake.
    """
    return {n: getattr(source, n) for n in TEXT_FIELDS if private or n != "private_notes"}


def particulars_of(character: Character, *, private: bool) -> Particulars:
    texts = texts_of(character, private=private)
    quirks = character.all_quirks
    return Particulars(
        character.wounds, character.credits, quirks, texts, emblem=emblem_of(character)
    )


def present_for_paper(character: Character, *, private: bool = False) -> Sheet:
    """Return a character's sheet for printing. Effects are left out, since they soon pass."""
    portrait = bytes(character.portrait.jpeg) if character.portrait_tag else b""
    particulars = replace(
        particulars_of(character, private=private), portrait=portrait, standing=character.standing
    )
    return present_sheet(replace(character.kit, effects=()), particulars)


def class_and_level(character_class: str, level: int, rulebook: Rulebook) -> str:
    return f"{rulebook.name_of(character_class) or 'Level'} {level}"


def describe(build: Build) -> str:
    archetype = build.rulebook.name_of(build.archetype)
    kind = f"{build.species} ({archetype})" if build.species and archetype else archetype
    class_ = class_and_level(build.character_class, build.level, build.rulebook)
    return " · ".join(filter(None, [kind, class_, "off-book" if build.off_book else ""]))


def tell_terms(total: Total) -> str:
    told = total.told()
    return ", ".join(f"{term.label} {value}{_mark(term)}" for term, value in told)


def _mark(term: Term) -> str:
    return OWN_MARK if term.own else "†" if term.ruling else ""


def _stats(build: Build) -> Iterator[Stat]:
    for slug, value in sheet.characteristics(build).items():
        entry = build.rulebook.characteristics[slug]
        granted = [grant for grant in build.grants if grant.adjusts == slug]
        is_inborn = value != sum(grant.amount for grant in granted)
        sources = [build.rulebook.name_of(build.archetype)] if is_inborn else []
        source = ", ".join([*sources, *(f"{g.reason} {signed(g.amount)}" for g in granted)])
        descriptor = next((word for word in entry.descriptors if word in build.descriptors), "")
        yield Stat(slug, entry.name, value, source, descriptor)


def _defenses(kit: Kit) -> dict[str, dict[str, Total]]:
    """Return the rows of Defense: just one, unless an effect makes it matter who attacks or how."""

    def matters(target: str) -> bool:
        return any(term.value for term in kit.terms(target))

    ways = [MELEE, RANGED] if matters("defense-melee") or matters("defense-ranged") else [""]
    foes = {"": False, "evil": True} if matters("defense-evil") else {"": False}
    return {
        " ".join(filter(None, (foe, way))): {
            kind: sheet.defense(kit, kind, way=way, evil=evil) for kind in book.ATTACK_TYPES
        }
        for foe, evil in foes.items()
        for way in ways
    }
