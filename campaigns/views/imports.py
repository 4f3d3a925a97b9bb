"""Importing: a file is kept, previewed, and then stored while the page shows how far it has got."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..actions import imports
from ..exchange import files, reading, seats
from ..forms.imports import OptionsForm, UploadForm
from ..models import Campaign, Person, Upload
from ..models.base import MAX_NAME
from ..presenters.imports import present_campaign
from ..queries.records import LOG, dump
from ..queries.uploads import earlier_import
from .http import form_page, posted
from .identity import any_person, known_person, person_of

MOST_PROBLEMS = 500
SLOT = "<!-- progress -->"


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
            return redirect(imports.keep_upload(any_person(request), name, content, onto))
        except Refusal as refusal:
            form.refuse("file", _sentence(refusal))
    return render(request, "imports/start.html", {"form": form, "viewer": viewer})


def _sentence(refusal: Refusal) -> str:
    return str(refusal)[0].upper() + str(refusal)[1:]


@form_page
def upload(request: HttpRequest, uid: str) -> HttpResponseBase:
    person = known_person(request)
    found, viewer = access.upload(person, uid)
    if found.done:
        return redirect(found.result_url)
    usual = {"name": PurePath(found.name).stem[:MAX_NAME], "kind": Campaign.Kind.REGULAR}
    form = OptionsForm(posted(request) or usual | {"outcome": reading.Options.outcome})
    if "import" in request.POST and form.is_valid():
        return _progress_page(request, _importing(person, found, viewer, form))
    context: dict[str, Any] = {
        "viewer": viewer,
        "upload": found,
        "form": form,
        "earlier": earlier_import(found),
    }
    try:
        read = _read(person, found, viewer, form)
    except Refusal as refusal:
        return render(request, "imports/preview.html", context | {"refusal": _sentence(refusal)})
    form.keep_what_matters(read, is_new=not viewer)
    shown = [
        present_campaign(each, only_new=bool(viewer)) for each in read.campaigns if not read.errors
    ]
    context |= {
        "reading": read,
        "problems": read.problems[:MOST_PROBLEMS],
        "more_problems": max(len(read.problems) - MOST_PROBLEMS, 0),
        "campaigns": shown,
        "adds_nothing": not read.characters
        and not any(each.counts or not viewer for each in shown),
        "needs_account": read.campaigns and not viewer and not person.user_id,
    }
    return render(request, "imports/preview.html", context)


def _read(
    person: Person, found: Upload, viewer: Viewer | None, form: OptionsForm
) -> reading.Reading:
    options = reading.Options(**form.chosen(), owner=person.name[:MAX_NAME])
    read = reading.read(bytes(found.content), options, dump(viewer, LOG) if viewer else None)
    if viewer and read.kind == reading.OWN_FILES:
        raise Refusal("only a spreadsheet can be added to a campaign. Import this from Campaigns.")
    if chosen := form.ask_for_seats(read):
        read.campaigns = list(map(seats.owned_from, read.campaigns, chosen))
    return read


def _importing(
    person: Person, found: Upload, viewer: Viewer | None, form: OptionsForm
) -> Iterator[dict[str, Any]]:
    yield {"doing": "Reading the file"}
    try:
        read = _read(person, found, viewer, form)
        if read.errors:
            raise Refusal(str(read.errors[0]))
        if read.unclear_date and not form.chosen().get("date_order"):
            raise Refusal(f"Say whether the day or the month is first in “{read.unclear_date}”.")
        characters = [character.to_store() for character in read.characters]
        for done in imports.import_upload(person, found, read.campaigns, characters, read.levels):
            yield {"doing": "Saving", "percent": int(100 * done)}
    except Refusal as refusal:
        yield {"refusal": _sentence(refusal), "upload": found}
    else:
        yield {"upload": found}


def _progress_page(request: HttpRequest, states: Iterator[dict[str, Any]]) -> StreamingHttpResponse:
    """Each state is sent as it comes, and the page shows only the latest. That needs no script,
    and no second connection, which couldn't see into the transaction."""
    head, tail = render_to_string("imports/progress.html", request=request).split(SLOT)

    def parts() -> Iterator[str]:
        yield head
        for state in states:
            yield render_to_string("imports/state.html", state)
        yield tail

    # Neither gzip nor a proxy may hold the parts back.
    return StreamingHttpResponse(
        parts(), headers={"Content-Encoding": "identity", "X-Accel-Buffering": "no"}
    )
