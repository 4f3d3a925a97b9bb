from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..actions import journal
from ..actions.pictures import add_picture
from ..forms.journal import EntryForm
from ..models import Entry, Person
from ..models.base import MAX_NAME, MAX_NOTES
from ..presenters.entry_text import secret_links_warning
from ..queries import journal as queries
from ..queries.entry_marks import picture_mark
from ..queries.link_wording import Wording
from ..queries.versions import Facts
from .http import form_page, posted, previous_page
from .identity import known_person, person_of
from .search import campaign_search

PAGE_SIZE = 10
MOST_SUGGESTED = 6
KEEP_WRITING = "keep_writing"  # the button that adds a picture without scripts, and doesn't save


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
    context = {"viewer": viewer, "entry": found, "can_edit": viewer.can_change_for(found.author_id)}
    return render(request, "journal/entry_page.html", context)


@form_page
def create(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, writing=True)
    form = EntryForm(
        posted(request),
        viewer,
        session=request.GET.get("session", ""),
        kind=_kind(request),
        title=request.GET.get("title", ""),
        files=request.FILES or None,
    )
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            facts = _facts_with_picture(person, viewer, form)
            if KEEP_WRITING not in request.POST:
                journal.write_entry(person, viewer.campaign, facts)
                _tell_of_secret_links(request, viewer, viewer.campaign.entries.latest("id"))
                return redirect("journal", uid)
            form.retype("body", facts["body"])
    context = {"title": "Write in the journal", "back": reverse("journal", args=[uid])}
    return render(request, "journal/form.html", context | {"viewer": viewer, "form": form})


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, found = access.entry(person, uid, edit=True)
    if "delete" in request.POST:
        journal.delete_entry(person, found)
        messages.success(request, "Deleted. You can undo that under Manage.")
        return redirect("journal", viewer.campaign.uid)
    form = EntryForm(posted(request), viewer, found, files=request.FILES or None)
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            facts = _facts_with_picture(person, viewer, form)
            if KEEP_WRITING not in request.POST:
                journal.edit_entry(person, found, facts, form.cleaned_data["seen"])
                found.refresh_from_db()
                _tell_of_secret_links(request, viewer, found)
                return redirect(found)
            form.retype("body", facts["body"])
    context = {"title": "Edit the entry", "back": found.get_absolute_url(), "entry": found}
    return render(request, "journal/form.html", context | {"viewer": viewer, "form": form})


def _tell_of_secret_links(request: HttpRequest, viewer: Viewer, entry: Entry) -> None:
    if viewer.is_referee and not entry.secret and (warning := secret_links_warning(viewer, entry)):
        messages.info(request, f"Saved. {warning}")


def _facts_with_picture(person: Person, viewer: Viewer, form: EntryForm) -> Facts:
    """Store any picture that came with the form, and return the facts with its mark at the end."""
    facts = form.facts()
    if fitted := form.cleaned_data["picture"]:
        added = add_picture(person, viewer.campaign, fitted.jpeg, fitted.width, fitted.height)
        facts["body"] = f"{facts['body']}\n\n{picture_mark(added.tag)}".lstrip()
        if len(facts["body"]) > MAX_NOTES:
            raise Refusal("This entry is full. Put the picture in a new one.", "picture")
    return facts


@require_safe
def suggestions(request: HttpRequest, uid: str) -> HttpResponse:
    """Answer with what `[[` and the letters in `q` could link to, from the entry in `entry`."""
    viewer = access.campaign(person_of(request), uid, writing=True)
    written = request.GET.get("entry", "")
    entry = queries.entries(viewer).filter(uid=written).first() if written.isalnum() else None
    wording = Wording(viewer, entry)
    catalogue, taken = wording.catalogue, wording.taken
    found = [
        {
            "name": target.name,
            "kind": target.label if target.label not in ("", target.name) else target.kind,
            "is_secret": target.is_secret,
            "mark": f"[[{catalogue.spelling(target, taken)}]]",
        }
        for target in catalogue.matching(request.GET.get("q", "")[:MAX_NAME], MOST_SUGGESTED)
    ]
    return JsonResponse({"suggestions": found})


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
