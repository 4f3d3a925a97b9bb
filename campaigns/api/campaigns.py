from dataclasses import asdict
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from .. import access
from ..access import Viewer
from ..actions import campaigns, players
from ..actions.jobs import Order
from ..exchange.campaign_schema import Rules
from ..exchange.values import Text
from ..jobs.delivery import file_from
from ..jobs.waiting import outcome_of
from ..models import Job, Player
from ..models.base import MAX_SESSION_NUMBER
from ..presenters.roster import present_roster
from ..queries import campaigns as queries
from ..queries.roster import roster
from ..queries.sizes import is_large
from .base import Input, Page, Paging, PathId, answers, caller, page
from .rules import campaigns_rules

router = Router()


class CampaignOut(BaseModel):
    id: str
    name: str
    kind: str
    state: str
    is_referee: bool
    revision: int = Field(description="It changes whenever anything in the campaign does")
    house_rules: dict[str, bool | int | str]


class NewCampaign(Input):
    name: Text
    kind: Literal["regular", "open"] = "regular"
    earlier_sessions: int = Field(0, ge=0, le=MAX_SESSION_NUMBER)


class CampaignChange(NewCampaign):
    """Changes to a campaign. Only the fields that are given change."""

    name: Text = ""
    house_rules: Rules = Field(default_factory=dict)  # type: ignore[valid-type]


class PlayerOut(BaseModel):
    id: str
    name: str
    role: str


class NewPlayer(Input):
    name: Text
    character: Text = Field("", description="The name of a first, name-only character")


class RosterEntry(BaseModel):
    id: str
    name: str
    player: str
    player_id: str
    level: int
    status: Literal["ready", "owed", "resting", "retired", "dead"]
    streak: int
    rest: int
    back_for: int | None = Field(description="The session, where the house rules make that certain")
    adventures: int
    risk: int | None = Field(description="A percentage, while it is ready")


class RosterOut(BaseModel):
    next_session: int
    sitting_out: list[str]
    owing_checks: list[str]
    nobody_to_play: list[str] = Field(description="Players who need a character")
    dormant: list[str] = Field(description="Players who have stayed away, and so need none")
    characters: list[RosterEntry]


def _campaign(viewer: Viewer) -> dict[str, Any]:
    campaign = viewer.campaign
    plain = {name: getattr(campaign, name) for name in ("name", "kind", "state", "revision")}
    rules = asdict(campaign.rules)
    return plain | {"id": campaign.uid, "is_referee": viewer.is_referee, "house_rules": rules}


def _player(player: Player) -> dict[str, Any]:
    return {"id": player.uid, "name": player.name, "role": player.role}


@router.get("/campaigns", response=answers(Page[CampaignOut]))
def list_campaigns(request: HttpRequest, paging: Query[Paging]) -> Any:
    """List your campaigns, beginning with the one that changed last."""
    seats = queries.seats_of(caller(request))
    found = list(dict.fromkeys(seat.campaign for seat in seats))
    viewers = [Viewer(each, tuple(s for s in seats if s.campaign == each)) for each in found]
    return page(request, paging, viewers, _campaign)


@router.post("/campaigns", response=answers(CampaignOut, 201))
def create_campaign(request: HttpRequest, new: NewCampaign) -> Any:
    made = campaigns.create_campaign(caller(request), **new.model_dump())
    return Status(201, read_campaign(request, made.uid))


@router.get("/campaigns/{campaign}", response=answers(CampaignOut))
def read_campaign(request: HttpRequest, campaign: PathId) -> Any:
    return _campaign(access.campaign(caller(request), campaign))


@router.patch("/campaigns/{campaign}", response=answers(CampaignOut))
def change_campaign(request: HttpRequest, campaign: PathId, change: CampaignChange) -> Any:
    person, given = caller(request), change.model_dump(exclude_unset=True)
    rules = given.pop("house_rules", {})
    campaigns.change_settings(person, access.campaign(person, campaign).campaign, given | rules)
    return read_campaign(request, campaign)


@router.get("/campaigns/{campaign}/file", response=answers(dict[str, Any]))
def export_campaign(request: HttpRequest, campaign: PathId) -> Any:
    """Return the campaign file. Only a referee's holds the secrets."""
    person = caller(request)
    found = access.campaign(person, campaign).campaign
    order = Order(Job.Kind.WHOLE_JSON, f"The whole of {found.name}, for a script", {}, found)
    made = outcome_of(request, person, order, is_heavy=lambda: is_large(found))
    return file_from(made, as_attachment=False)


@router.get("/campaigns/{campaign}/roster", response=answers(RosterOut))
def read_roster(request: HttpRequest, campaign: PathId) -> Any:
    """Return the roster, which says who sits out the next session."""
    viewer = access.campaign(caller(request), campaign)
    shown = present_roster(roster(viewer.campaign), viewer)
    return {
        "next_session": shown.number,
        "sitting_out": shown.sitting_out,
        "owing_checks": shown.owing,
        "nobody_to_play": shown.stranded,
        "dormant": [stable.name for stable in shown.stables if stable.is_dormant],
        "characters": [
            vars(card) | {"id": card.uid, "player": stable.name, "player_id": stable.uid}
            for stable in shown.stables
            for card in stable.active + stable.gone
        ],
    }


@router.get("/campaigns/{campaign}/players", response=answers(Page[PlayerOut]))
def list_players(request: HttpRequest, campaign: PathId, paging: Query[Paging]) -> Any:
    seats = queries.players(access.campaign(caller(request), campaign).campaign)
    return page(request, paging, [seat for seat in seats if not seat.left], _player)


@router.post("/campaigns/{campaign}/players", response=answers(PlayerOut, 201))
def add_player(request: HttpRequest, campaign: PathId, new: NewPlayer) -> Any:
    person = caller(request)
    found = access.campaign(person, campaign).campaign
    return Status(201, _player(players.add_player(person, found, new.name, new.character)))


@router.get("/campaigns/{campaign}/rules", response=answers(dict[str, Any]))
def read_campaigns_rules(request: HttpRequest, campaign: PathId) -> Any:
    """Return the rules that the campaign's characters are built from: the book and its packs."""
    found = access.campaign(caller(request), campaign).campaign
    return campaigns_rules(found.rulebook, found.rules)
