from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from rules.reference import reference_context

from ... import access
from ..identity import person_of


@require_safe
def reference(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    campaign = viewer.campaign
    context = reference_context(campaign.rulebook, campaign.rules, campaign.quirks, campaign.prices)
    return render(request, "rules/reference.html", context | {"viewer": viewer})
