"""Installing the site as an app."""

from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from ..forms.links import PastedLinkForm
from ..queries.campaigns import seats_of
from ..queries.characters import characters_of
from .http import form_page, posted, public_link
from .identity import person_of

NIGHT_SKY = "#0b1020"


@form_page
def app(request: HttpRequest) -> HttpResponse:
    form = PastedLinkForm(posted(request))
    if form.is_valid():
        return redirect(form.cleaned_data["link"])
    seats = seats_of(person_of(request))
    links = [(seat, public_link(request, "personal_link", seat.token)) for seat in seats]
    return render(request, "offline/app.html", {"form": form, "links": links})


@require_safe
def start(request: HttpRequest) -> HttpResponse:
    """Lead the installed app to its owner's roster, or to where they can say who they are."""
    person = person_of(request)
    if seats_of(person) or characters_of(person).exists():
        return redirect("landing")
    return redirect(f"{reverse('app')}#take-seat")


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"app/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    values = {
        "id": "/",
        "name": "Star Lite",
        "short_name": "Star Lite",
        "description": "An unofficial character builder and campaign tracker for Star Lite.",
        "start_url": reverse("app_start"),
        "scope": "/",
        "display": "standalone",
        "background_color": NIGHT_SKY,
        "theme_color": NIGHT_SKY,
        "icons": icons,
    }
    return JsonResponse(values, content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Return the script from the site's root, since it may only answer for addresses beneath it."""
    script = Path(settings.STATICFILES_DIRS[0]) / "js" / "offline" / "service-worker.js"
    return HttpResponse(script.read_bytes(), content_type="text/javascript; charset=utf-8")
