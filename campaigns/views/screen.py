from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from rules.engine import book
from rules.engine.house_rules import DEFAULT_RULES

from .. import access
from ..exchange.paper import screen_pdf
from .http import download
from .identity import person_of


@require_safe
def screen(request: HttpRequest) -> HttpResponse:
    title = "Star Lite referee's screen"
    pdf = screen_pdf(title, DEFAULT_RULES, book.QUIRKS, request.GET.get("paper", ""))
    return download(pdf, title, "pdf")


@require_safe
def campaign_screen(request: HttpRequest, uid: str) -> HttpResponse:
    campaign = access.campaign(person_of(request), uid).campaign
    paper = request.GET.get("paper", "")
    pdf = screen_pdf(campaign.name, campaign.rules, campaign.quirks, paper, campaign.rulebook)
    return download(pdf, f"{campaign.name} screen", "pdf")
