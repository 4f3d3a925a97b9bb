from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from rules.engine import book
from rules.engine.amend import Revised
from rules.engine.build import Build, needs_detects

from .. import access
from ..access import CharacterAccess
from ..actions import builder, characters, reveals
from ..actions.renaming import rename_character
from ..forms.base import ASK
from ..forms.builder import BuilderForm
from ..forms.renaming import RenameForm
from ..presenters.builder import present_ready_made, present_steps
from ..presenters.builder_options import Draft
from ..presenters.builder_terms import THE_ROLL
from ..presenters.sheet import present_sheet
from ..presenters.story import tell_differences
from ..queries.builder import Subject, resume
from ..queries.characters import open_levels, settled_choices
from ..queries.emblems import emblem_of
from ..queries.in_use import names_in_use
from ..queries.versions import Version
from .http import form_page, is_htmx, posted
from .identity import any_person, known_person, person_of
from .questions import ask_first


@form_page
def build(request: HttpRequest) -> HttpResponse:
    return _builder(request, Subject())


@form_page
def build_for_seat(request: HttpRequest, uid: str, *, plays_next: bool = False) -> HttpResponse:
    viewer, player = access.seat(person_of(request), uid, playing=True)
    rules, levels = viewer.campaign.rules, list(viewer.campaign.rulebook.levels)
    subject = Subject(player, rules=rules, levels=levels, viewer=viewer, plays_next=plays_next)
    return _builder(request, subject)


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    rights = access.character(person_of(request), uid, edit=True)
    if "rename" in request.GET:
        return _rename(request, rights)
    character = rights.character
    subject = Subject(
        character=character,
        rules=character.rules,
        levels=open_levels(rights),
        settled=settled_choices(rights),
        viewer=rights.viewer,
    )
    return _builder(request, subject)


def _rename(request: HttpRequest, rights: CharacterAccess) -> HttpResponse:
    """Change the name alone, whatever the builder's draft holds or has yet to choose."""
    character = rights.character
    form = RenameForm(posted(request), character)
    if form.is_valid():
        with form.showing_refusals():
            renamed = rename_character(known_person(request), character, **form.cleaned_data)
            messages.success(request, f"Saved {renamed.name}.")
            return redirect(renamed)
    context = {
        "viewer": rights.viewer,
        "title": f"Rename {character.name}",
        "intro": "Past sessions will show the new name too." if character.player_id else "",
        "form": form,
        "back": character.get_absolute_url(),
    }
    return render(request, "form_page.html", context)


@require_POST
def roll(request: HttpRequest) -> HttpResponse:
    return redirect(characters.roll_character(any_person(request)))


@require_POST
def roll_for_seat(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, player = access.seat(person, uid, playing=True)
    character = characters.roll_character(person, player=player)
    messages.success(request, f"{character.name} joins {player.name}'s characters.")
    return redirect(viewer.campaign)


def _builder(request: HttpRequest, subject: Subject) -> HttpResponse:
    work, seen = resume(known := person_of(request), subject)
    if request.method != "POST":
        return _page(request, subject, work, BuilderForm(None, work.build, seen=seen))
    person = known or any_person(request)
    if "reset" in request.POST:
        builder.discard_draft(person, subject.uid)
        return redirect(subject.character or request.path)
    form = BuilderForm(request.POST, work.build)
    to_roll = request.POST.get("roll", "")
    names = names_in_use(person, subject.campaign) if to_roll else []
    work = builder.step(work, form.build(work.build), to_roll, names_in_use=names)
    seen, key = form.cleaned_data.get("seen") or seen, form.cleaned_data.get("key", "")
    builder.keep_draft(person, subject.uid, work, seen, key)
    if ASK in request.POST:
        return _ask_to_discard(request, subject, work.build)
    if work.notices:
        messages.warning(request, " ".join(work.notices))
    if "save" in request.POST and form.is_valid() and not work.notices:
        with form.showing_refusals():
            return _save(request, subject, work, seen, key)
    if form.errors:
        return _page(request, subject, work, form)
    if is_htmx(request):
        return _page(request, subject, work, BuilderForm(None, work.build, seen=seen, key=key))
    return redirect(request.path)


def _ask_to_discard(request: HttpRequest, subject: Subject, build: Build) -> HttpResponse:
    if build == subject.starting_point:
        builder.discard_draft(known_person(request), subject.uid)
        return redirect(subject.character or request.path)
    if subject.character:
        question, go_ahead = f"Discard your changes to {subject.character.name}?", "Discard them"
        lost = [capfirst(line) for line in _unsaved(subject, build)]
    else:
        question, go_ahead = "Start over?", "Throw the draft away"
        lost = [f"Your draft of {build.name or 'an unnamed character'} goes, with all its choices."]
    values = [("reset", "")]
    return ask_first(
        request,
        question,
        lost,
        go_ahead=go_ahead,
        back=request.path,
        values=values,
        viewer=subject.viewer,
    )


def _unsaved(subject: Subject, build: Build) -> list[str]:
    """Return what saving this draft would change in a character that exists."""
    if subject.character is None:
        return []
    return tell_differences(subject.starting_point.as_dict(), build.as_dict(), build.rulebook)


def _save(
    request: HttpRequest, subject: Subject, work: Revised, seen: Version, key: str
) -> HttpResponse:
    person = known_person(request)
    if subject.character:
        character = characters.edit_character(
            person, subject.character, work.build, seen=seen, set_aside=work.set_aside
        )
    else:
        character = characters.create_character(person, work.build, player=subject.player)
        if subject.player and subject.plays_next:
            reveals.choose_next(person, subject.player, character.uid)
    builder.discard_draft(person, subject.uid, key=key)
    messages.success(request, f"Saved {character.name}.")
    return redirect(subject.player.campaign if subject.player else character)


def _page(request: HttpRequest, subject: Subject, work: Revised, form: BuilderForm) -> HttpResponse:
    build, draft = work.build, Draft(work.build, work.set_aside, subject)
    unsaved, sheet = _unsaved(subject, build), present_sheet(draft.kit)
    archetype = build.archetype_entry
    context = {
        "viewer": subject.viewer,
        "subject": subject,
        "unsaved": unsaved,
        "resumed": unsaved and request.method != "POST",
        "form": form,
        "steps": list(present_steps(draft)),
        "sheet": sheet,
        "emblem": emblem_of(subject.character) if subject.character else sheet.emblem,
        "defense_range": draft.defense_range,
        "the_roll": THE_ROLL,
        "ready_made": list(present_ready_made(build.rulebook)),
        "has_own_picks": build != build.with_choices({})
        and request.POST.get("roll") not in ("all", *book.READY_MADE),
        "detects": needs_detects(build),
        "has_ability": bool(archetype and archetype.ability),
    }
    return render(request, "builder/builder.html", context)
