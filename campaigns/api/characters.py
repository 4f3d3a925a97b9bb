from contextlib import suppress
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from rules.engine import book
from rules.engine.amend import unlawful_picks
from rules.engine.attempts import Situation
from rules.engine.bounds import MAX_LEVELS
from rules.engine.build import unreadable
from rules.engine.refusal import Refusal

from .. import access
from ..access import CharacterAccess
from ..actions import adjustments, characters, hit_points, imports, inventory, profile
from ..actions.edits import one_action
from ..actions.one_use import AlreadyDone
from ..actions.writing import on_character
from ..exchange import character_file, sheet_formats
from ..exchange.character_file import CharacterFile
from ..exchange.values import Phrases, Prose, Text
from ..models import Character
from ..models.base import MAX_COUNT
from ..models.characters import BUILD_FIELDS, MAX_CREDITS
from ..presenters.sheet import particulars_of, present_sheet
from ..queries.aboard import with_hindrances
from ..queries.characters import characters_of
from ..queries.snapshot import snapshot
from ..queries.versions import version_of
from .base import Id, Input, Page, Paging, PathId, answers, caller, page

router = Router()
Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]


class CharacterSummary(BaseModel):
    id: str
    name: str
    level: int
    campaign: str | None
    player: str | None
    status: str
    deleted: bool


class ActionOut(BaseModel):
    key: str = Field(description="What to send as `action` to roll it")
    name: str
    bonus: int | None


class CharacterOut(CharacterSummary):
    sheet: dict[str, Any] = Field(description="As `starlite sheet --format json` prints it")
    actions: list[ActionOut]
    file: dict[str, Any] = Field(description="Its character file")


class CharacterChange(Input):
    """Changes to a character. Only the fields that are given change."""

    name: Text = ""
    level: int = Field(min(book.LEVELS), ge=min(book.LEVELS), le=MAX_LEVELS)
    archetype: Text = ""
    bonus: Text = ""
    character_class: Text = Field("", alias="class")
    specialization: Text = ""
    powers: Phrases = []
    abilities: Phrases = []
    weapons: Phrases = []
    armor: Text = ""
    shield: Text = ""
    species: Text = ""
    detects: Text = ""
    appearance: Prose = ""
    history: Prose = ""
    goals: Prose = ""
    notes: Prose = ""
    private_notes: Prose = ""
    deleted: bool = False


class Amounts(Input):
    """Amounts to add to what a character has, so that two changes at once both count."""

    hit_points: int = Field(0, ge=-MAX_COUNT, le=MAX_COUNT)
    credits: int = Field(0, ge=-MAX_CREDITS, le=MAX_CREDITS)


class StandingChange(Input):
    """Changes to a character's place on the roster.

    Only the fields that are given change. All but `fate` are the referee's, and need a reason.
    """

    rest: Count = 0
    streak: Count = 0
    adventures: Count = 0
    reason: Text = ""
    fate: Literal["dead", "retired", ""] = ""


def summary(character: Character) -> dict[str, Any]:
    player = character.player
    return {
        "id": character.uid,
        "name": character.name,
        "level": character.level,
        "campaign": player.campaign.uid if player else None,
        "player": player.uid if player else None,
        "status": character.standing.status,
        "deleted": bool(character.deleted),
    }


def _whole(rights: CharacterAccess) -> dict[str, Any]:
    character = rights.character
    situation = with_hindrances(Situation(), character)
    sheet = present_sheet(character.kit, particulars_of(character, private=False), situation)
    actions = [
        {
            "key": action.key,
            "name": action.name,
            "bonus": action.bonus.value if action.bonus else None,
        }
        for group in sheet.actions.values()
        for action in group
    ]
    file = character_file.write(character, private=rights.can_edit)
    return summary(character) | {
        "sheet": sheet_formats.values_of(sheet),
        "actions": actions,
        "file": file,
    }


@router.get("/characters", response=answers(Page[CharacterSummary]))
def list_characters(request: HttpRequest, paging: Query[Paging]) -> Any:
    """List your own characters. A campaign's characters are on its roster."""
    return page(request, paging, characters_of(caller(request)), summary)


@router.post("/characters", response=answers(CharacterOut, 201))
def create_character(request: HttpRequest, file: CharacterFile, player: Id | None = None) -> Any:
    """Create a character from a character file.

    With `player`, it joins that seat's campaign, under its packs.
    """
    person = caller(request)
    seat = access.seat(person, player).row if player else None
    new = character_file.checked(file, seat.campaign.rulebook.packs if seat else ()).to_store()
    made = imports.import_character(person, new, player=seat)
    return Status(201, _whole(access.character(person, made.uid)))


@router.get("/characters/{character}", response=answers(CharacterOut))
def read_character(request: HttpRequest, character: PathId) -> Any:
    with snapshot():
        return _whole(access.character(caller(request), character))


@router.patch("/characters/{character}", response=answers(CharacterOut))
def change_character(request: HttpRequest, character: PathId, change: CharacterChange) -> Any:
    person, given = caller(request), change.model_dump(exclude_unset=True)
    with one_action():
        found = access.character(person, character, edit=True).character
        if given.get("deleted") is False:
            characters.set_deleted(person, found, deleted=False)
        if choices := {name: given.pop(name) for name in BUILD_FIELDS if name in given}:
            seen = version_of(found.build.as_dict())
            wanted = found.build.with_choices(found.build.as_dict() | choices)
            build = character_file.with_slugs(wanted)
            if problems := unreadable(build) or [f"no {each}." for each in unlawful_picks(build)]:
                raise Refusal(f"That build isn't legal: {'; '.join(problems)}")
            characters.edit_character(
                person, found, build, seen=seen, set_aside=tuple(found.set_aside)
            )
        is_deleted = given.pop("deleted", False)
        if given:
            profile.edit_profile(person, found, given)
        if is_deleted:
            characters.set_deleted(person, found, deleted=True)
    return read_character(request, character)


@router.delete("/characters/{character}", response=answers(None, 204))
def delete_character(request: HttpRequest, character: PathId) -> Any:
    """Delete a character. Its history stays, and changing `deleted` to false restores it."""
    person = caller(request)
    characters.set_deleted(
        person, access.character(person, character, edit=True).character, deleted=True
    )
    return Status(204, None)


@router.post("/characters/{character}/amounts", response=answers(CharacterOut))
def add_amounts(request: HttpRequest, character: PathId, amounts: Amounts) -> Any:
    person = caller(request)
    found = access.character(person, character, edit=True).character
    with suppress(AlreadyDone), on_character(person, found):
        if amounts.credits:
            inventory.change_credits(person, found, amounts.credits)
        if amounts.hit_points:
            hit_points.change_hit_points(person, found, amounts.hit_points)
    return read_character(request, character)


@router.patch("/characters/{character}/standing", response=answers(CharacterOut))
def change_standing(request: HttpRequest, character: PathId, change: StandingChange) -> Any:
    """Change a character's place on the roster: its rest, streak, adventures or fate."""
    person, given = caller(request), change.model_dump(exclude_unset=True, exclude={"reason"})
    with one_action():
        found = access.character(person, character, edit=True).character
        if "fate" in given:
            adjustments.set_fate(person, found, given.pop("fate"))
        if given:
            adjustments.adjust(person, found, given, change.reason)
    return read_character(request, character)
