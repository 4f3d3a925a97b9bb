import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from rules.engine.refusal import Refusal

from .. import access
from ..actions import session_states, sessions
from ..actions.attendance import Part
from ..actions.writing import in_campaign
from ..exchange.values import Prose, Text
from ..models import Campaign, Session
from ..presenters.recaps import write_recap
from ..queries import sessions as queries
from ..queries.characters import characters_in
from ..queries.plans import plan_facts, seating
from ..queries.recaps import recap_facts
from .base import Id, Input, Page, Paging, PathId, answers, caller, page
from .checks import CheckOut, show_check

router = Router()


class Played(Input):
    character: Id
    fate: Literal["dead", "retired", ""] = ""
    override: bool = Field(default=False, description="Field it even though it is resting")
    left_out: bool = Field(
        default=False, description="Of the party. It holds until the adventure ends, or is unsaid"
    )


class SessionRules(Input):
    """The house rules that bear on what a session does to the roster."""

    sanity_threshold: int | None = None
    rest_die: int | None = None
    rest_counts: Text | None = None
    quirks: bool | None = None


class SessionChange(Input):
    """Changes to a session.

    Only the fields that are given change. An outcome ends a session that is under way.
    """

    played: list[Played] = Field([], max_length=1_000)
    outcome: Literal["success", "failure", "continues", ""] = ""
    date: datetime.date | None = Field(default=None, le=datetime.date(9999, 1, 1))
    title: Text = ""
    notes: Prose = ""
    same_evening: bool = False
    adventure: Id | Literal[""] = Field("", description="One to carry on. Empty begins a new one")
    house_rules: SessionRules | None = Field(
        default=None, description="For a forgotten session or a correction only"
    )


class NewSession(SessionChange):
    """A session to add to the log. With no outcome, it is under way."""

    played: list[Played] = Field(min_length=1, max_length=1_000)
    forgotten: bool = Field(
        default=False,
        description="Place it by its date, under that day's house rules, and not at the log's end",
    )
    another_table: bool = Field(
        default=False,
        description="At an open table, run it beside any session that is under way",
    )


class PlayedOut(BaseModel):
    character: str
    name: str
    player: str
    level: int
    fate: str
    left_out: bool


class PlanOut(BaseModel):
    starts: datetime.datetime | None
    seat_cap: int | None
    repeat: int = Field(description="The weeks between its dates, or 0 if it doesn't repeat")
    coming: list[str] = Field(description="The players with a seat, in the order they said yes")
    waiting: list[str] = Field(description="The waiting list, in order")


class SessionOut(BaseModel):
    id: str
    number: int
    state: Literal["planned", "live", "closed", "cancelled"]
    outcome: str
    date: datetime.date | None
    title: str
    notes: str
    same_evening: bool
    table: int = Field(description="Which table it is at. Only an open table has more than one")
    adventure: str
    house_rules: SessionRules
    played: list[PlayedOut]
    checks: list[CheckOut]
    plan: PlanOut | None = Field(description="Only while it is planned")


class SessionWithRecap(SessionOut):
    recap: str = Field(description="Markdown: the referee's, or else the automatic one")


def _plan(session: Session) -> dict[str, Any]:
    line = seating(session)
    return plan_facts(session) | {
        "coming": [answer.player.name for answer in line.seated],
        "waiting": [answer.player.name for answer in line.waiting],
    }


def _session(session: Session) -> dict[str, Any]:
    """Return a session as the API shows it. It must come from `queries.sessions.story`."""
    played = [
        {
            "character": row.character.uid,
            "name": row.character.name,
            "player": row.player.name,
            "level": row.level,
            "fate": row.fate,
            "left_out": row.character in session.left_out.all(),
        }
        for row in session.attendance.all()
    ]
    checks = [show_check(check) for check in session.checks.all()]
    own = {
        "id": session.uid,
        "adventure": session.adventure.uid,
        "house_rules": {slug: getattr(session.rules, slug) for slug in queries.SESSION_RULES},
        "played": played,
        "checks": checks,
        "plan": _plan(session) if session.is_planned else None,
    }
    return vars(session) | own


def _parts(campaign: Campaign, played: list[Played], session: Session | None = None) -> list[Part]:
    cast = {c.uid: c for c in characters_in(campaign).select_related("player")}
    stored = {row.character_id: row for row in session.attendance.all()} if session else {}
    parts = []
    for entry in played:
        if (character := cast.get(entry.character)) is None or character.player is None:
            raise Refusal(f"The campaign has no character {entry.character}.", "played")
        player, fate = character.player, str(entry.fate)
        if row := stored.get(character.pk):
            player = row.player
            if row.session.is_live and "fate" not in entry.model_fields_set:
                fate = row.fate  # It may have been marked on the sheet a moment ago.
        parts.append(Part(player, character, fate, entry.override, entry.left_out))
    return parts


def _party_and_rules(change: SessionChange, *, is_past: bool) -> dict[str, Any]:
    """Return the values for a `SessionEntry` that a request doesn't hold in the same shape."""
    if change.house_rules and not is_past:
        raise Refusal("A session is played under the campaign's house rules.", "house_rules")
    return {
        "house_rules": change.house_rules.model_dump(exclude_none=True)
        if change.house_rules
        else {},
        "put_back": [
            entry.character for entry in change.played if "left_out" in entry.model_fields_set
        ],
    }


@router.get("/campaigns/{campaign}/sessions", response=answers(Page[SessionOut]))
def list_sessions(request: HttpRequest, campaign: PathId, paging: Query[Paging]) -> Any:
    """List the campaign's sessions, the newest first."""
    found = access.campaign(caller(request), campaign).campaign
    return page(request, paging, queries.story(found), _session)


@router.post("/campaigns/{campaign}/sessions", response=answers(SessionWithRecap, 201))
def log_session(request: HttpRequest, campaign: PathId, new: NewSession) -> Any:
    person = caller(request)
    found = access.campaign(person, campaign, referee=True).campaign
    entry = sessions.SessionEntry(
        _parts(found, new.played),
        **new.model_dump(exclude={"played", "house_rules", "forgotten"}),
        **_party_and_rules(new, is_past=new.forgotten),
    )
    if new.forgotten:
        made = sessions.add_forgotten_session(person, found, entry)
    elif new.outcome:
        made = sessions.end_session(person, found, entry)
    else:
        made = sessions.start_session(person, found, entry)
    return Status(201, read_session(request, made.uid))


@router.get("/sessions/{session}", response=answers(SessionWithRecap))
def read_session(request: HttpRequest, session: PathId) -> Any:
    viewer, found = access.session(caller(request), session)
    played = queries.story(viewer.campaign).filter(pk=found.pk).first()
    if played is None:
        return _session(found)
    return _session(played) | {"recap": played.recap or write_recap(recap_facts(played))}


@router.patch("/sessions/{session}", response=answers(SessionWithRecap))
def change_session(request: HttpRequest, session: PathId, change: SessionChange) -> Any:
    """Change a session.

    For a closed session this is a correction, made with no preview. No die is rolled again.
    """
    person = caller(request)
    given = change.model_dump(exclude_unset=True, exclude={"played", "house_rules"})
    campaign = access.session(person, session, referee=True).viewer.campaign
    with in_campaign(person, campaign, referee=True):
        found = access.session(person, session).row
        if found.is_planned:
            raise Refusal("That session is only planned. Change or start it from its page.")
        facts = queries.session_facts(found)
        kept = {name: facts[name] for name in ("title", "notes", "same_evening", "adventure")}
        kept |= {"date": found.date, "outcome": found.outcome if found.is_closed else ""}
        played = change.played or [
            Played.model_construct(character=row.character.uid, fate=row.fate)
            for row in found.attendance.all()
        ]
        resent = {entry.character for entry in change.played}
        entry = sessions.SessionEntry(
            _parts(campaign, played, found),
            left_out=[uid for uid in facts["left_out"] if uid not in resent],
            **kept | given | _party_and_rules(change, is_past=found.is_closed),
        )
        if found.is_closed:
            sessions.correct_session(person, found, entry)
        elif entry.outcome:
            sessions.end_session(person, campaign, entry, session=found)
        else:
            sessions.start_session(person, campaign, entry, session=found)
    return read_session(request, session)


@router.delete("/sessions/{session}", response=answers(None, 204))
def delete_session(request: HttpRequest, session: PathId) -> Any:
    """Delete a session.

    It stays on record, counts for nothing, and can be restored from its page.

    A plan that was started, and never ended, becomes a plan again.
    """
    person = caller(request)
    session_states.cancel_session(person, access.session(person, session, referee=True).row)
    return Status(204, None)
