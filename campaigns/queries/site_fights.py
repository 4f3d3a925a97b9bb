"""The monsters in a site, as the campaign's rules have them now."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rules.engine import book
from rules.engine.combat.state import Fighter
from rules.engine.sites.danger import Monsters, wins
from rules.engine.sites.site import Group
from rules.engine.table_results import Met, monsters_in

from ..models import Campaign
from .fights import find_monster, own_monsters
from .seeded_dice import seeded_dice

RUNS = 300


def monsters_of(campaign: Campaign, groups: Iterable[Group]) -> list[tuple[book.Monster, int]]:
    """Return each kind with its count. One that has been deleted since is left out."""
    found = ((find_monster(campaign, group.slug or group.name), group.count) for group in groups)
    return [(kind[0], count) for kind, count in found if kind]


def odds_against(party: Sequence[Fighter], monsters: Sequence[tuple[book.Monster, int]]) -> int:
    """Return how often the party wins, in percent."""
    return _odds(tuple(party), tuple(monsters))


@lru_cache(maxsize=64)
def _odds(party: tuple[Fighter, ...], monsters: Monsters) -> int:
    return round(100 * wins(party, monsters, seeded_dice(), RUNS))


def monsters_named_in(campaign: Campaign, text: str) -> list[Met]:
    own = [monster.name for monster in own_monsters(campaign)]
    from_packs = [monster.name for monster in campaign.rulebook.monsters.values() if monster.source]
    return monsters_in(text, [*own, *from_packs])
