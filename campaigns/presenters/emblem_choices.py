"""The options on the page that changes an emblem, each drawn as it would look."""

from dataclasses import dataclass

from rules.engine import book
from rules.engine.emblems import Emblem, suggestions

from ..models import Character
from ..queries.emblems import class_and_archetype, companions, emblem_of

MOST_BESIDE = 12


@dataclass(frozen=True)
class Option:
    slug: str
    name: str
    emblem: Emblem
    is_ticked: bool


@dataclass(frozen=True)
class EmblemChoices:
    preview: Emblem
    description: str
    colours: list[Option]
    suggested: list[Option]
    others: list[Option]
    beside: list[tuple[str, Emblem]]  # companions' names and emblems, the most alike first
    twin: str  # the name of a companion that wears the very same


def present_choices(character: Character, ticked: Emblem) -> EmblemChoices:
    icons = {
        slug: Option(slug, entry.name, Emblem(slug, ticked.colour), slug == ticked.icon)
        for slug, entry in book.EMBLEMS.items()
    }
    suggested = suggestions(*class_and_archetype(character))
    beside = [(other.name, emblem_of(other)) for other in companions(character)]
    if len(beside) > MOST_BESIDE:
        beside.sort(key=lambda pair: (pair[1].icon != ticked.icon, pair[1].colour != ticked.colour))
    return EmblemChoices(
        preview=ticked,
        description=f"{icons[ticked.icon].name}, in {book.COLOURS[ticked.colour].name.lower()}",
        colours=[
            Option(slug, entry.name, Emblem(ticked.icon, slug), slug == ticked.colour)
            for slug, entry in book.COLOURS.items()
        ],
        suggested=[icons[slug] for slug in suggested],
        others=[option for slug, option in icons.items() if slug not in suggested],
        beside=beside[:MOST_BESIDE],
        twin=next((name for name, emblem in beside if emblem == ticked), ""),
    )
