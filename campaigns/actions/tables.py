"""A campaign's own random tables. Summaries hold no name, as a table may be made secret."""

from rules.engine.refusal import Refusal

from .. import access
from ..models import Campaign, OwnTable, Person
from ..models.fights import MAX_OWN
from ..models.kinds import Kind
from ..queries.tables import table_facts
from ..queries.versions import Facts, Version, merge
from .edits import insert, remove, update
from .one_use import repeat_gives_nothing
from .writing import in_campaign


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
            update(table, merge(seen, typed, table_facts(table)))
        elif viewer.campaign.tables.count() >= MAX_OWN:
            raise Refusal(f"A campaign can have at most {MAX_OWN} tables.")
        else:
            insert(OwnTable(campaign=campaign, **typed))
        writer.record(Kind.TABLE_EDIT, "Saved a random table")


def delete_table(person: Person, table: OwnTable) -> None:
    with in_campaign(person, table.campaign, referee=True) as (writer, _):
        remove(access.table(person, table.uid))
        writer.record(Kind.TABLE_EDIT, "Deleted a random table")
