"""How to play, the rules reference and the bestiary."""

from django.db.models import F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .engine import book, sanity
from .engine.action import odds
from .engine.house_rules import DEFAULT_RULES
from .engine.rulebook import BOOK
from .engine.words import percent
from .models import Monster
from .reference import reference_context

# Sort key, heading, and the field that it sorts by.
COLUMNS = {
    "name": ("Monster", "name"),
    "defense": ("Defense", "defense"),
    "hp": ("Hit points", "average_hit_points"),
    "attack": ("Attack", "average_damage"),
    "bab": ("BAB", "bab"),
    "move": ("Move", "move"),
    "banish": ("Banish Def", "banish_defense"),
    "mental": ("Mental Def", "mental_defense"),
}


@require_safe
def how_to_play(request: HttpRequest) -> HttpResponse:
    """Show the whole game on one screen, with examples that follow a new Warrior."""
    bonus, foe = book.CLASSES["warrior"].bab[0], book.MONSTERS["sand-rat"]
    example = {
        "bonus": bonus,
        "face": book.ACTION.success - bonus,
        "chance": percent(odds(bonus).success),
        "foe": foe,
        "face_to_hit": book.ACTION.success - bonus - foe.defense,
        "first_risk": percent(sanity.risk(book.LEVELS[0], 0, DEFAULT_RULES)),
    }
    context = {"book": book, "defaults": DEFAULT_RULES, "example": example}
    return render(request, "rules/how_to_play.html", context)


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    context = reference_context(BOOK, DEFAULT_RULES, book.QUIRKS)
    return render(request, "rules/reference.html", context)


@require_safe
def bestiary(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "")[:100]
    sort = request.GET.get("sort", "")
    if sort.removeprefix("-") not in COLUMNS:
        sort = "name"
    monsters = Monster.objects.all()
    for word in query.split():
        found = Q(name__icontains=word) | Q(attack__icontains=word) | Q(notes__icontains=word)
        if any(label.startswith(word.lower()) for label in ("outer", "darkness")):
            found |= Q(outer_darkness=True)
        monsters = monsters.filter(found)
    column = F(COLUMNS[sort.removeprefix("-")][1])
    order = column.desc(nulls_last=True) if sort.startswith("-") else column.asc(nulls_last=True)
    slugs = monsters.order_by(order, "name").values_list("slug", flat=True)
    context = {
        "monsters": [book.MONSTERS[slug] for slug in slugs],
        "query": query,
        "sort": sort,
        "columns": [(key, f"-{key}", heading) for key, (heading, _) in COLUMNS.items()],
        "encounter": book.ENCOUNTER,
    }
    return render(request, "rules/bestiary.html", context)
