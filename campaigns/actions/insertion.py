"""Turning a campaign's plain rows into stored ones, in batches that are made ready beforehand."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rules.engine import fold
from rules.engine.emblems import Wardrobe

from ..models import Campaign
from ..queries.emblems import worn_in
from ..queries.folded_records import fold_records, with_derived_values
from ..queries.records import SECTIONS, Records, Row, packs_in
from . import sql
from .pack_versions import store_packs
from .roster import store_fold

ROWS_IN_A_BATCH = 200
BYTES_IN_A_BATCH = 500_000


@dataclass(frozen=True)
class Batch:
    section: str
    ids: list[int]  # the file's own
    values: list[list[Any]]  # in which links still hold the file's ids


def new_campaign(records: Records) -> Campaign:
    values = {name: value for name, value in records["campaign"][0].items() if name != "id"}
    return Campaign.objects.create(**values | {"packs": store_packs(packs_in(records))})


class Insertion:
    """The rows that an import adds to one campaign.

    If the campaign has rows already, the new ones are those whose ids are below zero.
    """

    def __init__(self, records: Records, campaign: Campaign, *, is_new: bool) -> None:
        self.campaign, self.folded = campaign, fold_records(records)
        self.rows = {
            name: [row for row in rows if is_new or row["id"] < 0]
            for name, rows in with_derived_values(records, self.folded).items()
            if name != "campaign"
        }
        self.keys: dict[str, dict[int, int]] = {name: {} for name in SECTIONS}
        self.added: dict[str, list[int]] = {name: [] for name in self.rows}
        self.wardrobe = Wardrobe(() if is_new else worn_in(campaign))

    def __len__(self) -> int:
        return sum(map(len, self.rows.values()))

    def batches(self) -> Iterator[Batch]:
        """Yield the new rows in the order in which they must be stored. This needs no lock."""
        for name, section in SECTIONS.items():
            for rows in _in_batches(self.rows.get(name, [])):
                values = sql.prepare(section.model, (self._values(name, row) for row in rows))
                yield Batch(name, [row["id"] for row in rows], values)

    def store(self, batch: Batch) -> None:
        section = SECTIONS[batch.section]
        columns = sql.columns_of(section.model)
        for link, into in section.links.items():
            place, keys = columns.index(f"{link}_id"), self.keys[into]
            for values in batch.values:
                values[place] = keys.get(values[place], values[place])
        made = sql.insert(section.model, columns, batch.values)
        self.keys[batch.section].update(zip(batch.ids, made, strict=True))
        self.added[batch.section] += made

    def late_links(self) -> Iterator[tuple[str, str, list[Any]]]:
        """Yield, in batches for `fill_in`, the links to rows that were stored after their own."""
        for name, rows in self.rows.items():
            section = SECTIONS[name]
            for link, into in section.late_links.items():
                for batch in _in_batches([row for row in rows if row[link]]):
                    pairs = ((self.key(name, r["id"]), self.key(into, r[link])) for r in batch)
                    yield name, link, [(target, own) for own, target in pairs]

    def fill_in(self, name: str, link: str, pairs: list[Any]) -> None:
        sql.set_column(SECTIONS[name].model, f"{link}_id", pairs)

    def key(self, section: str, id: int) -> int:
        return self.keys[section].get(id, id)

    def store_the_rest_of_the_fold(self) -> None:
        """Store what the rows couldn't carry, and what the new ones mean for the old."""
        folded, key = self.folded, self.key

        def by_keys(found: dict[tuple[int, int], Any]) -> dict[tuple[int, int], Any]:
            return {(key("sessions", s), key("characters", c)): v for (s, c), v in found.items()}

        standings = {
            key("characters", character): standing._replace(
                unfinished=tuple(key("adventures", each) for each in standing.unfinished)
            )
            for character, standing in folded.standings.items()
        }
        rests = tuple(
            fold.Rest(
                key("characters", who), key("sessions", first), last and key("sessions", last)
            )
            for who, first, last in folded.rests
        )
        due, irregular = by_keys(folded.due), by_keys(folded.irregular)
        store_fold(self.campaign, fold.Folded(standings, due, irregular, {}, rests))

    def _values(self, name: str, row: Row) -> Row:
        section, values = SECTIONS[name], dict(row)
        for link in section.links:
            values[f"{link}_id"] = None if link in section.late_links else row[link]
        if section.paths == "campaign":
            values["campaign_id"] = self.campaign.pk
        elif name == "items" and row["character"] is None:
            values["stash_id"] = self.campaign.pk
        elif name == "characters" and row["id"] < 0:
            # A spreadsheet has no emblems, so its new characters are handed theirs.
            given = self.wardrobe.hand_out(row["name"], row["intended_class"])
            values |= {"emblem": given.icon, "colour": given.colour}
        return values


def _in_batches(rows: list[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += sum(len(value) for value in row.values() if isinstance(value, str | bytes))
        if len(batch) == ROWS_IN_A_BATCH or size > BYTES_IN_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
