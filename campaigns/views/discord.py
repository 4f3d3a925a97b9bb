"""Setting up the posts to Discord, and the roster as a message to paste there by hand."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..access import Viewer
from ..actions import discord as actions
from ..forms.discord import TopicsForm, WebhookForm
from ..presenters.discord_posts import roster_message
from ..presenters.discord_status import status_of
from .http import absolute, form_page, public_link
from .identity import known_person


@sensitive_post_parameters("webhook")
@form_page
def discord(request: HttpRequest, uid: str) -> HttpResponse:
    person, is_sent = known_person(request), "webhook" in request.POST
    viewer = access.campaign(person, uid, referee=is_sent)
    form = WebhookForm(request.POST if is_sent else None)
    if form.is_valid():
        with form.showing_refusals():
            site = absolute(request, "/").rstrip("/")
            actions.connect(person, viewer.campaign, form.cleaned_data["webhook"], site=site)
            messages.success(request, "Saved. Send a test to see that it works.")
            return redirect("discord", uid)
    return _page(request, viewer, form, TopicsForm(None, viewer.campaign))


@require_POST
def choose_topics(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    form = TopicsForm(request.POST, viewer.campaign)
    if form.is_valid():
        with form.showing_refusals():
            actions.choose_topics(person, viewer.campaign, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("discord", uid)
    return _page(request, viewer, WebhookForm(), form)


@require_POST
def send_test(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    actions.send_test(person, access.campaign(person, uid, referee=True).campaign)
    return redirect("discord", uid)


@require_POST
def disconnect(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    actions.disconnect(person, access.campaign(person, uid, referee=True).campaign)
    messages.success(request, "Nothing more will be posted, and the address is forgotten.")
    return redirect("discord", uid)


@require_safe
def status(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(known_person(request), uid, referee=True)
    context = {"viewer": viewer, "status": status_of(viewer.campaign)}
    return render(request, "discord/status.html", context)


def _page(
    request: HttpRequest, viewer: Viewer, webhook_form: WebhookForm, topics_form: TopicsForm
) -> HttpResponse:
    campaign = viewer.campaign
    token = campaign.roster_token if viewer.is_referee else None
    context = {
        "viewer": viewer,
        "text": roster_message(campaign, public_link(request, "shared_roster", token)),
        "status": status_of(campaign) if viewer.is_referee else None,
        "webhook_form": webhook_form,
        "topics_form": topics_form,
    }
    return render(request, "discord/discord.html", context)
