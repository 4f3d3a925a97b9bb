"""Sessions still to come: their time, who is coming, and the referee's prep."""

import datetime

from rules.engine.refusal import Refusal

from .. import access
from ..models import Answer, Campaign, Character, Person, Player, Scene, Session
from ..models.base import new_token
from ..models.kinds import Kind
from ..queries.plans import plan_facts, scene_facts
from ..queries.versions import Facts, Version, merge
from . import positions, session_states
from .edits import changed, insert, remove, update
from .one_use import repeat_gives_first_result, repeat_gives_nothing
from .writing import for_seat, in_campaign


@repeat_gives_first_result
def plan_session(person: Person, campaign: Campaign, facts: Facts, *, key: str = "") -> Session:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        place = {"state": Session.State.PLANNED, "position": positions.at_the_end(campaign)}
        session = insert(session_states.new_session(viewer.campaign, **place, **facts))
        writer.record(Kind.PLAN_CREATE, "Planned a session", session=session)
        return session


def change_plan(
    person: Person, session: Session, typed: Facts, seen: Version | None = None
) -> None:
    with in_campaign(person, session.campaign, referee=True) as (writer, _):
        session = _still_planned(session)
        stored = plan_facts(session)
        if isinstance(starts := typed.get("starts"), datetime.datetime):
            typed = typed | {"starts": starts.astimezone(datetime.UTC)}
        if after := changed(stored, merge(seen, typed, stored))[1]:
            update(session, after)
            writer.record(Kind.PLAN_EDIT, "Changed a planned session", session=session)


def answer(
    person: Person, session: Session, player: Player, reply: str, character: Character | None = None
) -> None:
    with for_seat(person, player) as (writer, viewer, player):
        access.require(session.campaign == viewer.campaign and not player.is_spectator)
        session = _still_planned(session)
        if reply not in Answer.Reply.values:
            raise Refusal("Answer yes, no or maybe.")
        if character and not player.characters.filter(pk=character.pk, deleted=None, fate=""):
            raise Refusal(f"{player.name} can't play {character.name}.")
        values = {"reply": reply, "character": character}
        if earlier := session.answers.filter(player=player).first():
            update(earlier, values)
        else:
            insert(Answer(session=session, player=player, **values))
        writer.record(Kind.PLAN_ANSWER, f"Answered {reply} for {player.name}", session=session)


@repeat_gives_nothing
def save_scene(
    person: Person,
    session: Session,
    typed: Facts,
    *,
    scene: Scene | None = None,
    seen: Version | None = None,
    key: str = "",
) -> None:
    with in_campaign(person, session.campaign, referee=True) as (writer, _):
        if scene:
            scene = access.scene(person, scene.uid)
            update(scene, merge(seen, typed, scene_facts(scene)))
        else:
            insert(Scene(session=session, **typed))
        summary = f"Prepared the scene “{typed['title']}”"
        writer.record(Kind.PLAN_SCENE, summary, session=session)


def remove_scene(person: Person, scene: Scene) -> None:
    with in_campaign(person, scene.session.campaign, referee=True) as (writer, _):
        scene = access.scene(person, scene.uid)
        remove(scene)
        writer.record(Kind.PLAN_SCENE, f"Removed the scene “{scene.title}”", session=scene.session)


def renew_calendar(person: Person, player: Player) -> None:
    with for_seat(person, player, archived=True) as (writer, viewer, player):
        access.require(viewer.holds(player.pk))
        update(player, {"calendar_token": new_token()})
        writer.record(Kind.PLAYER_CALENDAR, "Made a new calendar link")


def _still_planned(session: Session) -> Session:
    session = Session.objects.get(pk=session.pk)
    if not session.is_planned:
        raise Refusal("That session has been started or cancelled.")
    return session
