"""The journal's pictures: adding, listing, serving and deleting them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..access import Viewer
from ..actions import pictures
from ..forms.journal import PictureForm
from ..models import Picture
from ..models.journal import MAX_PICTURES
from ..queries.entry_marks import picture_mark
from ..queries.pictures import pictures_seen_by, tags_in_entries, tags_seen_by
from .http import form_page, posted
from .identity import known_person, person_of

PAGE_SIZE = 12


@require_safe
def index(request: HttpRequest, uid: str) -> HttpResponse:
    return _gallery(request, access.campaign(person_of(request), uid), PictureForm())


def _gallery(request: HttpRequest, viewer: Viewer, form: PictureForm) -> HttpResponse:
    page = Paginator(pictures_seen_by(viewer), PAGE_SIZE).get_page(request.GET.get("page"))
    uses = tags_in_entries(viewer)
    cards = [
        {
            "picture": picture,
            "mark": picture_mark(picture.tag),
            "uses": uses.get(picture.tag, []),
            "can_delete": viewer.can_change_for(picture.uploader_id),
        }
        for picture in page
    ]
    context = {"viewer": viewer, "form": form, "page": page, "cards": cards, "most": MAX_PICTURES}
    return render(request, "journal/pictures.html", context)


@form_page
def add(request: HttpRequest, uid: str) -> HttpResponse:
    """Store an upload. The editor's script asks for JSON, and gets the mark to put in the text."""
    person = known_person(request)
    viewer = access.campaign(person, uid, writing=True)
    form = PictureForm(posted(request), request.FILES or None)
    wants_json = request.headers.get("Accept") == "application/json"
    if form.is_valid():
        with form.showing_refusals():
            fitted = form.cleaned_data["picture"]
            added = pictures.add_picture(
                person, viewer.campaign, fitted.jpeg, fitted.width, fitted.height
            )
            if wants_json:
                return JsonResponse({"mark": picture_mark(added.tag)})
            return redirect("journal_pictures", uid)
    if wants_json:
        return JsonResponse({"error": form.every_error()})
    return _gallery(request, viewer, form)


@require_POST
def delete(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, found = _seen(request, uid)
    pictures.delete_picture(person, found)
    messages.success(request, "Deleted the picture.")
    return redirect(reverse("journal_pictures", args=[viewer.campaign.uid]))


@require_safe
def picture(request: HttpRequest, uid: str) -> HttpResponse:
    return _as_jpeg(request, _seen(request, uid).row)


@require_safe
def shared_picture(request: HttpRequest, token: str, uid: str) -> HttpResponse:
    viewer = access.shared_roster(token)
    found = get_object_or_404(viewer.campaign.pictures.defer("jpeg"), uid=uid)
    access.require(tags_seen_by(viewer, found.tag))
    return _as_jpeg(request, found)


def _seen(request: HttpRequest, uid: str) -> access.Found[Picture]:
    viewer, found = access.picture(person_of(request), uid)
    access.require(tags_seen_by(viewer, found.tag))
    return access.Found(viewer, found)


def _as_jpeg(request: HttpRequest, found: Picture) -> HttpResponse:
    """Answer with a picture, or with 304 if the browser has it.

    A picture never changes, but who may see it does, so a browser must ask each time.
    """
    etag = f'"{found.uid}"'
    response = get_conditional_response(request, etag=etag) or HttpResponse(
        bytes(found.jpeg), content_type="image/jpeg"
    )
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response
