from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..actions import campaigns, sample
from ..forms.campaigns import NewCampaignForm, SettingsForm
from ..models import Job
from ..queries.campaigns import deleted_campaigns, seats_of
from ..queries.jobs import jobs_of
from .http import form_page, posted
from .identity import any_person, known_person, person_of


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    arriving = jobs_of(person).filter(kind=Job.Kind.IMPORT, state__in=Job.UNFINISHED)
    context = {"seats": seats_of(person), "deleted": deleted_campaigns(person), "jobs": arriving}
    return render(request, "campaigns/index.html", context)


# A referee who lost a guest session would have nobody to give them a new link.
@login_required(login_url="account_signup")
@form_page
def create(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(posted(request))
    if form.is_valid():
        return redirect(campaigns.create_campaign(any_person(request), **form.cleaned_data))
    return render(request, "campaigns/new.html", {"form": form})


@require_POST
def copy_sample(request: HttpRequest) -> HttpResponse:
    return redirect(sample.copy_sample(any_person(request)))


@form_page
def settings(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    form = SettingsForm(posted(request), viewer.campaign)
    if form.is_valid():
        with form.showing_refusals():
            seen = form.cleaned_data["seen"]
            campaigns.change_settings(person, viewer.campaign, form.facts(), seen)
            messages.success(request, "Saved.")
            return redirect(viewer.campaign)
    return render(request, "campaigns/settings.html", {"viewer": viewer, "form": form})


@require_POST
def set_link(request: HttpRequest, uid: str, link: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    access.require(link in campaigns.LINKS)
    on = "off" not in request.POST
    campaigns.set_link(person, viewer.campaign, link, on=on)
    messages.success(request, "Here is the new link." if on else "That link no longer works.")
    return redirect("invite", uid)
