"""A Colossus for anyone. Its address says all there is to it, so nothing is stored."""

import secrets
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from rules.engine.house_rules import DEFAULT_RULES

from ...exchange import site_files
from ...exchange.responses import download
from ...forms.sites import PublicColossusForm
from ...jobs.waiting import slow
from ...presenters import site_key
from ...presenters.site_map import draw
from ...queries.sites import Chart


@slow
@require_safe
def colossus(request: HttpRequest) -> HttpResponse:
    form, format = PublicColossusForm(request.GET), request.GET.get("format", "")
    if form.is_valid() and format not in ("", *site_files.FORMATS):
        form.add_error(None, "The format must be json, svg or pdf.")
    if form.errors:
        return render(request, "sites/public.html", {"form": form}, status=400)
    asked = form.cleaned_data
    if asked["seed"] is None or "another" in request.GET:
        asked["seed"] = secrets.randbelow(site_files.SEEDS_HANDED_OUT)
        return redirect(
            f"{request.path}?{urlencode(asked | ({'format': format} if format else {}))}"
        )
    if format:
        paper = request.GET.get("paper", "")
        content = site_files.colossus_file(**asked, format=format, paper=paper)
        return download(content, f"Colossus {asked['seed']}", format)
    chart = Chart(plan := site_files.colossus_of(**asked))
    context = {
        "form": PublicColossusForm(initial=asked),
        "address": f"{request.path}?{urlencode(asked)}",
        "plan": plan,
        "map": draw(chart),
        "facts": site_key.facts_of(plan),
        "rooms": [(keyed, [(way, None) for way in keyed.ways]) for keyed in site_key.keyed(chart)],
        "wanderers": site_key.wanderers_of(plan),
        "wandering": site_key.tell_wandering(DEFAULT_RULES),
    }
    return render(request, "sites/public.html", context)
