from dataclasses import dataclass, field, replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rules.engine import book, generator
from rules.engine.build import Build, needs_detects
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.revision import Revision, revise

from .. import access
from ..actions import builder, characters
from ..actions.writing import fair_dice
from ..forms.builder import BuilderForm
from ..models import Character, Person, Player
from ..presenters.builder import present_steps
from ..presenters.sheet import present_build
from ..queries.characters import draft, open_levels
from ..queries.versions import Version, rebase, version_of
from .http import form_page, is_htmx, one_use_key
from .identity import any_person, known_person, person_of


@dataclass(frozen=True)
class Subject:
    """What is being built: a new character, one for a seat, or one that exists."""

    player: Player | None = None
    character: Character | None = None
    rules: HouseRules = DEFAULT_RULES
    levels: list[int] = field(default_factory=lambda: list(book.LEVELS))

    @property
    def key(self) -> str:
        target = self.character or self.player
        return target.uid if target else ""

    @property
    def stored(self) -> Revision:
        if self.character is None:
            return Revision(Build(), (), ())
        return Revision(self.character.build, tuple(self.character.set_aside), ())


@form_page
def build(request: HttpRequest) -> HttpResponse:
    return _builder(request, Subject())


@form_page
def build_for_seat(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, player = access.seat(person_of(request), uid)
    return _builder(request, Subject(player=player, rules=viewer.campaign.rules))


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    rights = access.character(person_of(request), uid, edit=True)
    character = rights.character
    return _builder(request, Subject(None, character, character.rules, open_levels(rights)))


@require_POST
def roll(request: HttpRequest) -> HttpResponse:
    return redirect(characters.roll_character(any_person(request), key=one_use_key(request)))


@require_POST
def roll_for_seat(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, player = access.seat(person, uid)
    character = characters.roll_character(person, player=player, key=one_use_key(request))
    messages.success(request, f"{character.name} joins {player.name}'s characters.")
    return redirect(viewer.campaign)


def _builder(request: HttpRequest, subject: Subject) -> HttpResponse:
    work, seen = _resume(person_of(request), subject)
    if request.method != "POST":
        return _page(request, subject, work.build, BuilderForm(None, work.build, seen=seen))
    person = any_person(request)
    if "reset" in request.POST:
        builder.discard_draft(person, subject.key)
        return redirect(subject.character or request.path)
    form = BuilderForm(request.POST, work.build)
    work = _step(work, form.build(work.build), request.POST.get("roll", ""))
    seen, key = form.cleaned_data.get("seen") or seen, form.cleaned_data.get("key", "")
    builder.keep_draft(person, subject.key, work, seen, key)
    for notice in work.notices:
        messages.warning(request, notice)
    if "save" in request.POST and form.is_valid() and not work.notices:
        with form.showing_refusals():
            return _save(request, subject, work, seen, key)
    if form.errors:
        return _page(request, subject, work.build, form)
    if is_htmx(request):
        return _page(
            request, subject, work.build, BuilderForm(None, work.build, seen=seen, key=key)
        )
    return redirect(request.path)


def _resume(person: Person | None, subject: Subject) -> tuple[Revision, Version]:
    """The draft, with anything that has changed since in the character itself."""
    stored = subject.stored
    if (kept := draft(person, subject.key)) is None:
        return stored, version_of(stored.build.as_dict())
    merged = rebase(kept.seen, kept.build, stored.build.as_dict())
    resumed = Build.of(merged.values)
    return revise(resumed, resumed, tuple(kept.set_aside)), merged.version


def _step(work: Revision, sent: Build, roll: str) -> Revision:
    if roll == "all":
        return Revision(generator.roll_rest(Build(level=sent.level), fair_dice), (), ())
    work = revise(work.build, sent, work.set_aside)
    if roll == "rest":
        return replace(work, build=generator.roll_rest(work.build, fair_dice))
    rolled = revise(work.build, generator.roll_one(work.build, roll, fair_dice), work.set_aside)
    return replace(rolled, notices=work.notices + rolled.notices)


def _save(
    request: HttpRequest, subject: Subject, work: Revision, seen: Version, key: str
) -> HttpResponse:
    person = known_person(request)
    if subject.character:
        character = characters.edit_character(
            person, subject.character, work.build, seen=seen, set_aside=work.set_aside, key=key
        )
    else:
        character = characters.create_character(person, work.build, player=subject.player, key=key)
    builder.discard_draft(person, subject.key)
    messages.success(request, f"Saved {character.name}.")
    return redirect(subject.player.campaign if subject.player else character)


def _page(request: HttpRequest, subject: Subject, build: Build, form: BuilderForm) -> HttpResponse:
    archetype = book.ARCHETYPES.get(build.archetype)
    context = {
        "subject": subject,
        "form": form,
        "steps": list(present_steps(build, subject.rules, subject.levels)),
        "sheet": present_build(build, subject.rules),
        "detects": needs_detects(build),
        "has_ability": bool(archetype and archetype.ability),
    }
    return render(request, "builder/builder.html", context)
