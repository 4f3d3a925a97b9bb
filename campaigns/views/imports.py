"""Importing: a file is kept, previewed, and then stored by a job."""

from pathlib import PurePath

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..actions import imports
from ..actions.jobs import Order
from ..exchange import files, reading
from ..forms.base import ASK
from ..forms.imports import OptionsForm, UploadForm
from ..jobs.waiting import PROGRESS, finished_job, job_named_in, outcome_of, slow, wants_progress
from ..models import Campaign, Job, Upload
from ..models.base import MAX_NAME
from ..queries.jobs import jobs_of
from ..queries.records import LOG
from ..queries.sizes import is_large, size_of_upload
from ..queries.uploads import changed_since_import, earlier_import, why_it_stands
from .http import form_page, is_htmx, posted, previous_page
from .identity import any_person, known_person, person_of
from .jobs import job_page
from .panels import with_picks
from .questions import ask_first

MOST_PREVIEWED_AT_ONCE = 20_000  # bytes


@form_page
def start(request: HttpRequest) -> HttpResponse:
    return _start(request, None)


@form_page
def start_onto(request: HttpRequest, uid: str) -> HttpResponse:
    return _start(request, access.campaign(person_of(request), uid, referee=True))


def _start(request: HttpRequest, viewer: Viewer | None) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        name, content = form.content()
        try:
            files.check_size(content)
            onto = viewer.campaign if viewer else None
            kept = imports.keep_upload(any_person(request), name, content, onto)
            address = kept.get_absolute_url()
            return redirect(f"{address}?{PROGRESS}" if wants_progress(request) else address)
        except Refusal as refusal:
            form.refuse("file", capfirst(str(refusal)))
    jobs = jobs_of(person_of(request)).exclude(upload=None)
    return render(request, "imports/start.html", {"form": form, "viewer": viewer, "jobs": jobs})


@slow
@form_page
def upload(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found, viewer = access.upload(person, uid)
    earlier_job = job_named_in(request, person)
    under_way = found.jobs.filter(kind=Job.Kind.IMPORT, state__in=Job.UNFINISHED).first()
    if is_htmx(request) and (under_way or found.done):
        # Pressing Import also ends the typing of an option, whose preview is no longer wanted.
        return HttpResponse(status=204)
    if found.done and not earlier_job:
        return redirect("data" if found.undone else found.result_url)
    if found.done and earlier_job:
        return job_page(request, earlier_job)
    form = OptionsForm(posted(request) or _options_so_far(request, found, earlier_job))
    if "import" in request.POST and form.is_valid():
        order = _order(Job.Kind.IMPORT, "Import of", found, form.typed())
        return job_page(request, finished_job(request, person, order))
    if under_way:
        return redirect(under_way)

    def is_heavy() -> bool:
        is_long = size_of_upload(found) > MOST_PREVIEWED_AT_ONCE
        return is_long or bool(found.onto and is_large(found.onto, LOG))

    order = _order(Job.Kind.PREVIEW, "Preview of", found, form.typed())
    made = outcome_of(request, person, order, is_heavy=is_heavy)
    # With the options in its address, neither a reload nor signing up loses them.
    picks = order.arguments | {PROGRESS: "1"}
    if isinstance(made, Job):
        picks = {"job": made.uid} | picks
    address = with_picks(found.get_absolute_url(), picks)
    if read := made.result.get("reading"):
        form.ask_what_matters(read, is_new=not viewer)
    context = made.result | {
        "viewer": viewer,
        "upload": found,
        "form": form,
        "address": address,
        "earlier": earlier_import(found),
        "needs_account": read and read["has_campaigns"] and not viewer and not person.user_id,
    }
    response = render(request, "imports/preview.html", context)
    response["X-Address"] = address
    return response


def _options_so_far(request: HttpRequest, upload: Upload, job: Job | None) -> dict[str, str]:
    if job:
        return dict(job.arguments)
    usual = {"name": PurePath(upload.name).stem[:MAX_NAME], "kind": Campaign.Kind.REGULAR}
    return usual | {"outcome": reading.Options.outcome} | OptionsForm(request.GET).typed()


@require_POST
def undo(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found, _ = access.upload(person, uid)
    if not found.added:
        messages.info(request, "That import added nothing, so there is nothing to undo.")
        return redirect("data")
    if reason := why_it_stands(found):
        raise Refusal(reason)
    if ASK in request.POST and not found.undone and (changed := changed_since_import(found)):
        lost = [
            f"{each.name} has changed since, and all of it would be deleted." for each in changed
        ]
        return ask_first(
            request,
            "Undo the import?",
            [*lost, "You could restore it from Campaigns."],
            go_ahead="Delete it",
            back=previous_page(request),
            values=[(PROGRESS, "")],
        )
    order = _order(Job.Kind.UNDO_IMPORT, "Undoing the import of", found, {})
    return job_page(request, finished_job(request, person, order))


def _order(kind: Job.Kind, opening: str, upload: Upload, options: dict[str, str]) -> Order:
    title = f"{opening} {upload.name or 'pasted cells'}"
    if upload.onto:
        title += f" for {upload.onto.name}"
    return Order(kind, title, options, upload.onto, upload)
