"""Logging rolls that a phone made with no network.

They may arrive hours late, so they change nothing on the sheet and take no part in any fight.
"""

import datetime
from collections.abc import Sequence

from rules.engine.dice import Expression
from rules.engine.offline import AllGivenDice, OfflineAttempt, replay
from rules.engine.resolve import roll_expression

from ..models import Character, Person, Roll
from .roll_log import log_roll
from .writing import on_character


def log_attempt(
    person: Person, character: Character, attempt: OfflineAttempt, made: datetime.datetime
) -> Roll:
    with on_character(person, character) as (writer, rights):
        return log_roll(writer.late(made), rights.character, replay(rights.character.kit, attempt))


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
        return log_roll(writer.late(made), rights.character, [line])
