from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from rules.engine.refusal import Refusal

from .. import access
from ..actions import undo as undoing
from ..models import Change, Check
from ..models.kinds import Kind
from ..presenters.story import present_event
from ..queries.activity import activity
from ..queries.headlines import headline, undo_headline
from ..queries.undoing import subject_of
from .evening.whereabouts import tonight_address
from .identity import known_person, person_of
from .panels import come_back
from .preview import preview

PAGE_SIZE = 30
CHECKS_STAND = "Its sanity dice stand, and count again if it ends in success."


@require_safe
def feed(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, everything = access.campaign(person_of(request), uid), "all" in request.GET
    changes = activity(viewer, everything=everything)
    page = Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(change, present_event(change), viewer.may_undo(change)) for change in page]
    context = {"viewer": viewer, "page": page, "rows": rows, "everything": everything}
    return render(request, "campaigns/activity.html", context)


@require_POST
def undo(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, change = access.change(person, uid)
    if request.POST.get("stay"):  # At the table, a slip is put right by Redo.
        is_redo = change.kind == Kind.UNDO and not change.after.get("is_redo")
        done = undo_headline(subject_of(change), is_redo=is_redo)
        if _has_rolled_checks(change):
            done = f"{done}. {CHECKS_STAND}"
        undoing.undo(person, change)
        messages.success(request, "That was already done." if change.undone else done)
        return come_back(request, tonight_address(viewer.campaign))
    try:
        title = f"Undo “{headline(change)}”?"
        if page := preview(request, viewer.campaign, title, lambda: undoing.undo(person, change)):
            return page
        messages.success(request, "Undone.")
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("activity", viewer.campaign.uid)


def _has_rolled_checks(change: Change) -> bool:
    """Return whether this change ended a session whose sanity dice have since been rolled."""
    if change.kind != Kind.SESSION_CLOSE or change.session is None:
        return False
    return change.session.checks.filter(state=Check.State.ROLLED).exists()
