"""Sessions still to come: their time, who is coming, and the referee's prep."""

import datetime

from django.db.models import Max

from rules.engine.refusal import Refusal
from rules.engine.words import listed

from .. import access
from ..models import Answer, Campaign, Character, Person, Player, Scene, Session
from ..models.base import MAX_PLAYERS, new_token
from ..models.kinds import Kind
from ..models.plans import Series
from ..queries.plans import plan_facts, scene_facts, seating
from ..queries.versions import Facts, Version, merge
from . import positions, series, session_states
from .edits import changed, has_edits, insert, remove, update
from .one_use import repeat_gives_first_result, repeat_gives_nothing
from .writing import for_seat, in_campaign


@repeat_gives_first_result
def plan_session(person: Person, campaign: Campaign, facts: Facts, *, key: str = "") -> Session:
    """Plan a session, and return it.

    `facts` are any of those in `plan_facts`, where `repeat` is a number of weeks.
    """
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        _check(facts)
        own = {name: value for name, value in facts.items() if name != "repeat"}
        place = {"state": Session.State.PLANNED, "position": positions.at_the_end(campaign)}
        session = insert(session_states.new_session(viewer.campaign, **place, **_in_utc(own)))
        summary = "Planned a session"
        if weeks := facts.get("repeat"):
            series.begin(session, weeks)
            summary += f" {Series.Rhythm(weeks).label.lower()}"
        writer.record(Kind.PLAN_CREATE, summary, session=session)
        return session


def change_plan(
    person: Person,
    session: Session,
    typed: Facts,
    seen: Version | None = None,
    *,
    later_too: bool = False,
) -> None:
    """Change one date or, with `later_too`, the rest of its series as well.

    A new `repeat` always bears on the later dates, and one of 0 cancels them.
    """
    with in_campaign(person, session.campaign, referee=True) as (writer, _):
        _check(typed)
        session = _still_planned(session)
        stored, seated = plan_facts(session), seating(session).seated
        _, after = changed(stored, merge(seen, _in_utc(typed), stored))
        if later_too and not after:  # The change was made earlier, to this date alone.
            after = series.differences(session)
        if not after:
            return
        weeks, summary = after.pop("repeat", None), "Changed a planned session"
        update(session, after)
        if later_too and session.running_series:
            series.pass_on(session, after)
            summary += " and its later dates"
        if weeks is not None and session.running_series:
            series.change_rhythm(session, weeks)
        elif weeks:
            series.begin(session, weeks)
        if weeks == Series.Rhythm.NEVER:
            summary = "Stopped a planned session from repeating"
        writer.record(Kind.PLAN_EDIT, summary + _promotions(session, seated), session=session)


def plan_next_dates(person: Person, campaign: Campaign) -> None:
    """Carry on any series whose dates have all passed with nothing logged."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        series.keep_planned(viewer.campaign)
        if has_edits():
            writer.record(Kind.PLAN_CREATE, "Planned the next dates of a repeating session")


def _check(facts: Facts) -> None:
    if facts.get("seat_cap") is not None and not 1 <= facts["seat_cap"] <= MAX_PLAYERS:
        raise Refusal(f"Give from 1 to {MAX_PLAYERS} seats, or leave it empty.", "seat_cap")
    if facts.get("repeat", 0) not in Series.Rhythm.values:
        raise Refusal("A plan can repeat every week, or every two weeks.", "repeat")


def _in_utc(facts: Facts) -> Facts:
    """Return the facts with their time in UTC.

    Undo compares a time as text, so it is noted in the form in which it will be read back.
    """
    if isinstance(starts := facts.get("starts"), datetime.datetime):
        return facts | {"starts": starts.astimezone(datetime.UTC)}
    return facts


def _promotions(session: Session, seated_before: list[Answer], but: Player | None = None) -> str:
    """Return the end of a summary that names whoever has come off the waiting list."""
    promoted = [
        answer.player.name
        for answer in seating(session).seated
        if answer not in seated_before and answer.player != but
    ]
    return f", which gave a seat to {listed(promoted)}" if promoted else ""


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
        values: Facts = {"reply": reply, "character": character}
        earlier, seated = session.answers.filter(player=player).first(), seating(session).seated
        if reply == Answer.Reply.YES and not (earlier and earlier.reply == reply):
            last = session.answers.aggregate(last=Max("place_in_line", default=0))["last"]
            values["place_in_line"] = last + 1
        if earlier:
            update(earlier, values)
        else:
            insert(Answer(session=session, player=player, **values))
        summary = f"Answered {reply} for {player.name}{_promotions(session, seated, but=player)}"
        writer.record(Kind.PLAN_ANSWER, summary, session=session)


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
