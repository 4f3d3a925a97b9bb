from dataclasses import replace

import pytest

from rules.engine import book, generator
from rules.engine.combat.duel import fighter_with
from rules.engine.combat.simulate import simulate
from rules.engine.combat.state import Fight, Fighter, roll_hit_points
from rules.engine.house_rules import DEFAULT_RULES
from rules.engine.kit import Kit
from rules.engine.sites.colossus import roll_colossus
from rules.engine.sites.danger import threat_of, usual_party, wins

from .test_promises import seeded

BANDS = {"easy": (0.95, 1), "fair": (0.8, 0.95), "deadly": (0.5, 0.8)}


def fresh_odds(party, room, dice, musters=50, runs=12):
    """Return the party's chance in a room, mustering its monsters many times as a fight would."""
    kinds = [book.MONSTERS[group.slug] for group in room.monsters for _ in range(group.count)]
    won = 0
    for _ in range(musters):
        rolled = [(monster, roll_hit_points(monster, dice)) for monster in kinds]
        foes = [Fighter(str(n), m.name, hp, hp, monster=m) for n, (m, hp) in enumerate(rolled)]
        won += simulate(Fight((*party, *foes)), dice, runs).win.chance
    return won / musters


def monsters_of(room):
    return tuple((book.MONSTERS[group.slug], group.count) for group in room.monsters)


@pytest.mark.sweep
@pytest.mark.parametrize("danger", BANDS)
def test_nine_in_ten_sites_fall_in_the_band_asked_for(danger):
    party, (low, high), within = usual_party(), BANDS[danger], 0
    for seed in range(30):
        site = roll_colossus(seeded(seed), ("small", "medium", "large")[seed % 3], danger)
        fights = {room.monsters: room for room in site.rooms if room.monsters}.values()
        hardest = sorted(fights, key=lambda room: room.odds)[:2]
        dice = seeded(f"again {seed}")
        within += low <= min(wins(party, monsters_of(r), dice, 800) for r in hardest) <= high
    assert within >= 27


def test_a_fights_stated_odds_are_what_a_fresh_simulation_finds():
    site = roll_colossus(seeded(3), "small", "deadly")
    for room in (room for room in site.rooms if room.monsters):
        assert fresh_odds(usual_party(), room, seeded(0)) == pytest.approx(room.odds / 100, abs=0.1)
    assert 50 <= site.by_number[site.heart].odds <= 80


def test_a_stronger_party_meets_more():
    builds = [replace(generator.ready_made(slug), level=3) for slug in list(book.READY_MADE)[:4]]
    veterans = [fighter_with(Kit.starting(build, DEFAULT_RULES)) for build in builds]
    hearts = [
        site.by_number[site.heart]
        for site in (roll_colossus(seeded(1), "small", party=party) for party in ((), veterans))
    ]
    assert threat_of(monsters_of(hearts[1])) > threat_of(monsters_of(hearts[0])) + 1
    assert all(80 <= heart.odds <= 95 for heart in hearts)
