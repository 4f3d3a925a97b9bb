"""A job's own page, which follows it to its end and can be closed and opened again."""

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..access import Viewer
from ..actions import jobs
from ..jobs.delivery import file_from
from ..jobs.waiting import PROGRESS, slow
from ..models import Campaign, Job, Upload
from ..queries.jobs import is_unattended
from ..queries.uploads import why_it_stands
from .identity import known_person
from .panels import with_picks

ABOUT_AN_IMPORT = (Job.Kind.IMPORT, Job.Kind.UNDO_IMPORT)


@require_safe
def job(request: HttpRequest, uid: str) -> HttpResponse:
    found = access.job(known_person(request), uid)
    if found.is_done and not found.has_file and found.kind not in ABOUT_AN_IMPORT:
        return redirect(_asked_again(found))  # What came of it is for the page that asked to show.
    return job_page(request, found)


def job_page(request: HttpRequest, found: Job) -> HttpResponse:
    upload = Upload.objects.defer("content").filter(pk=found.upload_id or 0).first()
    # An import may be stored in the very moment that it is cancelled, and then that is what counts.
    is_imported = found.kind in ABOUT_AN_IMPORT and upload and upload.done
    again = found.address
    if upload:
        again = with_picks(again, found.arguments | {PROGRESS: "1"})
    context = {
        "job": found,
        "viewer": _viewer(found),
        "upload": upload,
        "is_imported": is_imported,
        "why_it_stands": why_it_stands(upload) if upload and is_imported else "",
        "again": again,
        "is_unattended": is_unattended(found),
    }
    return render(request, "jobs/job.html", context)


@require_POST
def cancel(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found = access.job(person, uid)
    jobs.cancel(person, found)
    return redirect(found)


@slow
@require_safe
def file(request: HttpRequest, uid: str) -> HttpResponseBase:
    found = access.job(known_person(request), uid)
    return file_from(found) if found.has_file else redirect(found)


def _asked_again(found: Job) -> str:
    return with_picks(found.address, {"job": found.uid, PROGRESS: "1"})


def _viewer(found: Job) -> Viewer | None:
    """Return the viewer of its campaign, for the tabs, unless they have since lost their seat."""
    campaign = found.campaign
    if campaign is None or campaign.state == Campaign.State.DELETED:
        return None
    seats = access.seats_held(found.person, campaign)
    return Viewer(campaign, seats, found.person) if seats else None
