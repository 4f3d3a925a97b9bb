"""A referee's private notes."""

import zlib

from ..access import Viewer, require
from ..models import Player, Scratchpad


def scratchpad_seat(viewer: Viewer) -> Player:
    """Return the seat whose notes this referee keeps: their own, if they hold another's too."""
    require(viewer.is_referee)
    seats = [seat for seat in viewer.seats if seat.is_referee]
    own = (seat for seat in seats if viewer.person and seat.account_id == viewer.person.pk)
    return next(own, seats[0])


def scratchpad_text(viewer: Viewer) -> str:
    found = Scratchpad.objects.filter(player=scratchpad_seat(viewer)).first()
    return found.text if found else ""


def checksum(text: str) -> str:
    """Return what names one version of the notes. `scratchpad.js` computes the same."""
    return str(zlib.crc32(text.encode()))
