"""Keeping a sheet open when a stored character names something that its rules don't have.

No action leaves a character like that, but a database that was edited by hand can.
"""

from dataclasses import replace

from . import book
from .build import GEAR, Build
from .packs.compiling import USUAL_ICONS
from .rulebook import SECTIONS

_SECTION_OF = {
    "archetype": "archetypes",
    "character_class": "classes",
    "powers": "powers",
    "abilities": "abilities",
    "specialization": "specializations",
}


def readable(build: Build) -> Build:
    """Return the build, with a hidden and harmless entry in its rules for each that they lack."""
    rulebook, class_ = build.rulebook, build.class_entry
    unknown = [
        (field, slug)
        for field, known in rulebook.catalog.items()
        if field not in (*GEAR, "bonus")
        for slug in build.picks(field)
        if slug not in known
    ]
    if class_ and build.level > class_.levels[-1]:
        build = replace(build, level=class_.levels[-1])
    for field, slug in unknown:
        section = _SECTION_OF[field]
        entries = {**rulebook.section(section), slug: _stand_in(section, slug, build)}
        rulebook = replace(
            rulebook,
            key=f"{rulebook.key} without {section} {slug} at {build.level}",
            retired=rulebook.retired | {slug},
            **{section: entries},  # type: ignore[arg-type]
        )
    return replace(build, rulebook=rulebook) if unknown else build


def _stand_in(section: str, slug: str, build: Build) -> book.Entry:
    kind, ones = SECTIONS[section], (1,) * build.level
    needs = {
        "classes": {
            "hit_points": ones,
            "bab": (0,) * build.level,
            "attacks": ones,
            "archetypes": (build.archetype,),
            "starts_with": "nothing",
        },
        "archetypes": {"classes": build.picks("character_class")},
        "specializations": {"area": next(iter(book.AREAS))},
    }
    name = f"Unknown ({slug})"
    return kind(slug=slug, name=name, icon=USUAL_ICONS[kind], **needs.get(section, {}))  # type: ignore[arg-type]
