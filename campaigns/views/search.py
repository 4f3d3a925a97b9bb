"""One search, of a campaign or of what lies outside any."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..presenters.search import find, present_result
from ..queries.matching import MAX_QUERY, Query, read_query, tidy_query
from .identity import person_of

FIRST_FEW = 4  # of each group, while all the groups are shown
PAGE_SIZE = 20
MOST_PAGES = 25


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    return _results(request, None, reverse("search"))


@require_safe
def campaign_search(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    return _results(request, viewer, reverse("campaign_search", args=[uid]))


def _results(request: HttpRequest, viewer: Viewer | None, url: str) -> HttpResponse:
    query = tidy_query(request.GET.get("q", ""))
    context: dict[str, Any] = {"viewer": viewer, "search_url": url, "longest": MAX_QUERY}
    if (wanted := read_query(query)).words:
        context |= {"query": query, **_found(request, viewer, wanted)}
    return render(request, "search/search.html", context)


def _found(request: HttpRequest, viewer: Viewer | None, query: Query) -> dict[str, Any]:
    kind = request.GET.get("kind", "")
    groups = find(query, person_of(request), viewer, PAGE_SIZE * MOST_PAGES if kind else FIRST_FEW)
    chosen = next((group for group in groups if group.slug == kind), None)
    page = chosen and Paginator(chosen.ranking.best, PAGE_SIZE).get_page(request.GET.get("page"))
    shown = [chosen] if chosen else sorted(groups, key=lambda g: -g.ranking.top_score)
    return {
        "groups": groups,
        "total": sum(group.ranking.count for group in groups),
        "chosen": chosen,
        "page": page,
        "sections": [
            (
                group,
                [
                    present_result(document, query, viewer)
                    for document in page or group.ranking.best[:FIRST_FEW]
                ],
            )
            for group in shown
        ],
    }
