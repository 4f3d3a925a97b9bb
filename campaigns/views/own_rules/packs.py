"""A campaign's packs: importing one with a preview, removing one, and exporting its own."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import capfirst
from django.views.decorators.http import require_POST, require_safe

from rules.engine.packs.doubts import doubts
from rules.engine.packs.faults import Faulty
from rules.engine.refusal import Refusal

from ... import access
from ...access import Viewer
from ...actions import imports, own_rules
from ...actions.own_rules import NotYetAgreed, Offer
from ...exchange import files, pack_file, pack_schema
from ...exchange.responses import download
from ...models import Campaign, Person
from ...presenters.own_rules import is_retired, present_extras, tell_contents, tell_rule_changes
from ...queries.campaigns import seats_of
from ...queries.pack_extras import EXTRAS
from ...queries.snapshot import snapshot
from ..http import form_page
from ..identity import known_person, person_of
from .agreeing import once_agreed

MOST_MISTAKES = 50


@form_page
def index(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    campaign, error = viewer.campaign, ""
    if request.method == "POST":
        try:
            name, content = _chosen(request, person)
            pack_file.read(content)
            upload = imports.keep_upload(person, name, content, campaign)
            return redirect("own_rules_import", upload.uid)
        except Refusal as refusal:
            error = _sentence(refusal)
    imported = [pack for pack in campaign.rulebook.packs if pack.id != campaign.own_pack_id]
    shipped = {
        id: pack_file.read(content)[0].packs[-1] for id, content in pack_file.shipped().items()
    }
    context = {
        "viewer": viewer,
        "error": error,
        "imported": [
            (pack, pack.data(), tell_contents(pack), is_retired(pack)) for pack in imported
        ],
        "shipped": [(pack, pack.data()) for pack in shipped.values() if pack not in imported],
        "others": [each for each in _refereed_by(person) if each != campaign],
    }
    return render(request, "own_rules/packs.html", context)


def _refereed_by(person: Person) -> list[Campaign]:
    return list(dict.fromkeys(seat.campaign for seat in seats_of(person) if seat.is_referee))


def _chosen(request: HttpRequest, person: Person) -> tuple[str, bytes]:
    """Return the name and the content of the pack that the form asks for."""
    if content := pack_file.shipped().get(request.POST.get("shipped", "")):
        return "", content
    if other := request.POST.get("campaign"):
        source = access.campaign(person, other, referee=True).campaign
        return source.name, pack_file.write(source)
    if file := request.FILES.get("file"):
        return file.name or "", file.read(files.MAX_BYTES + 1)
    raise Refusal("Choose a pack file first.")


def _sentence(refusal: Refusal) -> str:
    return capfirst(str(refusal))


@form_page
def preview(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    upload, viewer = access.upload(person, uid)
    access.require(viewer)
    assert viewer
    campaign = viewer.campaign
    back = reverse("own_rules_packs", args=[campaign.uid])
    if upload.done:
        return redirect(back)
    context: dict[str, Any] = {"viewer": viewer, "back": back, "upload": upload}
    try:
        whole, notices = pack_file.read(bytes(upload.content))
        wanted = request.POST.getlist("extras") if request.method == "POST" else EXTRAS
        offer = Offer(whole.packs, whole.extras.only(wanted))
        extras = present_extras(campaign, whole.extras)
        context |= {"pack": whole.packs[-1].data(), "extras": extras, "wanted": wanted}
        if "accept" in request.POST:
            with suppress(NotYetAgreed):
                own_rules.import_pack(
                    person, campaign, offer, accept=request.POST["accept"], upload=upload
                )
                messages.success(
                    request,
                    f"Imported “{whole.packs[-1].name}”. It applies from now on.",
                )
                return redirect(back)
        context |= _foreseen(viewer, offer, notices) | {"has_moved": "accept" in request.POST}
    except Refusal as refusal:
        faults = refusal.faults if isinstance(refusal, Faulty) else []
        context["mistakes"] = [str(fault) for fault in faults[:MOST_MISTAKES]] or [
            _sentence(refusal)
        ]
    return render(request, "own_rules/import.html", context)


def _foreseen(viewer: Viewer, offer: Offer, notices: list[str]) -> dict[str, Any]:
    old, proposal = viewer.campaign.rulebook, own_rules.proposal_for(viewer.campaign, offer)
    earlier = doubts(old)
    return {
        "proposal": proposal,
        "is_update": any(pack.id == offer.packs[-1].id for pack in old.packs),
        "changes": list(tell_rule_changes(old, proposal.rulebook)),
        "doubts": notices + [doubt for doubt in doubts(proposal.rulebook) if doubt not in earlier],
    }


@require_POST
def remove(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)

    def act(accept: str) -> str:
        return own_rules.remove_pack(
            person, viewer.campaign, request.POST.get("pack", ""), accept=accept
        )

    return once_agreed(
        request, viewer, "Remove the pack?", act, reverse("own_rules_packs", args=[uid])
    )


@require_safe
def export(request: HttpRequest, uid: str) -> HttpResponse:
    person = person_of(request)
    with snapshot():
        campaign = access.campaign(person, uid, referee=True).campaign
        content = pack_file.write(campaign, rules_only="rules" in request.GET)
    return download(content, f"{campaign.name} pack", "json")


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(pack_schema.schema(), json_dumps_params={"indent": 2})
