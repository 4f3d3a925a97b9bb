"""Turning the monsters that a table rolled, or that the bestiary shows, into a fight."""

import datetime
from collections.abc import Sequence

from django.utils import timezone
from django.utils.text import Truncator

from rules.engine import book
from rules.engine.dice import Dice
from rules.engine.refusal import Refusal
from rules.engine.words import listed, several

from ..models import Campaign, Fight, OwnMonster, Person
from ..models.base import FIRST_TABLE, MAX_NAME
from ..queries.evening import session_at
from ..queries.fights import find_monster, live_fight
from .dice import fair_dice
from .encounters import log_arrival, muster, prepare
from .one_use import repeat_gives_first_result
from .writing import in_campaign

A_MOMENT = datetime.timedelta(minutes=5)


@repeat_gives_first_result
def fight_these(
    person: Person,
    campaign: Campaign,
    monsters: Sequence[tuple[str, int]],
    *,
    table: int = FIRST_TABLE,
    key: str = "",
    dice: Dice = fair_dice,
) -> Fight:
    """Return the table's fight under way with these brought in, or else one prepared for them.

    Each is a monster's name, slug or uid, with a count.
    """
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        campaign = viewer.campaign
        groups = [(*monster_called(campaign, words), count) for words, count in monsters if count]
        if not groups:
            raise Refusal("That comes to no monsters at all.", "count")
        if fight := live_fight(campaign, table):
            added = [row for group in groups for row in muster(fight, *group, dice=dice)]
            log_arrival(writer.at(session_at(campaign, table)), fight, added)
            return fight
        kinds = (several(monster.name, count) for monster, _, count in groups)
        name = Truncator(listed(kinds)).chars(MAX_NAME)
        if fight := _just_prepared(campaign, table, name, sum(count for *_, count in groups)):
            return fight
        fight = prepare(person, campaign, name, table=table)
        for group in groups:
            muster(fight, *group, dice=dice)
        return fight


def monster_called(campaign: Campaign, words: str) -> tuple[book.Monster, OwnMonster | None]:
    if (found := find_monster(campaign, words)) is None:
        raise Refusal(f"There is no monster called “{words}”. Has it been renamed or deleted?")
    return found


def _just_prepared(campaign: Campaign, table: int, name: str, monsters: int) -> Fight | None:
    """Return the fight that the same button made a moment ago, so that no twin is made."""
    lately = campaign.fights.filter(created__gt=timezone.now() - A_MOMENT, table=table)
    fight = lately.filter(state=Fight.State.PREPARED, name=name, rooms=None).last()
    is_as_made = fight and fight.combatants.filter(character=None).count() == monsters
    return fight if is_as_made else None
