from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from rules.engine import book
from rules.engine.house_rules import DEFAULT_RULES

from .. import access
from ..actions.jobs import Order
from ..exchange.paper import screen_pdf
from ..exchange.responses import download
from ..jobs.delivery import send_file
from ..jobs.waiting import outcome_of, slow
from ..models import Job
from .identity import known_person
from .paper import paper_asked_for

MOST_OF_PACKS_AT_ONCE = 20_000  # characters of JSON


@slow
@require_safe
def screen(request: HttpRequest) -> HttpResponse:
    title = "Star Lite referee's screen"
    pdf = screen_pdf(title, DEFAULT_RULES, book.QUIRKS, request.GET.get("paper", ""))
    return download(pdf, title, "pdf")


@slow
@require_safe
def campaign_screen(request: HttpRequest, uid: str) -> HttpResponseBase:
    person = known_person(request)
    campaign = access.campaign(person, uid).campaign
    title, asked = f"The referee's screen for {campaign.name}", {"paper": paper_asked_for(request)}
    order = Order(Job.Kind.SCREEN, title, asked, campaign)

    def is_heavy() -> bool:
        return sum(len(pack.text) for pack in campaign.rulebook.packs) > MOST_OF_PACKS_AT_ONCE

    return send_file(request, outcome_of(request, person, order, is_heavy=is_heavy))
