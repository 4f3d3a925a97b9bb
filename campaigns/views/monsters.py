from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from rules.engine import stat_line

from .. import access
from ..access import Viewer
from ..actions import monsters
from ..forms.monsters import MonsterForm, StatLineForm, copy_of
from ..models import OwnMonster
from ..presenters.fights import tell_stats
from ..presenters.stat_lines import present_sources
from ..queries.fights import monster_facts, own_monsters
from .http import form_page, posted
from .identity import known_person, person_of


@require_safe
def index(request: HttpRequest, uid: str) -> HttpResponse:
    return _index(request, access.campaign(person_of(request), uid, referee=True), StatLineForm())


def _index(request: HttpRequest, viewer: Viewer, form: StatLineForm) -> HttpResponse:
    context = {
        "viewer": viewer,
        "form": form,
        "own": [(own, tell_stats(own.monster)) for own in own_monsters(viewer.campaign)],
        "book_monsters": viewer.campaign.rulebook.bestiary,
    }
    return render(request, "monsters/index.html", context)


@form_page
def create(request: HttpRequest, uid: str) -> HttpResponse:
    """Show the form for a new monster: empty, or filled in from another or from a stat line."""
    viewer = access.campaign(person_of(request), uid, referee=True)
    if "line" in request.POST:
        pasted = StatLineForm(request.POST)
        if pasted.is_valid():
            with pasted.showing_refusals():
                line = pasted.cleaned_data["line"]
                form = MonsterForm(None, stat_line.read(line).fields | {"converted": line})
                return _edit(request, viewer, form)
        return _index(request, viewer, pasted)
    original = viewer.campaign.rulebook.monsters.get(request.GET.get("copy", ""))
    return _edit(
        request, viewer, MonsterForm(posted(request), copy_of(original) if original else {})
    )


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, own = access.monster(person, uid)
    if "delete" in request.POST:
        monsters.delete_monster(person, own)
        messages.success(request, f"Deleted {own.name}. You can undo that under Manage.")
        return redirect("monsters", viewer.campaign.uid)
    return _edit(request, viewer, MonsterForm(posted(request), monster_facts(own)), own)


def _edit(
    request: HttpRequest,
    viewer: Viewer,
    form: MonsterForm,
    own: OwnMonster | None = None,
) -> HttpResponse:
    if form.is_valid():
        with form.showing_refusals():
            seen = form.cleaned_data["seen"]
            monsters.save_monster(
                known_person(request), viewer.campaign, form.facts(), own=own, seen=seen
            )
            return redirect("monsters", viewer.campaign.uid)
    context: dict[str, Any] = {"viewer": viewer, "form": form, "own": own}
    if line := form["converted"].value():
        conversion = stat_line.read("\n".join(line.splitlines()))
        labels = {field.name: str(field.label) for field in form}
        context |= {"conversion": conversion, "sources": present_sources(conversion, labels)}
    return render(request, "monsters/edit.html", context)
