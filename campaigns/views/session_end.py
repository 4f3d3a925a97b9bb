"""Ending a session without leaving Tonight."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal

from .. import access
from ..actions.ending import end_as_it_stands
from ..forms.ending import EndingForm
from ..queries.sessions import live_session
from .evening.whereabouts import tonight_address
from .identity import known_person
from .panels import come_back, show_here


@require_POST
def end(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    if not session.is_live:
        raise Refusal(f"{session.label} is no longer running, so that wasn't saved.")
    tonight = tonight_address(viewer.campaign, session=uid)
    form = EndingForm(request.POST, session)
    if form.is_valid():
        with form.showing_refusals():
            outcome, seen = form.cleaned_data["outcome"], form.cleaned_data["seen"]
            ended = end_as_it_stands(person, session, outcome, form.details(), seen=seen)
            # The screen stays for this session's checks, even if its referee has another table.
            own = uid if live_session(viewer.campaign) else ""
            return come_back(request, ended, session=own, ending="", start="")
    return show_here(request, tonight, ending_form=form)
