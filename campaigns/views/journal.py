from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from rules.engine.refusal import Refusal

from .. import access
from ..actions import journal
from ..forms.journal import EntryForm
from ..models import Entry
from ..queries import journal as queries
from .http import form_page, posted, previous_page
from .identity import known_person, person_of
from .search import campaign_search

PAGE_SIZE = 10


@require_safe
def index(request: HttpRequest, uid: str) -> HttpResponse:
    if request.GET.get("q", "").strip():
        return campaign_search(request, uid)
    viewer = access.campaign(person_of(request), uid)
    entries, kind = queries.entries(viewer), _kind(request)
    if kind:
        entries = entries.filter(kind=kind)
    context = {
        "viewer": viewer,
        "kind": kind,
        "kinds": Entry.Kind.choices,
        "page": Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "journal/index.html", context)


def _kind(request: HttpRequest) -> str:
    kind = request.GET.get("kind", "")
    return kind if kind in Entry.Kind.values else ""


@require_safe
def shared_recaps(request: HttpRequest, token: str) -> HttpResponse:
    viewer = access.shared_roster(token)
    page = Paginator(queries.entries(viewer), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "journal/recaps.html", {"viewer": viewer, "page": page, "token": token})


@require_safe
def entry(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, found = access.entry(person_of(request), uid)
    context = {"viewer": viewer, "entry": found, "can_edit": viewer.acts_for(found.author_id)}
    return render(request, "journal/entry_page.html", context)


@form_page
def create(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, writing=True)
    form = EntryForm(
        posted(request), viewer, session=request.GET.get("session", ""), kind=_kind(request)
    )
    if form.is_valid():
        with form.showing_refusals():
            journal.write_entry(person, viewer.campaign, form.facts())
            return redirect("journal", uid)
    context = {
        "viewer": viewer,
        "form": form,
        "title": "Write in the journal",
        "back": reverse("journal", args=[uid]),
    }
    return render(request, "form_page.html", context)


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, found = access.entry(person, uid, edit=True)
    if "delete" in request.POST:
        journal.delete_entry(person, found)
        messages.success(request, "Deleted. You can undo that under Manage.")
        return redirect("journal", viewer.campaign.uid)
    form = EntryForm(posted(request), viewer, found)
    if form.is_valid():
        with form.showing_refusals():
            journal.edit_entry(person, found, form.facts(), form.cleaned_data["seen"])
            return redirect(found)
    context = {
        "viewer": viewer,
        "form": form,
        "title": "Edit the entry",
        "back": found.get_absolute_url(),
    }
    return render(request, "form_page.html", context)


@require_POST
def pin(request: HttpRequest, uid: str) -> HttpResponse:
    """Pin or unpin the entry whose uid is sent as `pin` or as `unpin`."""
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    asked = request.POST.get("pin") or request.POST.get("unpin", "")
    found = queries.entries(viewer).filter(uid=asked).first() if asked.isalnum() else None
    if found is None:
        raise Refusal("That entry has been deleted." if asked else "Choose an entry to pin.")
    journal.pin_entry(person, found, pinned="pin" in request.POST)
    return redirect(previous_page(request))


@require_POST
def downtime(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    return redirect(
        journal.roll_downtime(person, access.character(person, uid, edit=True).character)
    )
