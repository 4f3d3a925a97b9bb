"""Random tables: rolling them, and keeping a campaign's own.

Summaries hold no name, as a table may be made secret.
"""

from collections.abc import Sequence
from dataclasses import asdict

from rules.engine.dice import Dice
from rules.engine.refusal import Refusal
from rules.engine.resolve import Line
from rules.engine.table_results import RolledThrough, monsters_in
from rules.engine.tools import RandomTable, Tool

from .. import access
from ..models import Campaign, OwnTable, Person, Roll, Session
from ..models.counters import Counter
from ..models.fights import MAX_OWN
from ..models.kinds import Kind
from ..queries.tables import table_facts
from ..queries.versions import Facts, Version, merge
from .dice import fair_dice
from .edits import insert, remove, update
from .one_use import repeat_gives_first_result, repeat_gives_nothing
from .rolls import log_roll, roll_tool
from .writing import in_campaign


def roll_through(tool: Tool, faces: Sequence[int] = (), dice: Dice = fair_dice) -> list[Line]:
    """Return a tool's lines, with any dice in a table's result rolled too. Nothing is stored."""
    return roll_tool(RolledThrough(tool) if isinstance(tool, RandomTable) else tool, faces, dice)


@repeat_gives_first_result
def roll_on(
    person: Person,
    campaign: Campaign,
    tool: Tool,
    *,
    faces: Sequence[int] = (),
    secret: bool = False,
    session: Session | None = None,
    dice: Dice = fair_dice,
) -> Roll:
    """Return the logged roll, which holds the monsters that its result names."""
    with in_campaign(person, campaign, referee=secret) as (writer, viewer):
        lines = roll_through(tool, faces, dice)
        own = viewer.campaign.monsters.filter(deleted=None).values_list("name", flat=True)
        renamed = (each.name for each in viewer.campaign.rulebook.monsters.values() if each.source)
        names = [*own, *renamed]
        monsters = [asdict(met) for line in lines for met in monsters_in(line.consequence, names)]
        return log_roll(writer.at(session), None, lines, secret, monsters=monsters)


@repeat_gives_nothing
def save_table(
    person: Person,
    campaign: Campaign,
    typed: Facts,
    *,
    table: OwnTable | None = None,
    seen: Version | None = None,
    key: str = "",
) -> None:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        if table:
            table = access.table(person, table.uid)
            was_secret = table.secret
            update(table, merge(seen, typed, table_facts(table)))
        elif viewer.campaign.tables.count() >= MAX_OWN:
            raise Refusal(f"A campaign can have at most {MAX_OWN} tables.")
        else:
            table, was_secret = insert(OwnTable(campaign=campaign, **typed)), True
        writer.record(Kind.TABLE_EDIT, "Saved a random table")
        if not (was_secret and table.secret):
            writer.announce([Counter.TABLES])


def delete_table(person: Person, table: OwnTable) -> None:
    with in_campaign(person, table.campaign, referee=True) as (writer, _):
        remove(table := access.table(person, table.uid))
        writer.record(Kind.TABLE_EDIT, "Deleted a random table")
        if not table.secret:
            writer.announce([Counter.TABLES])
