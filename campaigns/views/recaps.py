from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from .. import access
from ..actions.recaps import save_recap
from ..forms.recaps import RecapForm
from ..presenters.recaps import write_recap
from ..queries.recaps import has_moved_on, recap_facts, recap_version
from ..queries.sessions import story
from .http import form_page, posted
from .identity import known_person


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    session = get_object_or_404(story(viewer.campaign), pk=session.pk)
    facts = recap_facts(session)
    automatic = write_recap(facts)
    initial = {"recap": session.recap or automatic, "seen": recap_version(session, facts)}
    form = RecapForm(posted(request), initial=initial)
    if form.is_valid():
        text = form.cleaned_data["recap"]
        # Left untouched, the recap goes on writing itself.
        if "automatic" in request.POST or text == automatic:
            text = ""
        with form.showing_refusals():
            stored = save_recap(person, session, text, form.cleaned_data["seen"])
            said = "Saved the recap." if stored else "The recap is the automatic one."
            messages.success(request, said)
            return redirect(session)
    context = {
        "viewer": viewer,
        "session": session,
        "form": form,
        "automatic": automatic,
        "has_moved_on": bool(session.recap) and has_moved_on(session, facts),
    }
    return render(request, "recaps/edit.html", context)
