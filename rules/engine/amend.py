"""Changing an earlier choice: keep what is still legal, and say what was dropped."""

from dataclasses import dataclass, replace

from .build import Build, Choice, choices_in, needs_detects, surplus, why_not
from .refusal import Refusal
from .words import listed, with_article


@dataclass(frozen=True)
class Revised:
    build: Build
    set_aside: tuple[str, ...]  # dropped picks, offered again when there is room for them
    notices: tuple[str, ...]
    # The names of the picks that were dropped, with the reason for each group of them.
    dropped: tuple[tuple[tuple[str, ...], str], ...] = ()


def revise(old: Build, new: Build, set_aside: tuple[str, ...] = ()) -> Revised:
    """Make `new` legal, field by field."""
    aside = list(set_aside)
    dropped: dict[str, list[str]] = {}
    restored: list[str] = []
    for field, known in new.rulebook.catalog.items():
        new = _in_order_picked(old, new, field)
        aside = surplus(new, field) + aside  # The latest to go are the first to return.
        for slug in surplus(new, field):
            dropped.setdefault(why_not(new, field, slug), []).append(known[slug].name)
            new = new.with_picks(field, tuple(s for s in new.picks(field) if s != slug))
        for choice in choices_in(new, field):
            # Only a choice that has just opened up is refilled; one the player emptied is not.
            if choice not in choices_in(old, field):
                offered = [s for s in aside if s in choice.offered and s not in new.picks(field)]
                back = tuple(dict.fromkeys(offered))[: choice.open_places(new)]
                new = new.with_picks(field, new.picks(field) + back)
                restored += [known[slug].name for slug in back]
        aside = [slug for slug in aside if slug not in new.picks(field)]
        if field == "character_class" and new.level > (top := new.levels[-1]):
            whose = with_article(new.class_entry.name) if new.class_entry else "a character"
            dropped[f"{whose} goes only to level {top}"] = [f"level {new.level}"]
            new = replace(new, level=top)
    notices = [f"Dropped {listed(names)}: {reason}." for reason, names in dropped.items()]
    if restored:
        notices.append(f"Brought back {listed(restored)} from before.")
    groups = tuple((tuple(names), reason) for reason, names in dropped.items())
    return Revised(new, tuple(dict.fromkeys(aside)), tuple(notices), groups)


def unlawful_picks(build: Build) -> list[str]:
    """Return a phrase for each group of picks that the rules don't allow, with the reason."""
    return [f"{listed(names)}: {reason}" for names, reason in revise(build, build).dropped]


def _in_order_picked(old: Build, new: Build, field: str) -> Build:
    """Order a field so that the picks to give up come last."""
    known = new.rulebook.catalog[field]
    picks = [slug for slug in dict.fromkeys(new.picks(field)) if slug in known]
    earlier = [slug for slug in old.picks(field) if slug in picks]
    fresh = [slug for slug in picks if slug not in earlier]
    new = new.with_picks(field, (*earlier, *fresh))
    # One pick too many means "this one instead", so a fresh pick outranks the earlier ones.
    return new.with_picks(field, (*fresh, *earlier)) if surplus(new, field) else new


def without_unused_words(build: Build) -> Build:
    """Return the build without the typed words that its archetype has no use for.

    A draft holds on to them in case their archetype returns, but a character doesn't.
    """
    archetype = build.archetype_entry
    return replace(
        build,
        detects=build.detects if needs_detects(build) else "",
        ability_name=build.ability_name if archetype and archetype.ability else "",
    )


def open_talent_choices(build: Build) -> list[Choice]:
    every = choices_in(build, "powers") + choices_in(build, "abilities")
    return [choice for choice in every if choice.open_places(build) and not choice.optional]


def with_new_talents(build: Build, picks: tuple[str, ...]) -> Build:
    """Fill exactly the places that a new level has opened."""
    for choice in open_talent_choices(build):
        held, places = build.picks(choice.field), choice.open_places(build)
        new = tuple(slug for slug in choice.offered if slug in picks and slug not in held)
        if len(new) != places:
            raise Refusal(f"{choice.label}: choose {places}.")
        build = build.with_picks(choice.field, held + new)
    return build
