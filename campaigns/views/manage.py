from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from .identity import person_of


@require_safe
def manage(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    return render(request, "campaigns/manage.html", {"viewer": viewer})
