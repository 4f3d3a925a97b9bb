from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from rules.engine import book

from .. import access
from ..forms.campaigns import CampaignFields
from ..presenters.emblem import Emblem
from ..presenters.history import MEANINGS


@require_safe
def gallery(request: HttpRequest) -> HttpResponse:
    """Show every component on one page, on the development server alone."""
    access.require(settings.DEBUG)
    context = {
        "emblems": [Emblem(*pair) for pair in zip(book.EMBLEMS, book.COLOURS, strict=False)],
        # The empty name gives it an error to show.
        "form": CampaignFields({"name": "", "kind": "open"}),
        "page": Paginator(range(3), 1).page(2),
        "marks": MEANINGS,
    }
    return render(request, "components/gallery.html", context)
