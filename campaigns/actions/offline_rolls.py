"""Logging rolls that a phone made with no network.

They may arrive hours late, so they change nothing on the sheet and take no part in any fight.
"""

import datetime
from collections.abc import Sequence

from django.utils import timezone

from rules.engine.dice import Expression
from rules.engine.offline import AllGivenDice, OfflineAttempt, replay
from rules.engine.resolve import Line, roll_expression

from ..models import Character, Person, Roll
from .roll_log import log_roll
from .writing import Writer, on_character


def log_attempt(
    person: Person, character: Character, attempt: OfflineAttempt, made: datetime.datetime
) -> Roll:
    with on_character(person, character) as (writer, rights):
        return _log(writer, rights.character, replay(rights.character.kit, attempt), made)


def log_dice(
    person: Person,
    character: Character,
    expression: Expression,
    faces: Sequence[int],
    made: datetime.datetime,
) -> Roll:
    with on_character(person, character) as (writer, rights):
        line = roll_expression(expression, dice := AllGivenDice(faces))
        dice.check_all_used()
        return _log(writer, rights.character, [line], made)


def _log(
    writer: Writer, character: Character, lines: Sequence[Line], made: datetime.datetime
) -> Roll:
    # A phone's clock may be fast, and no roll was made in the future.
    return log_roll(writer, character, lines, made_offline=min(made, timezone.now()))
