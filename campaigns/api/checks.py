from contextlib import suppress
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from rules.engine.book import SANITY_DIE
from rules.engine.refusal import Refusal

from .. import access
from ..actions import checks
from ..actions.one_use import AlreadyDone
from ..models import Check
from ..queries.sessions import checks_in
from .base import Input, Page, Paging, PathId, answers, caller, page

router = Router()
State = Literal["owed", "rolled", "waived"]


class CheckOut(BaseModel):
    id: str
    session: str
    character: str
    name: str
    state: State
    counts: bool = Field(description="False if, after a correction, no check is due")
    face: int | None
    level: int
    streak: int
    broke: bool
    rest: int
    quirk: str


class RealDice(Input):
    """The faces of real dice. Leave both out, and the server rolls."""

    face: int | None = Field(default=None, ge=1, le=SANITY_DIE)
    rest: int | None = Field(default=None, ge=1, description="Needed if the face breaks")


def show_check(check: Check) -> dict[str, Any]:
    is_rolled = check.state == Check.State.ROLLED
    level, streak = check.due if check.due and not is_rolled else (check.level, check.streak)
    return {
        "id": check.uid,
        "session": check.session.uid,
        "character": check.character.uid,
        "name": check.character.name,
        "state": check.state,
        "counts": bool(check.due),
        "face": check.face or None,
        "level": level,
        "streak": streak,
        "broke": check.broke,
        "rest": check.rest if check.broke else 0,
        "quirk": check.quirk if check.broke else "",
    }


@router.get("/campaigns/{campaign}/checks", response=answers(Page[CheckOut]))
def list_checks(
    request: HttpRequest, campaign: PathId, paging: Query[Paging], state: State | None = None
) -> Any:
    """List the campaign's sanity checks, the newest first."""
    found = checks_in(access.campaign(caller(request), campaign).campaign)
    return page(request, paging, found.filter(state=state) if state else found, show_check)


@router.post("/checks/{check}/roll", response=answers(CheckOut))
def roll_check(request: HttpRequest, check: PathId, dice: RealDice | None = None) -> Any:
    """Roll a sanity check. It is rolled only once, so asking again gives the same result."""
    person = caller(request)
    found = access.check(person, check).row
    dice = dice or RealDice()
    if dice.face:
        checks.enter_check(person, found, dice.face, dice.rest)
    elif dice.rest:
        raise Refusal("A rest roll needs the face that broke.", "face")
    else:
        with suppress(AlreadyDone):
            checks.roll_checks(person, found.session, only=found)
    return show_check(access.check(person, check).row)


@router.post("/checks/{check}/waive", response=answers(CheckOut))
def waive_check(request: HttpRequest, check: PathId) -> Any:
    person = caller(request)
    return show_check(checks.waive_check(person, access.check(person, check).row))
