"""The panels that name, start and end Tonight's session, and its Undo."""

from rules.engine.words import listed

from ...forms.ending import EndingForm
from ...forms.sessions import SessionForm
from ...models import Fight
from ...models.counters import Counter
from ...presenters.lineup import waiting_levels
from ...queries.evening import Evening, can_add_a_table, is_in_the_past
from ...queries.lineup import NEW_CHARACTER
from ...queries.plans import coming_up, nearest_plans, seating
from ...queries.playing import fielded_by
from ...queries.reveals import own_seats
from ...queries.ships import live_combat
from ...queries.undoing import next_to_redo, next_to_undo, subject_of
from ..panels import Context, Panel, Screen
from ..session_start import ANOTHER_TABLE, NEXT_SESSION, start_form


def _evening(screen: Screen) -> Evening:
    assert screen.evening
    return screen.evening


def present_end_button(screen: Screen) -> Context:
    live = _evening(screen).live
    # Ending an old session again is a correction, whose consequences its own form shows first.
    return {"is_a_correction": bool(live and is_in_the_past(live))}


def present_undo(screen: Screen) -> Context:
    evening = _evening(screen)
    if not (evening.viewer.can_write and evening.campaign.is_active):
        return {}
    changes = {"undo": next_to_undo(evening), "redo": next_to_redo(evening)}
    context: Context = {"can_undo": True}
    for name, change in changes.items():
        if change:
            context[f"to_{name}"] = {"uid": change.uid, "what": subject_of(change)}
    return context


def present_start(screen: Screen) -> Context:
    evening = _evening(screen)
    viewer, campaign = evening.viewer, evening.campaign
    if not viewer.can_run:
        if not campaign.is_active:
            return {}
        if evening.session:
            return _players_place(evening)
        plan = coming_up(campaign).first()
        return {"is_waiting": True, "plan": plan, "coming": plan and seating(plan).seated}
    form = screen.shown.get("start_form")
    if form is None and _asks_to_start(screen):
        form = start_form(viewer, screen.query)
    if form:
        return _with_form(form)
    is_a_visitor = evening.live and not viewer.holds(evening.live.referee_id)
    return {"offers_a_table": is_a_visitor and can_add_a_table(campaign, evening.every_live)}


def _players_place(evening: Evening) -> Context:
    """Return what tells a player how to get from the stage to their sheet, or into the session."""
    viewer, live = evening.viewer, evening.live
    if live is None or not viewer.can_write:
        return {}
    if fielded := fielded_by(viewer, live):
        return {"playing": fielded[0]}
    players = live.attendance.values_list("player", flat=True)
    if any(map(viewer.holds, players)):
        return {}
    return {"absent_seat": next(iter(own_seats(viewer)), None)}


def _asks_to_start(screen: Screen) -> bool:
    evening, asked = _evening(screen), screen.query.get("start")
    if evening.every_live:
        return asked == ANOTHER_TABLE and can_add_a_table(evening.campaign, evening.every_live)
    return evening.session is None or asked in (NEXT_SESSION, ANOTHER_TABLE)


def _with_form(form: SessionForm) -> Context:
    calendar = form.calendar
    here = [seat for seat in form.seats if seat.pick]
    picks = [seat.picked for seat in here]
    levelling = [pick.character.name for pick in picks if pick and pick.waiting]
    return {
        "stranded": _stranded(form),
        "start_form": form,
        "calendar": calendar,
        "plan": form.plan,
        "other_plans": () if form.plan else nearest_plans(calendar.campaign),
        "owed": form.owed,
        "seats_here": here,
        "levelling": listed(levelling) if levelling else "",
        "is_overtaken": bool(calendar.live and not form.is_for_another_table),
    }


def _stranded(form: SessionForm) -> list[str]:
    """Return the players who came last time, but are off the list for want of a character."""
    last_number = form.calendar.coming_number - 1
    if not last_number:
        return []
    absent = (seat for seat in form.seats if not seat.pick and seat.last_played == last_number)
    return [seat.player.name for seat in absent if seat.likely_pick == NEW_CHARACTER]


def present_ending(screen: Screen) -> Context:
    evening = _evening(screen)
    session, viewer = evening.session, evening.viewer
    if session is None:
        return {}
    has_room = can_add_a_table(evening.campaign, evening.every_live)
    if not session.is_live:
        return {
            "has_ended": True,
            "levels": waiting_levels(session, viewer),
            "can_start": viewer.can_run and (has_room or not evening.every_live),
        }
    form = screen.shown.get("ending_form")
    if not viewer.can_run or not (form or screen.query.get("ending") == session.uid):
        return {}
    fights = evening.campaign.fights.filter(state=Fight.State.LIVE, table=session.table)
    return {"ending_form": form or EndingForm(None, session), "fight_under_way": fights.first()}


def present_fight_mark(screen: Screen) -> Context:
    evening = _evening(screen)
    fights = evening.campaign.fights.filter(state=Fight.State.LIVE, table=evening.table)
    return {"is_under_way": fights.exists()}


def present_ship_mark(screen: Screen) -> Context:
    return {"is_under_way": live_combat(_evening(screen).campaign) is not None}


HEAD = Panel("evening-head", "tonight/head.html", lambda screen: {})
END_BUTTON = Panel("end-button", "tonight/end_button.html", present_end_button)
UNDO = Panel("undo", "tonight/undo.html", present_undo, follows=Counter.PAGE)
START = Panel(
    "start", "tonight/start.html", present_start, follows=Counter.CHECKS, reads=("start", "plan")
)
ENDING = Panel(
    "ending",
    "tonight/ending.html",
    present_ending,
    follows=Counter.FIGHT,
    reads=("ending", "start"),
)
FIGHT_MARK = Panel("fight-mark", "tonight/mark.html", present_fight_mark, follows=Counter.FIGHT)
SHIP_MARK = Panel("ship-mark", "tonight/mark.html", present_ship_mark, follows=Counter.SHIP)
PANELS = (HEAD, UNDO, END_BUTTON, START, ENDING, FIGHT_MARK, SHIP_MARK)
