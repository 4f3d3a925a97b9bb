"""Fighting a room's monsters, and remembering how that went."""

from collections import Counter as Tally

from django.utils import timezone

from rules.engine.combat import state
from rules.engine.dice import Dice
from rules.engine.refusal import Refusal

from ..models import Fight, Person, Room
from ..models.base import FIRST_TABLE
from ..models.counters import Counter
from ..models.kinds import Kind
from ..queries.evening import AN_EVENING
from .dice import fair_dice
from .edits import update
from .one_use import repeat_gives_first_result
from .sightings import fight_these
from .site_storage import on_site, room_in
from .writing import Writer

ON_GUARD = "On guard, after a fight with the party."


@repeat_gives_first_result
def fight_in(
    person: Person, room: Room, *, table: int = FIRST_TABLE, dice: Dice = fair_dice
) -> Fight:
    """Return the fight with this room's monsters. Asking again gives the same one."""
    with on_site(person, room.site) as (writer, loaded):
        room = room_in(loaded, room)
        if room.fight and room.fight.state in (Fight.State.PREPARED, Fight.State.LIVE):
            return room.fight
        if room.cleared or not room.monsters:
            raise Refusal(f"Room {room.number} has no monsters left to fight.")
        writer.record(Kind.SITE_EDIT, f"Roused room {room.number} of “{loaded.site.name}”")
        groups = [(group["slug"] or group["name"], group["count"]) for group in room.monsters]
        fight = fight_these(person, loaded.site.campaign, groups, table=table, dice=dice)
        if room.fight and room.fight.created > timezone.now() - AN_EVENING:
            _carry_wounds(room.fight, fight)
        update(room, {"fight_id": fight.pk})
        return fight


def _carry_wounds(earlier: Fight, fight: Fight) -> None:
    """Give monsters that are fought again on the same evening the hit points they had left."""
    newest_first = list(fight.combatants.filter(character=None).reverse())
    for survivor in earlier.combatants.filter(character=None, hp__gt=0).reverse():
        kind = survivor.book_monster, survivor.own_monster_id
        for row in newest_first:
            if (row.book_monster, row.own_monster_id) == kind:
                update(row, {"hp": survivor.hp, "max_hp": survivor.max_hp})
                newest_first.remove(row)
                break


def remember_outcome(writer: Writer, fight: Fight, ended: state.Fight) -> None:
    """Leave in each room of an ended fight only the monsters that are still standing."""
    foes = (foe for foe in ended.side(state.FOES) if not foe.is_out or foe.will_rise)
    kinds = [foe.monster for foe in foes if foe.monster]
    standing = Tally(kind.slug for kind in kinds) + Tally(kind.name for kind in kinds)
    for room in fight.rooms.filter(cleared=False):
        left = []
        for group in room.monsters:
            kind = group["slug"] or group["name"]
            if count := min(group["count"], standing[kind]):
                left.append(group | {"count": count})
                standing[kind] -= count
        survivors = {"monsters": left, "odds": None, "doing": ON_GUARD}
        update(room, survivors if left else {"cleared": True})
        writer.announce([Counter.EXPLORE], secret=True)
