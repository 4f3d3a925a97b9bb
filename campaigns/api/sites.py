import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from .. import access
from ..exchange.site_files import as_data
from ..models import Site
from ..queries.sites import load, sites
from .base import Page, Paging, PathId, answers, caller, page

router = Router()


class GroupOut(BaseModel):
    slug: str = Field(description="Empty for one of the campaign's own")
    name: str
    count: int


class ThingOut(BaseModel):
    name: str
    quantity: int
    note: str


class RoomOut(BaseModel):
    id: int
    name: str
    x: int
    y: int
    width: int
    height: int
    text: str
    monsters: list[GroupOut]
    doing: str
    odds: int | None = Field(description="That a fresh party wins, in percent")
    hazard: str
    wonder: str
    hiding_place: str
    salvage: list[ThingOut]
    credits: int
    keys: list[int] = Field(description="The doors whose keys lie here")
    note: str
    seen: bool
    cleared: bool
    taken: bool


class DoorOut(BaseModel):
    id: int
    start: int = Field(alias="from")
    to: int
    kind: str
    text: str
    key: str
    key_room: int | None
    key_place: str
    opened: bool


class SiteOut(BaseModel):
    id: str
    name: str
    kind: str
    created: datetime.datetime


class WholeSite(SiteOut):
    guarded: str
    went_wrong: str
    reason: str
    occupants: str
    wanderers: list[str]
    entrance: int = Field(description="A room's id, or 0")
    heart: int
    hull: list[list[list[int]]]
    markings: list[list[list[int]]]
    rooms: list[RoomOut]
    doors: list[DoorOut]


def _site(site: Site) -> dict[str, Any]:
    return {"id": site.uid, "name": site.name, "kind": site.kind, "created": site.created}


@router.get("/campaigns/{campaign}/sites", response=answers(Page[SiteOut]))
def list_sites(request: HttpRequest, campaign: PathId, paging: Query[Paging]) -> Any:
    """List the campaign's sites, the newest first.

    A player gets only those that the party has been inside.
    """
    return page(request, paging, sites(access.campaign(caller(request), campaign)), _site)


@router.get("/sites/{site}", response=answers(WholeSite), by_alias=True)
def get_site(request: HttpRequest, site: PathId) -> Any:
    """Return a site, with its rooms and doors.

    A player gets only the rooms that have been seen, and none of their secrets.
    """
    viewer, found = access.site(caller(request), site, referee=False)
    loaded = load(found)
    chart = loaded.chart_for(viewer)
    data = as_data(chart.plan)
    for room in data["rooms"]:
        room |= {
            state: room["id"] in getattr(chart, state) for state in ("seen", "cleared", "taken")
        }
        room["note"] = loaded.rooms[room["id"]].note if viewer.is_referee else ""
    for door in data["doors"]:
        door["opened"] = door["id"] in chart.opened
    return data | _site(found)
