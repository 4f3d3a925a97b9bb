"""Making a site, and changing it as a whole."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal
from rules.engine.sites.rerolls import FACTS

from ... import access
from ...actions import sites
from ...actions.undo import undo
from ...exchange import pictures
from ...forms.sites import ColossusForm, DangerForm, EmptySiteForm, MapForm, SiteForm
from ...models import Site
from ...presenters.site_key import tell_misfit, tell_what_followed
from ...queries.sites import last_edit_of, load, picture_of
from ..evening.whereabouts import senders_evening
from ..http import form_page, posted
from ..identity import known_person
from ..panels import come_back
from .pages import show_index


@require_POST
def roll(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), ColossusForm(request.POST)
    viewer = access.campaign(person, uid, referee=True)
    if not form.is_valid():
        raise Refusal(form.every_error())
    table = senders_evening(request, viewer).table
    site = sites.roll_site(person, viewer.campaign, **form.cleaned_data, table=table)
    _say_if_it_misfits(request, site)
    return come_back(request, site, stage="explore", site=site.uid, room="")


@require_POST
def start_empty(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), EmptySiteForm(request.POST)
    viewer = access.campaign(person, uid, referee=True)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(sites.start_empty(person, viewer.campaign, form.cleaned_data["name"]))
    return show_index(request, viewer, empty_form=form)


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, site = access.site(person, uid)
    if "delete" in request.POST:
        sites.delete_site(person, site)
        messages.success(request, "Deleted. You can undo that under Manage.")
        return redirect("sites", viewer.campaign.uid)
    form = SiteForm(posted(request), load(site))
    if form.is_valid():
        with form.showing_refusals():
            sites.edit_site(person, site, form.facts(), form.cleaned_data["seen"])
            return redirect(site)
    page = {"title": f"Edit {site.name}", "back": site.get_absolute_url(), "deletable": True}
    return render(request, "form_page.html", {"viewer": viewer, "form": form} | page)


@require_POST
def reroll(request: HttpRequest, uid: str) -> HttpResponse:
    person, fact = known_person(request), request.POST.get("fact", "")
    viewer, site = access.site(person, uid)
    if fact not in FACTS:
        raise Refusal("Choose what to roll again.")
    before = load(site).chart.plan
    sites.reroll_fact(person, site, fact, table=senders_evening(request, viewer).table)
    if fact not in ("name", "wanderers"):
        messages.info(
            request, tell_what_followed(before, load(Site.objects.get(pk=site.pk)).chart.plan)
        )
    return come_back(request, site)


@require_POST
def refit(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), DangerForm(request.POST)
    viewer, site = access.site(person, uid)
    if not form.is_valid():
        raise Refusal(form.every_error())
    table = senders_evening(request, viewer).table
    sites.refit(person, site, form.cleaned_data["danger"], table=table)
    if not _say_if_it_misfits(request, Site.objects.get(pk=site.pk)):
        messages.success(request, "The fights that are left now suit the party.")
    return come_back(request, site)


@require_POST
def undo_edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    site = access.site(person, uid).row
    change = last_edit_of(site)
    if change is None or change.uid != request.POST.get("change"):
        raise Refusal("The site has changed since your page was drawn, so nothing was undone.")
    undo(person, change)
    messages.success(request, f"Undone: {change.summary}")
    return redirect(site)


def _say_if_it_misfits(request: HttpRequest, site: Site) -> bool:
    if misfit := tell_misfit(load(site).chart):
        messages.warning(request, misfit)
    return bool(misfit)


@form_page
def own_map(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, site = access.site(person, uid)
    if "remove" in request.POST:
        sites.set_picture(person, site, b"", (0, 0))
        return redirect(site)
    form = MapForm(posted(request), request.FILES or None)
    if form.is_valid():
        with form.showing_refusals():
            fitted = pictures.fit(form.cleaned_data["picture"])
            sites.set_picture(person, site, fitted.jpeg, (fitted.width, fitted.height))
            return redirect(site)
    context = {"viewer": viewer, "site": site, "form": form, "has_picture": bool(picture_of(site))}
    return render(request, "sites/upload.html", context)
