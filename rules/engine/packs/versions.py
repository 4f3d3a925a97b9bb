"""Adding, updating and retiring whole packs, and finding those that a character needs."""

import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from .. import book
from ..refusal import Refusal
from ..rulebook import SECTIONS, Rulebook
from .compiling import rulebook_of
from .editing import Packs
from .layers import NESTED
from .pack import Pack
from .reading import read_pack


def with_packs(packs: Packs, new: Sequence[Pack], *, last: str = "") -> Packs:
    """Return the packs with the new ones, which keep their order among themselves.

    Each takes the place of any that has its id. The pack whose id is `last` stays on top.
    """
    if twice := [id for id, times in Counter(pack.id for pack in new).items() if times > 1]:
        raise Refusal(f"two packs have the id “{twice[0]}”.")
    by_id, order = {pack.id: pack for pack in (*packs, *new)}, [pack.id for pack in packs]
    limit = len(order)  # the place of the new pack that follows this one
    for pack in reversed(new):
        if pack.id not in order[:limit]:
            order = [*order[:limit], pack.id, *(id for id in order[limit:] if id != pack.id)]
        limit = order.index(pack.id)
    return tuple(by_id[id] for id in sorted(order, key=lambda id: id == last))


def leaving_alone(pack: Pack, other_id: str) -> Pack:
    """Return the pack without its amendments to another pack's entries."""
    data, prefix = pack.data(), f"{other_id}."
    for section in SECTIONS.keys() & data.keys():
        data[section] = [row for row in data[section] if not row["slug"].startswith(prefix)]
    for key in {"hide", "show"} & data.keys():
        data[key] = [slug for slug in data[key] if not slug.startswith(prefix)]
    return Pack.of(data)


def slugs_made_by(pack: Pack) -> set[str]:
    data = pack.data()
    rows = [row for section in SECTIONS for row in data.get(section, ())]
    rows += [
        row[nested]
        for section, nested in NESTED.items()
        for row in data.get(section, ())
        if isinstance(row.get(nested), dict)
    ]
    return {row["slug"] for row in rows if pack.owns(str(row.get("slug")))}


def keeping_dropped(old: Pack, new: Pack) -> Pack:
    """Return the new version, with the entries that it drops kept as retired."""
    was, data = old.data(), new.data()
    dropped = slugs_made_by(old) - slugs_made_by(new)
    for section in SECTIONS:
        kept = [row for row in was.get(section, ()) if row["slug"] in dropped]
        data[section] = [*data.get(section, ()), *kept]
        data["hide"] = list(dict.fromkeys([*data.get("hide", ()), *(row["slug"] for row in kept)]))
    return read_pack(data)


def retired(pack: Pack) -> Pack:
    """Return the pack with all that it added hidden, and with nothing else hidden."""
    data = pack.data()
    slugs = (row["slug"] for section in SECTIONS for row in data.get(section, ()))
    return Pack.of(data | {"hide": list(dict.fromkeys(filter(pack.owns, slugs))), "show": []})


def needed_for(slugs: Collection[str], class_slug: str, level: int, rulebook: Rulebook) -> Packs:
    """Return the packs that a character with these entries needs, to be the same and to grow."""
    if not rulebook.packs:
        return ()
    wanted, class_ = set(slugs), rulebook.classes.get(class_slug)
    if class_:
        wanted.update(slug for name in class_.powers for slug in rulebook.powers_in(name))
        wanted.update(rulebook.abilities if any(class_.abilities) else ())
    elif level not in book.LEVELS:  # Only a class can take a name-only character that high.
        return rulebook.packs
    has_more_levels = bool(class_ and class_.levels[-1] not in book.LEVELS)
    needed = {
        pack
        for pack in rulebook.packs
        if not _entries_in(pack).isdisjoint(wanted) or (has_more_levels and _has_levels(pack))
    }
    # A pack that is needed also needs those that it builds on.
    for pack in reversed(rulebook.packs):
        if pack in needed:
            needed.update(each for each in rulebook.packs if each.id in _ids_named_in(pack))
    packs = tuple(pack for pack in rulebook.packs if pack in needed)
    return packs if _stand_alone(packs) else rulebook.packs


@lru_cache(maxsize=256)
def _entries_in(pack: Pack) -> frozenset[str]:
    data = pack.data()
    amended = {row["slug"] for section in SECTIONS for row in data.get(section, ())}
    return frozenset(amended | slugs_made_by(pack))


@lru_cache(maxsize=256)
def _has_levels(pack: Pack) -> bool:
    return "level_at" in json.loads(pack.text)


@lru_cache(maxsize=256)
def _ids_named_in(pack: Pack) -> frozenset[str]:
    return frozenset(re.findall(r'"([a-z0-9_-]+)\.[a-z0-9]', pack.text))


@lru_cache(maxsize=256)
def _stand_alone(packs: Packs) -> bool:
    try:
        rulebook_of(packs)
    except Refusal:
        return False
    return True


def for_one_character(pack: Pack, slugs: Collection[str], *, with_levels: bool) -> Pack:
    """Return the pack retired, and with no amendment but to these entries."""
    data = retired(pack).data()
    for section in SECTIONS.keys() & data.keys():
        data[section] = [
            row for row in data[section] if pack.owns(row["slug"]) or row["slug"] in slugs
        ]
    return Pack.of(data | {"names": {}, "colossi": {}} | ({} if with_levels else {"level_at": {}}))
