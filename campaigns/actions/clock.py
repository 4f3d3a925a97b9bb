"""The game's clock."""

from collections.abc import Collection

from ..models import Character, Session
from .edits import update
from .writing import Writer


def pass_time(
    writer: Writer, session: Session, minutes: int, *, sparing: Collection[Character] = ()
) -> None:
    """Move the clock on, inside an action that then records why.

    The effects of those in `sparing` are left alone, because a fight counts theirs down itself.
    """
    update(session, {"minutes": session.minutes + minutes})
