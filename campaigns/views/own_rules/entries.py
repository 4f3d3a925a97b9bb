"""The editor: a campaign's entries, and the form for one of them."""

from contextlib import nullcontext
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from rules.engine.packs.doubts import doubts
from rules.engine.packs.editing import Workshop
from rules.engine.packs.faults import Faulty
from rules.engine.refusal import Refusal

from ... import access
from ...actions.own_rules import NotYetAgreed, edit_own_rules
from ...forms.own_rules.entry import EntryForm
from ...forms.own_rules.levels import LevelsForm
from ...models import Campaign
from ...presenters.own_rules import KINDS, present_entries
from ...presenters.trial import UNTRIED, present_trial
from ...queries.newcomers import asking_to_join
from ...queries.rule_changes import Proposal, propose_edit, workshop_of
from ..http import form_page, posted
from ..identity import known_person, person_of
from .agreeing import once_agreed


def _list_of(campaign: Campaign, section: str) -> str:
    return f"{reverse('own_rules', args=[campaign.uid])}?section={section}"


@require_safe
def index(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid, referee=True)
    campaign, section = viewer.campaign, request.GET.get("section", "")
    section = section if section in KINDS else next(iter(KINDS))
    context = {
        "viewer": viewer,
        "kinds": KINDS,
        "section": section,
        "kind": KINDS[section],
        "entries": present_entries(campaign, workshop_of(campaign), section),
        "doubts": doubts(campaign.rulebook),
        "newcomers": asking_to_join(campaign),
    }
    return render(request, "own_rules/index.html", context)


@form_page
def edit(request: HttpRequest, uid: str, section: str, slug: str = "") -> HttpResponse:
    """Show an entry's editor. Only Save saves it, and any other POST tries out what was typed."""
    viewer = access.campaign(person_of(request), uid, referee=True)
    campaign, original = viewer.campaign, "" if slug else request.GET.get("copy", "")
    access.require(section in KINDS and (slug or KINDS[section].can_add))
    was_deleted = (
        request.method == "POST" and "." in slug and slug not in campaign.rulebook.section(section)
    )
    slug = "" if was_deleted else slug  # What was typed can then be saved as a new entry.
    access.require((slug or original) in ("", *campaign.rulebook.section(section)))
    workshop, is_saving = workshop_of(campaign), "save" in request.POST
    form = EntryForm(
        posted(request),
        workshop,
        campaign.rulebook,
        section,
        slug=slug,
        original=original,
        is_trial=not is_saving,
    )
    to_agree, action = None, request.get_full_path()
    if was_deleted:
        form.refuse(None, "This has been deleted meanwhile. Save it again to make it anew.")
        action = reverse("own_rules_new", args=[uid, section])
    if is_saving and form.is_valid():
        with form.showing_refusals():
            to_agree = _save(request, campaign, form)
            if to_agree is None:
                return redirect(_list_of(campaign, section))
    context = {"viewer": viewer, "form": form, "to_agree": to_agree} | _tried(
        request, campaign, form
    )
    if request.headers.get("HX-Target") == "trial":
        return render(request, "own_rules/trial.html", context)
    context |= {
        "action": action,
        "section": section,
        "kind": KINDS[section],
        "entry": campaign.rulebook.section(section).get(slug),
        "is_tried": section not in UNTRIED,
        "is_own": slug.startswith(f"{campaign.own_pack_id}."),
        "has_changed": workshop.has_changed(section, slug),
        "is_caused": section == "effects" and slug and campaign.rulebook.effects[slug].talent,
        "levels": campaign.rulebook.levels,
        "back": _list_of(campaign, section),
    }
    return render(request, "own_rules/entry.html", context)


def _save(
    request: HttpRequest, campaign: Campaign, form: EntryForm | LevelsForm
) -> Proposal | None:
    """Return what must first be agreed to, or None once it is saved."""
    try:
        done = edit_own_rules(
            known_person(request), campaign, form.apply, accept=request.POST["save"]
        )
    except NotYetAgreed as question:
        return question.proposal
    messages.success(request, f"{done}. That applies from now on.")
    return None


def _tried(request: HttpRequest, campaign: Campaign, form: EntryForm) -> dict[str, Any]:
    levels = {str(level): level for level in campaign.rulebook.levels}
    level = levels.get(request.POST.get("sample_level", ""), 1)
    if not form.is_bound or form.is_valid():
        try:
            with form.showing_refusals() if form.is_bound else nullcontext():
                proposal = propose_edit(campaign, form.apply)
                rulebooks = campaign.rulebook, proposal.rulebook
                trial = present_trial(
                    form.section, form.saved_slug, level, *rulebooks, campaign.rules
                )
                return {"proposal": proposal, "trial": trial, "level": level}
        except Refusal as refusal:  # The campaign may already be at a limit, for example.
            return {"obstacle": str(refusal), "level": level}
    return {"level": level}


@require_POST
def change(request: HttpRequest, uid: str, section: str, slug: str) -> HttpResponse:
    """Hide an entry, offer it again, or take back what the campaign made or changed of it."""
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    access.require(section in KINDS)
    campaign, back = viewer.campaign, _list_of(viewer.campaign, section)

    def edit(workshop: Workshop) -> str:
        row = workshop.rows(section).get(slug)
        if row is None:
            raise Refusal("That entry has been deleted already.")
        if "take_back" not in request.POST:
            if row.get("talent") and section == "effects":
                raise Refusal("That effect comes with a power or an ability, so hide that.")
            workshop.set_hidden(slug, hidden="show" not in request.POST)
            return (
                f"Offered “{row['name']}” again"
                if "show" in request.POST
                else f"Hid “{row['name']}”"
            )
        workshop.take_back(section, slug)
        is_deleted = slug not in workshop.rows(section)
        return (
            f"Deleted “{row['name']}”"
            if is_deleted
            else f"Took back the changes to “{row['name']}”"
        )

    def act(accept: str) -> str:
        try:
            return edit_own_rules(person, campaign, edit, accept=accept)
        except Faulty as faulty:
            told = " ".join(fault.in_plain_words(campaign.rulebook) for fault in faulty.faults[:3])
            raise Refusal(f"That can't be done, as the other rules need it. {told}") from faulty

    return once_agreed(request, viewer, f"Change {campaign.rulebook.name_of(slug)}?", act, back)


@form_page
def levels(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid, referee=True)
    campaign, to_agree = viewer.campaign, None
    form = LevelsForm(posted(request), campaign.rulebook, campaign.rules)
    if "save" in request.POST and form.is_valid():
        with form.showing_refusals():
            to_agree = _save(request, campaign, form)
            if to_agree is None:
                return redirect(_list_of(campaign, "classes"))
    context = {
        "viewer": viewer,
        "form": form,
        "to_agree": to_agree,
        "back": _list_of(campaign, "classes"),
    }
    return render(request, "own_rules/levels.html", context)
