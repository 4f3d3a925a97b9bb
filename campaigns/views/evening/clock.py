"""The game's clock."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from rules.engine import book
from rules.engine.durations import tell_minutes

from ... import access
from ...actions.clock import advance_clock
from ...forms.party import ClockForm
from ...models.counters import Counter
from ..identity import known_person
from ..panels import Context, Panel, Screen, come_back, show_here
from .whereabouts import tonight_address


def present_clock(screen: Screen) -> Context:
    session = screen.evening.live if screen.evening else None
    if session is None:
        return {}
    return {
        "time_passed": tell_minutes(session.minutes),
        "a_turn": book.ACTION.preparation_minutes,
        "clock_form": ClockForm(),
    }


CLOCK = Panel("clock", "party/clock.html", present_clock, follows=Counter.CLOCK)
PANELS = (CLOCK,)


@require_POST
def advance(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    form = ClockForm(request.POST)
    if not form.is_valid():
        return show_here(request, tonight_address(viewer.campaign), clock_form=form)
    advance_clock(person, session, form.cleaned_data["minutes"])
    return come_back(request, tonight_address(viewer.campaign))
