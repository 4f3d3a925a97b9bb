"""What works, but may not be what a pack's author meant."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..rulebook import SECTIONS, Rulebook
from ..words import a_few, listed
from .compiling import ICONS
from .contradictions import FIRST_NEW_LEVEL
from .layers import Layers

MOST_NAMED = 6


def doubts(rulebook: Rulebook) -> list[str]:
    if not rulebook.packs:
        return []
    return [*_out_of_reach(rulebook), *_namesakes(rulebook), *_levels(rulebook), *guesses(rulebook)]


def _out_of_reach(rulebook: Rulebook) -> Iterator[str]:
    for slug in sorted(rulebook.hidden - rulebook.retired):
        lacks = "class to take" if slug in rulebook.archetypes else "archetype that can take it"
        yield f"{rulebook.name_of(slug)} has no {lacks}, so the builder doesn't offer it."
    lists = {name for class_ in rulebook.classes.values() for name in class_.powers}
    unpicked: defaultdict[str, list[str]] = defaultdict(list)
    for power in rulebook.offered(rulebook.powers.values()):
        if power.list not in lists:
            unpicked[power.list].append(power.name)
    for name, powers in unpicked.items():
        why = (
            f"No class picks from list {name} yet" if name else "A power needs a list to be picked"
        )
        yield f"{why}, so only a referee can grant {a_few(powers, MOST_NAMED)}."


def _namesakes(rulebook: Rulebook) -> Iterator[str]:
    for section in (name for name in SECTIONS if name != "effects"):
        names = Counter(
            entry.name for entry in rulebook.offered(rulebook.section(section).values())
        )
        for name in (name for name, times in names.items() if times > 1):
            yield f"More than one entry is called {name}. You can rename or hide one."


def _levels(rulebook: Rulebook) -> Iterator[str]:
    earned, reached = max(rulebook.level_at, default=FIRST_NEW_LEVEL - 1), rulebook.levels[-1]
    if reached > earned:
        yield f"No number of adventures earns level {earned + 1}, so only a referee can grant it."
    classes = rulebook.offered(rulebook.classes.values())
    for top in sorted({class_.levels[-1] for class_ in classes}):
        if top < earned:
            names = [class_.name for class_ in classes if class_.levels[-1] == top]
            yield f"{listed(names)} {'stop' if names[1:] else 'stops'} at level {top}."


def guesses(rulebook: Rulebook) -> Iterator[str]:
    """Yield a sentence for each thing that had to be decided for a pack."""
    rows = Layers.of(rulebook.packs).rows
    for row in rows["classes"].values():
        if not row.get("bab"):
            yield f"{row['name']} has no BAB, so it is 0."
        options = [slug for slot in row.get("weapons", ()) for slug in slot["options"]]
        if len(set(options)) < len(options):
            yield f"{row['name']} has a weapon in two choices, and is offered it only in the first."
    for row in (row for section in rows.values() for row in section.values()):
        if row.get("icon") and row["icon"] not in ICONS:
            yield f"There is no picture “{row['icon'][:40]}”, so {row['name']} has the usual one."
