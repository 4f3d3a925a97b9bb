from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from .. import access
from ..actions import campaigns
from ..forms.house_rules import HouseRulesForm
from ..presenters.house_rules import present_effects
from .http import form_page, posted
from .identity import known_person, person_of


@require_safe
def read(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    effects = present_effects(viewer.campaign.rules, viewer.campaign.rulebook)
    return render(request, "house_rules/read.html", {"viewer": viewer, "effects": effects})


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    """Show the house rules' form. Only Save saves them, and any other POST is a preview."""
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    form = HouseRulesForm(posted(request), viewer.campaign)
    if form.is_valid() and "save" in request.POST:
        with form.showing_refusals():
            campaigns.change_settings(
                person, viewer.campaign, form.facts(), form.cleaned_data["seen"]
            )
            messages.success(request, "Saved. These rules apply from now on.")
            return redirect("house_rules", uid)
    context = {
        "viewer": viewer,
        "form": form,
        "effects": present_effects(form.rules(), viewer.campaign.rulebook),
    }
    return render(request, "house_rules/edit.html", context)
