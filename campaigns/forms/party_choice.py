"""Putting an adventure's party on the session form's list, and taking it off again."""

from collections.abc import Sequence
from urllib.parse import parse_qsl, urlencode

from .base import Form
from .seats import SeatRow
from .threads import Thread


def choose_party(form: Form, rows: Sequence[SeatRow], thread: Thread | None) -> str:
    """Make the list follow the chosen adventure, and return what to say about it.

    The form's `displaced` field holds each row that a party changed, as `key=was:became`.
    `session-form.js` keeps it in the same way.
    """
    free = [row for row in rows if not row.has_a_fate]
    displaced = dict(parse_qsl(form.data.get("displaced", "")))
    for row in free:
        was, _, became = displaced.get(row.key, "").partition(":")
        if row.key in displaced and row.pick == became and row.can_choose(was):
            row.choose(was)
    form.retype("displaced", "")
    if thread is None or (displaced and thread.uid == form.initial.get("adventure")):
        if displaced:
            return "The list is back as it was."
        return "A new adventure has no party yet, so the list is as it was."
    changes = {}
    for row in free:
        if (pick := thread.picks.get(row.key, row.pick)) != row.pick:
            changes[row.key] = f"{row.pick}:{pick}"
            row.choose(pick)
    form.retype("displaced", urlencode(changes))
    return f"The party of {thread.name} is on the list."
