"""What a phone sends of the changes that it made offline.

A phone may hold these across an upgrade, so every later release must read them as they are here.
Fields that only the phone needs are ignored.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from rules.engine.attempts import Situation
from rules.engine.dice import MAX_DICE, MAX_LENGTH
from rules.engine.offline import GUN_STATES, OfflineAttempt

from ..models.characters import MAX_CREDITS
from .campaign_schema import Moment
from .values import Modifier, one_of

MOST_AT_ONCE = 25
MOST_ATTACKS = 100
Name = Annotated[str, Field(max_length=100, pattern=r"^[A-Za-z0-9_.:-]+$")]
Verbatim = Annotated[str, Field(max_length=200)]  # A one-use key is made from the exact text.
Number = Annotated[int, Field(ge=-MAX_CREDITS, le=MAX_CREDITS)]
Faces = Annotated[list[Number], Field(max_length=MOST_ATTACKS * (1 + MAX_DICE))]


class Tap(BaseModel):
    """A form that a live sheet sent and got no answer to. It may have been saved all the same."""

    path: Verbatim
    values: dict[Name, Verbatim]


class Queued(BaseModel):
    key: Name
    character: Name
    made: Moment


class AmountChange(Queued):
    kind: Literal["hit-points", "credits"]
    change: Number
    tap: Tap | None = None


class DiceRoll(Queued):
    kind: Literal["dice"]
    dice: Annotated[str, Field(max_length=MAX_LENGTH)]
    faces: Faces


class AttemptRoll(Queued):
    kind: Literal["attempt"]
    attempt: Name
    form: Literal["plain", "surprise", "prepared"]
    modifier: Modifier = 0
    defense: Modifier | None = None  # of whichever kind the attempt is made against
    bonus: Number | None
    plus: Number
    repeats: Annotated[int, Field(ge=1, le=MOST_ATTACKS)]
    gun: Annotated[str, one_of(GUN_STATES, or_empty=True)]
    faces: Faces
    amounts: Annotated[list[int], Field(max_length=MOST_ATTACKS)]

    def as_attempt(self) -> OfflineAttempt:
        situation = Situation(
            defense=self.defense,
            banish_defense=self.defense,
            mental_defense=self.defense,
            modifier=self.modifier,
            surprise=self.form == "surprise",
            prepared=self.form == "prepared",
        )
        numbers = self.model_dump(include={"bonus", "plus", "repeats", "gun", "faces", "amounts"})
        return OfflineAttempt(self.attempt, situation, **numbers)


OfflineChange = AmountChange | DiceRoll | AttemptRoll
ONE_CHANGE: TypeAdapter[OfflineChange] = TypeAdapter(
    Annotated[OfflineChange, Field(discriminator="kind")]
)


class Batch(BaseModel):
    """Each change is read by itself, so that a damaged one holds up no other."""

    changes: Annotated[list[dict[str, object]], Field(max_length=MOST_AT_ONCE)] = []
