"""Importing: a file is kept, previewed, and then stored by a job."""

from pathlib import PurePath

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..actions import imports
from ..actions.import_undo import check_can_be_undone
from ..actions.jobs import Order
from ..exchange import files, reading
from ..forms.imports import OptionsForm, UploadForm
from ..jobs.importing import as_sentence
from ..jobs.waiting import PROGRESS, finished_job, job_named_in, outcome_of, slow, wants_progress
from ..models import Campaign, Job, Upload
from ..models.base import MAX_NAME
from ..queries.jobs import jobs_of
from ..queries.records import LOG
from ..queries.sizes import is_large, size_of_upload
from ..queries.uploads import earlier_import
from .http import form_page, posted
from .identity import any_person, known_person, person_of
from .jobs import job_page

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
            address = imports.keep_upload(
                any_person(request), name, content, onto
            ).get_absolute_url()
            return redirect(f"{address}?{PROGRESS}" if wants_progress(request) else address)
        except Refusal as refusal:
            form.refuse("file", as_sentence(refusal))
    jobs = jobs_of(person_of(request)).exclude(upload=None)
    return render(request, "imports/start.html", {"form": form, "viewer": viewer, "jobs": jobs})


@slow
@form_page
def upload(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found, viewer = access.upload(person, uid)
    earlier_job = job_named_in(request, person)
    if found.done:
        return job_page(request, earlier_job) if earlier_job else redirect(found.result_url)
    usual = {"name": PurePath(found.name).stem[:MAX_NAME], "kind": Campaign.Kind.REGULAR}
    usual |= {"outcome": reading.Options.outcome}
    form = OptionsForm(posted(request) or (earlier_job.arguments if earlier_job else usual))
    if "import" in request.POST and form.is_valid():
        order = _order(Job.Kind.IMPORT, "Import of", found, form.typed())
        return job_page(request, finished_job(request, person, order))
    if under_way := found.jobs.filter(kind=Job.Kind.IMPORT, state__in=Job.UNFINISHED).first():
        return redirect(under_way)

    def is_heavy() -> bool:
        is_long = size_of_upload(found) > MOST_PREVIEWED_AT_ONCE
        return is_long or bool(found.onto and is_large(found.onto, LOG))

    order = _order(Job.Kind.PREVIEW, "Preview of", found, form.typed())
    result = outcome_of(request, person, order, is_heavy=is_heavy).result
    if read := result.get("reading"):
        form.ask_what_matters(read, is_new=not viewer)
    context = result | {
        "viewer": viewer,
        "upload": found,
        "form": form,
        "earlier": earlier_import(found),
        "needs_account": read and read["has_campaigns"] and not viewer and not person.user_id,
    }
    return render(request, "imports/preview.html", context)


@require_POST
def undo(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found, _ = access.upload(person, uid)
    if not found.added:
        messages.info(request, "That import added nothing, so there is nothing to undo.")
        return redirect("data")
    check_can_be_undone(found)
    order = _order(Job.Kind.UNDO_IMPORT, "Undoing the import of", found, {})
    return job_page(request, finished_job(request, person, order))


def _order(kind: Job.Kind, title: str, upload: Upload, options: dict[str, str]) -> Order:
    return Order(kind, f"{title} {upload.name or 'pasted cells'}", options, upload.onto, upload)
