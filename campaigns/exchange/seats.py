"""Which seat in an imported campaign is the importer's."""

from collections.abc import Set

from ..models import Player
from ..queries.folded_records import grouped
from ..queries.records import Records, Row
from .files import file_stem


def open_seats(records: Records) -> list[Row]:
    return [row for row in records["players"] if not row["left"]]


def owners_seat(records: Records) -> int:
    return int(next(row["id"] for row in open_seats(records) if row["role"] == Player.Role.OWNER))


def seat_with_characters(records: Records, file_names: Set[str]) -> int | None:
    """Return the one seat whose characters all have a file of their own, or None.

    That is how a download of everything shows whose it is, if it is too old to say so.
    """
    stables = grouped([row for row in records["characters"] if not row["deleted"]], "player")
    seats = [
        seat["id"]
        for seat in open_seats(records)
        if stables[seat["id"]]
        and all(file_stem(row["name"]) in file_names for row in stables[seat["id"]])
    ]
    return seats[0] if len(seats) == 1 else None


def owned_from(records: Records, seat: int) -> Records:
    """Return the campaign with this seat as its owner's, and the former owner as a co-referee.

    The importer is the only person in the copy, so they must be able to run it, invite the others
    and delete it.
    """
    roles = {owners_seat(records): Player.Role.REFEREE, seat: Player.Role.OWNER}
    players = [row | {"role": roles.get(row["id"], row["role"])} for row in records["players"]]
    return records | {"players": players}
