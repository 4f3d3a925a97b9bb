"""What the rules promise of every Colossus. The geometry here owes nothing to the generator's."""

import math
import random
import re
from collections import Counter
from itertools import combinations

import pytest

from rules.engine import book
from rules.engine.refusal import Refusal
from rules.engine.sites import danger
from rules.engine.sites.colossus import roll_colossus
from rules.engine.sites.lore import our_lore
from rules.engine.sites.rerolls import words_in
from rules.engine.table_results import monsters_in

# Rooms at least and at most, loops, locked and hidden doors, and factions.
SIZES = {"small": (6, 8, 0, 0, 1), "medium": (10, 14, 1, 1, 1), "large": (18, 24, 2, 1, 2)}
TOGETHER = [
    {"brain-lord", "mechan"},
    {"mephisian", "shadow-beast", "zutharian"},
    {"flesh-eater", "fleshless"},
    {"space-witch", "possessed"},
    {"mooniac"},
    {"sand-rat", "giant-glow-bug", "megaspider"},
]


def seeded(seed):
    uniform = random.Random(seed).random
    return lambda sides: int(uniform() * sides) + 1


@pytest.fixture
def unsimulated(monkeypatch):
    """Guess at fights' odds, since simulating them is slow, and `test_danger.py` covers it."""

    def guess(party, monsters, dice, runs):
        return 1 / (1 + math.exp(2.6 * (danger.threat_of(monsters) - 5.2)))

    monkeypatch.setattr(danger, "wins", guess)


def steps_from(start, doors):
    steps = {start: 0}
    for depth in range(1, 30):
        for door in doors:
            for near, far in ((door.start, door.end), (door.end, door.start)):
                if steps.get(near) == depth - 1:
                    steps.setdefault(far, depth)
    return steps


def meet(one, other):
    """Return whether two segments have a point in common, by solving for it."""
    (a, b), (c, d) = ([complex(*end) for end in segment] for segment in (one, other))
    divisor = ((b - a).conjugate() * (d - c)).imag
    if not divisor:
        return False
    along_one = ((c - a).conjugate() * (d - c)).imag / divisor
    along_other = ((c - a).conjugate() * (b - a)).imag / divisor
    return 0 <= along_one <= 1 and 0 <= along_other <= 1


def corners(room):
    right, bottom = room.x + room.width, room.y + room.height
    return [(room.x, room.y), (right, room.y), (right, bottom), (room.x, bottom)]


def walls(outline):
    return list(zip(outline, [*outline[1:], outline[0]], strict=True))


def is_inside(point, outline):
    return sum(meet((point, (9_999.3, 7_777.7)), wall) for wall in walls(outline)) % 2 == 1


def check_doors(site, loops, special):
    visible = [door for door in site.doors if door.kind != "hidden"]
    assert set(steps_from(site.entrance, visible)) == set(site.by_number)
    assert steps_from(site.entrance, site.doors)[site.heart] >= 3
    assert len(visible) - len(site.rooms) + 1 == loops
    assert len({frozenset((door.start, door.end)) for door in site.doors}) == len(site.doors)
    for kind in ("locked", "hidden"):
        assert sum(bool(door.text) for door in site.doors if door.kind == kind) == special
    without_keys = steps_from(site.entrance, [door for door in visible if door.kind == "open"])
    for door in visible:
        if door.kind == "locked":
            assert door.key
            assert door.key_room in without_keys
            assert not {door.start, door.end} <= without_keys.keys(), "the lock bars nothing"


def check_shapes(site):
    for one, other in combinations(site.rooms, 2):
        (x, y), (other_x, other_y) = one.centre, other.centre
        is_beside = 2 * abs(x - other_x) > one.width + other.width
        assert is_beside or 2 * abs(y - other_y) > one.height + other.height
    passages = {
        (door.start, door.end): (site.by_number[door.start].centre, site.by_number[door.end].centre)
        for door in site.doors
    }
    for (ends, one), (other_ends, other) in combinations(passages.items(), 2):
        assert set(ends) & set(other_ends) or not meet(one, other)
    for room in site.rooms:
        passing = [passage for ends, passage in passages.items() if room.number not in ends]
        assert not any(meet(each, wall) for wall in walls(corners(room)) for each in passing)
        assert any(is_inside(room.centre, outline) for outline in site.hull)


def check_contents(site, factions):
    rooms = site.rooms
    assert len({room.text for room in rooms}) == len({room.name for room in rooms}) == len(rooms)
    shares = {"monsters": 3, "hazard": 6, "wonder": 6, "has_salvage": 3}
    for part, one_in in shares.items():
        assert abs(sum(bool(getattr(room, part)) for room in rooms) - len(rooms) / one_in) <= 0.5
    assert site.by_number[site.heart].salvage
    assert all((room.odds is not None) == bool(room.monsters) for room in rooms)
    assert all(re.search(r"Expertise in .+ helps\.$", room.hazard) for room in rooms if room.hazard)
    slugs = {group.slug for room in rooms for group in room.monsters}
    assert sum(bool(slugs & kin) for kin in TOGETHER) == factions
    met = Counter(
        group.slug for room in rooms for group in room.monsters for _ in range(group.count)
    )
    assert max(met[leader] for leader in ("brain-lord", "mephisian", "space-witch")) <= 1
    assert all([site.name, site.guarded, site.reason, site.occupants])
    [calamity] = [each for each in our_lore().calamities if each.text == site.went_wrong]
    assert sum(any(trace in room.text for trace in calamity.traces) for room in rooms) >= 2
    assert [len(monsters_in(line)) for line in site.wanderers] == [1, 1, 1, 1, 0, 0]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("seeds", [25, pytest.param(500, marks=pytest.mark.sweep)])
def test_every_site_keeps_every_promise(size, seeds, unsimulated):
    least, most, loops, special, factions = SIZES[size]
    party, kinds = danger.usual_party(), set()
    for seed in range(seeds):
        site = roll_colossus(seeded(seed), size, party=party)
        assert least <= len(site.rooms) <= most
        check_doors(site, loops, special)
        check_shapes(site)
        check_contents(site, factions)
        kinds.add(site.kind)
    assert kinds == {"ship", "robot"}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("first", [0, 1_000, 2_000])
def test_nine_in_ten_room_texts_differ_across_eighteen_sites(size, first, unsimulated):
    sites = [roll_colossus(seeded(seed), size) for seed in range(first, first + 18)]
    texts = [room.text for site in sites for room in site.rooms]
    assert len(set(texts)) >= 0.9 * len(texts)


def test_a_campaigns_sites_avoid_each_others_words(unsimulated):
    earlier, sites = "", []
    for seed in range(8):
        sites.append(roll_colossus(seeded(seed), earlier=earlier))
        earlier += words_in(sites[-1])
    for fact in ("name", "guarded", "went_wrong", "reason"):
        assert len({getattr(site, fact) for site in sites}) == 8
    perils = [
        text for s in sites for room in s.rooms for text in (room.hazard, room.wonder) if text
    ]
    assert len(set(perils)) == len(perils)


def test_the_same_seed_gives_the_same_site():
    assert roll_colossus(seeded(7)) == roll_colossus(seeded(7)) != roll_colossus(seeded(8))


def test_an_unknown_size_is_named():
    with pytest.raises(Refusal, match="The size must be small, medium or large"):
        roll_colossus(seeded(1), "huge")


def test_the_tables_are_large_and_name_only_what_the_book_has():
    lore = our_lore()
    assert len({kind.name for kind in lore.rooms if not kind.is_entrance}) >= 60
    texts = [text for kind in lore.rooms for text in kind.texts]
    assert len(set(texts)) == len(texts)
    assert {hazard.expertise for hazard in lore.hazards} <= book.SPECIALIZATIONS.keys()
    kin = [{slug for band in each.bands for slug in band.monsters} for each in lore.factions]
    assert kin == TOGETHER
