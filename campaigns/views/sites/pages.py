"""The list of sites, a site's own page, and its files."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from rules.engine.sites.doubts import doubts
from rules.engine.sites.rerolls import ROOM_PARTS

from ... import access
from ...access import Viewer
from ...actions.jobs import Order
from ...forms.sites import ColossusForm, DangerForm, EmptySiteForm
from ...jobs.delivery import send_file
from ...jobs.waiting import outcome_of, slow
from ...models import Job, SitePicture
from ...presenters import site_key
from ...presenters.site_map import ON_A_PAGE, draw
from ...queries.sites import Loaded, last_edit_of, load, picture_of, sites, with_progress
from ...queries.sizes import are_large
from ..identity import known_person, person_of
from ..panels import Context
from ..paper import paper_asked_for

PAGE_SIZE = 30

MOST_ROOMS_AT_ONCE = 40  # in a PDF that is drawn without a job


@require_safe
def index(request: HttpRequest, uid: str) -> HttpResponse:
    return show_index(request, access.campaign(person_of(request), uid))


def show_index(request: HttpRequest, viewer: Viewer, **forms: object) -> HttpResponse:
    page = Paginator(with_progress(sites(viewer)), PAGE_SIZE).get_page(request.GET.get("page"))
    blank = {"colossus_form": ColossusForm(), "empty_form": EmptySiteForm()}
    return render(request, "sites/index.html", {"viewer": viewer, "page": page} | blank | forms)


@require_safe
def site(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, found = access.site(person_of(request), uid, referee=False)
    loaded = load(found)
    chart = loaded.chart_for(viewer)
    here = found.campaign.expeditions.filter(room__site=found).values_list(
        "room__number", flat=True
    )
    context = {"viewer": viewer, "site": found, "plan": chart.plan}
    context |= map_context(viewer, loaded, here=here.first() or 0)
    if not viewer.is_referee:
        return render(request, "sites/known.html", context | {"rooms": site_key.keyed(chart)})
    rooms = [
        (keyed, loaded.rooms[keyed.room.number], ways_with_rows(keyed, loaded))
        for keyed in site_key.keyed(chart)
    ]
    context |= {
        "rooms": rooms,
        "facts": site_key.facts_of(chart.plan),
        "wanderers": site_key.wanderers_of(chart.plan),
        "wandering": site_key.tell_wandering(viewer.campaign.rules),
        "doubts": list(doubts(chart.plan)),
        "room_parts": ROOM_PARTS,
        "last_change": last_edit_of(found),
        "danger_form": DangerForm(initial={"danger": found.danger}),
        "has_fights": any(row.monsters and not row.cleared for row in loaded.rooms.values()),
    }
    return render(request, "sites/site.html", context)


def ways_with_rows(keyed: site_key.KeyedRoom, loaded: Loaded) -> list[tuple[site_key.Way, object]]:
    return [(way, loaded.doors[way.door.number]) for way in keyed.ways]


def map_context(
    viewer: Viewer, loaded: Loaded, *, here: int = 0, space: tuple[int, int] = ON_A_PAGE
) -> Context:
    """Return what `sites/map.html` needs, with only as much of the site as the viewer knows."""
    picture = picture_of(loaded.site) if viewer.is_referee else None
    size = (picture.width, picture.height) if picture else None
    context: Context = {"map": draw(loaded.chart_for(viewer), here=here, picture=size, space=space)}
    if picture:  # A new picture has a new row, and so a new address.
        context["picture_address"] = (
            f"{reverse('site_picture', args=[loaded.site.uid])}?v={picture.pk}"
        )
    return context


@require_safe
def picture(request: HttpRequest, uid: str) -> HttpResponse:
    found = get_object_or_404(SitePicture, site=access.site(person_of(request), uid).row)
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(bytes(found.jpeg), content_type="image/jpeg", headers=headers)


@slow
@require_safe
def pdf(request: HttpRequest, uid: str) -> HttpResponseBase:
    person = known_person(request)
    found = access.site(person, uid).row
    asked = {"site": uid, "paper": paper_asked_for(request)}
    order = Order(Job.Kind.SITE, f"{found.name}, as a PDF", asked, found.campaign)

    def is_heavy() -> bool:
        return found.rooms.count() > MOST_ROOMS_AT_ONCE or are_large([found.rooms.all()])

    return send_file(request, outcome_of(request, person, order, is_heavy=is_heavy))
