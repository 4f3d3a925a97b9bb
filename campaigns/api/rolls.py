import datetime
from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from rules.engine import book
from rules.engine.attempts import Situation
from rules.engine.dice import MAX_DICE, parse

from .. import access
from ..actions import rolls
from ..exchange.values import Modifier, Text, one_of
from ..models import Roll
from ..queries.rolls import roll_log
from .base import Input, Page, Paging, PathId, answers, caller, page

router = Router()
Faces = Annotated[list[int], Field(max_length=MAX_DICE, description="What real dice show")]


class LineOut(BaseModel):
    headline: str
    total: int | None
    verdict: str
    working: str
    consequence: str
    amount: int
    faces: list[int]


class RollOut(BaseModel):
    id: str
    author: str
    character_name: str
    lines: list[LineOut]
    typed: bool
    secret: bool
    created: datetime.datetime
    made_offline: datetime.datetime | None = Field(
        description="When a phone with no network made it. It reached the log at `created`"
    )


class DiceRoll(Input):
    dice: str = Field(examples=["2d6+1"])
    label: Text = ""
    faces: Faces = []
    secret: bool = False


class ActionRoll(Input):
    action: Text = Field(description="A key from the character's `actions`")
    monster: Annotated[str, one_of(book.MONSTERS, or_empty=True)] = ""
    defense: Modifier | None = None
    modifier: Modifier = 0
    distance: int = Field(0, ge=0, le=100_000)
    surprise: bool = False
    prepared: bool = False
    d20s: Faces = []
    other_faces: Faces = []
    secret: bool = False


def _roll(roll: Roll) -> dict[str, Any]:
    return vars(roll) | {"id": roll.uid}


@router.get("/campaigns/{campaign}/rolls", response=answers(Page[RollOut]))
def list_rolls(request: HttpRequest, campaign: PathId, paging: Query[Paging]) -> Any:
    """List the campaign's rolls, the newest first."""
    return page(request, paging, roll_log(access.campaign(caller(request), campaign)), _roll)


@router.post("/campaigns/{campaign}/rolls", response=answers(RollOut, 201))
def roll_dice(request: HttpRequest, campaign: PathId, roll: DiceRoll) -> Any:
    person, more = caller(request), roll.model_dump(exclude={"dice"})
    found = access.campaign(person, campaign, writing=True).campaign
    made = rolls.roll_dice(person, found, parse(roll.dice), **more)
    return Status(201, _roll(made))


@router.post("/characters/{character}/rolls", response=answers(RollOut, 201))
def roll_action(request: HttpRequest, character: PathId, roll: ActionRoll) -> Any:
    person, given = caller(request), roll.model_dump(exclude={"action"})
    found = access.character(person, character, edit=True).character
    dice = {name: given.pop(name) for name in ("d20s", "other_faces", "secret")}
    made = rolls.roll_attempt(person, found, roll.action, Situation(**given), **dice)
    return Status(201, _roll(made))
