"""The editor's questions about archetypes, classes and specializations."""

from collections.abc import Iterable
from itertools import count

from rules.engine import book, bounds
from rules.engine.packs.pack import Row
from rules.engine.words import a_few, list_label, listed

from ...queries.versions import Facts
from ..base import ModifierField
from . import parts
from .parts import Fields, FormPart, Group, NumbersField, any_of, line, number, one_of, tick

MOST_NAMED = 6
_CHOICE_NAMES = ("Weapon", "Second weapon", "Third weapon", "Fourth weapon")


class ArchetypePart(FormPart):
    START = {"partners": ["warrior"]}

    def make_groups(self) -> Iterable[Group]:
        yield self.words()
        names = {slug: entry.name for slug, entry in self.rulebook.characteristics.items()}
        free = number("One of the player's choice", bounds.MAX_MODIFIER)
        fields = parts.modifier_fields(names) | {"free_bonus": free}
        advice = "The book's aliens have +1 in one and −1 in another."
        yield Group("Characteristics", fields, advice, is_compact=True)
        yield Group(
            "Choices",
            {
                "partners": any_of("It can take these classes", self.rulebook.classes.values()),
                "detects": tick("Its player names one thing that its ability detects"),
            },
        )
        yield self.picture()

    def read(self, row: Row) -> Facts:
        return super().read(row) | parts.read_modifiers(row, book.CHARACTERISTICS)

    def write(self, facts: Facts) -> Row:
        return {
            **{name: facts[name] or "" for name in ("name", "fiction", "icon")},
            "modifiers": parts.write_modifiers(facts, book.CHARACTERISTICS),
            "free_bonus": facts["free_bonus"] or 0,
            "partners": facts["partners"] or [],
            "detects": bool(facts["detects"]),
        }


class SpecializationPart(FormPart):
    START = {"area": "military"}

    def make_groups(self) -> Iterable[Group]:
        areas = {slug: area.name for slug, area in self.rulebook.areas.items()}
        summary = line("What it is for", "Such as “Locks and alarms”.")
        yield self.words(summary=summary, area=one_of("Area of Expertise", areas))
        fields = {
            "melee": ModifierField(label="Melee attacks"),
            "ranged": ModifierField(label="Ranged attacks"),
            "surprise": ModifierField(label="To hit, with surprise"),
            "surprise_multiplier": number("Times the damage, with surprise", 10, least=1),
        }
        yield Group("In a fight", fields, "Most change none of these.", is_compact=True)
        yield self.picture()

    def write(self, facts: Facts) -> Row:
        bonuses = {name: facts[name] or 0 for name in ("melee", "ranged", "surprise")}
        multiplier = {"surprise_multiplier": facts["surprise_multiplier"] or 1}
        return super().write(facts) | bonuses | multiplier


class ClassPart(FormPart):
    START = {
        "hit_points": [6, 12, 18],
        "bab": [6, 6, 7],
        "attacks": [1, 1, 1],
        "armor": True,
        "partners": ["human"],
        "weapons": [{"slug": "weapon", "name": "Weapon", "options": ["sword", "pistol"]}],
    }

    def make_groups(self) -> Iterable[Group]:
        partners = any_of("Who can take it", self.rulebook.archetypes.values())
        summary = line("What sets it apart", "Leave it empty to have it written from the rest.")
        yield self.words(summary=summary, partners=partners)
        most = bounds.MAX_MODIFIER
        numbers: Fields = {
            "hit_points": NumbersField("Hit points", 1, bounds.MAX_HIT_POINTS, required=True),
            "bab": NumbersField("BAB", -most, most, required=True),
            "attacks": NumbersField("Attacks a round", 1, bounds.MAX_ATTACKS, required=True),
        }
        advice = (
            "A number for each level. It goes as high as its hit points do, "
            "and a shorter list repeats its last number."
        )
        yield Group("At each level", numbers, advice)
        picks: Fields = {
            field: NumbersField(
                list_label(name), 0, bounds.MAX_PICKS, help_text=self._on_offer(name)
            )
            for field, name in self._lists().items()
        }
        picks["abilities"] = NumbersField(
            "Abilities", 0, bounds.MAX_PICKS, help_text=_names_of(self.rulebook.abilities.values())
        )
        advice = "How many it has at each level, such as 1, 1, 2. A new power can begin a new list."
        yield Group("Powers and abilities to pick", picks, advice, is_folded=True)
        weapons = self.rulebook.weapons.values()
        gear: Fields = {
            f"weapons_{place}": any_of(f"{'And one' if place else 'One'} of these weapons", weapons)
            for place in range(self._weapon_choices())
        }
        yield Group("Starts with", gear | {"armor": tick("One armor, as well as a shield")})
        yield self.picture()

    def _lists(self) -> dict[str, str]:
        """Return each list of powers, by the name of its field."""
        names = sorted({power.list for power in self.rulebook.powers.values()} - {""})
        return {f"list_{name.encode().hex()}": name for name in names}

    def _on_offer(self, name: str) -> str:
        return _names_of(self.rulebook.powers[slug] for slug in self.rulebook.powers_in(name))

    def _weapon_choices(self) -> int:
        """Return how many to ask about, which leaves room for one more."""
        has = len(self.row.get("weapons", ()))
        return max(has + 1, 2)

    def read(self, row: Row) -> Facts:
        counts = {field: row.get("powers", {}).get(name) for field, name in self._lists().items()}
        slots = {f"weapons_{n}": slot["options"] for n, slot in enumerate(row.get("weapons", ()))}
        usual = {"bab": row.get("bab") or [0], "attacks": row.get("attacks") or [1]}
        return super().read(row) | counts | slots | usual

    def write(self, facts: Facts) -> Row:
        def padded(values: list[int] | None) -> list[int]:
            missing = len(facts["hit_points"]) - len(values or ())
            return values + values[-1:] * missing if values else []

        lists = self._lists().items()
        return {
            **{name: facts[name] or "" for name in ("name", "fiction", "summary", "icon")},
            **{name: padded(facts[name]) for name in ("hit_points", "bab", "attacks", "abilities")},
            "powers": {
                name: padded(facts[field]) for field, name in lists if any(facts[field] or ())
            },
            "weapons": list(self._slots(facts)),
            "armor": bool(facts["armor"]),
            "partners": facts["partners"] or [],
        }

    def _slots(self, facts: Facts) -> Iterable[Row]:
        """Yield the class's choices of starting weapon.

        A choice keeps its name, such as Gun, only for as long as it gains no other kind.
        """
        had = self.row.get("weapons", [])
        for place in range(self._weapon_choices()):
            if options := facts[f"weapons_{place}"]:
                old = had[place] if place < len(had) else {}
                if self._kinds(options) <= self._kinds(old.get("options", ())):
                    is_same = set(options) == set(old["options"])
                    yield old if is_same else old | {"options": options}
                else:
                    name = _CHOICE_NAMES[min(place, len(_CHOICE_NAMES) - 1)]
                    taken = {slot["slug"] for slot in had}
                    fresh = next(
                        f"weapon-{n}" for n in count(10 * place) if f"weapon-{n}" not in taken
                    )
                    yield {"slug": old.get("slug", fresh), "name": name, "options": options}

    def _kinds(self, slugs: Iterable[str]) -> set[bool]:
        return {bool(self.rulebook.weapons[slug].range_step) for slug in slugs}

    def complaints(self, facts: Facts) -> Iterable[tuple[str, str]]:
        levels = len(facts["hit_points"])
        on_offer = {field: len(self.rulebook.powers_in(n)) for field, n in self._lists().items()}
        on_offer["abilities"] = len(self.rulebook.abilities)
        for field in ("bab", "attacks", *on_offer):
            if len(facts[field]) > levels:
                yield field, f"Its hit points go to level {levels}, so give no more than that here."
            elif field in on_offer and max(facts[field], default=0) > on_offer[field]:
                yield field, f"It has only {on_offer[field]} to pick from. Make more first."
        seen: set[str] = set()
        for place in range(self._weapon_choices()):
            if twice := seen.intersection(facts[f"weapons_{place}"]):
                names = listed(sorted(map(self.rulebook.name_of, twice)))
                yield f"weapons_{place}", f"{names} can be in only one of the choices."
            seen.update(facts[f"weapons_{place}"])


def _names_of(entries: Iterable[book.Entry]) -> str:
    return f"{a_few([entry.name for entry in entries], MOST_NAMED)}."
