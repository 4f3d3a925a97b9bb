"""The sheet page, which the views for rolls, effects and gear all come back to."""

from functools import cache, partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..access import CharacterAccess
from ..actions import hit_points
from ..forms.characters import HitPointsForm
from ..models import Character, Person
from ..presenters.roster import Card, present_card
from ..queries import sessions
from ..queries.campaigns import seats_of
from ..queries.evening import AN_EVENING, Evening, evening_of
from ..queries.playing import fielded_by
from ..queries.rolls import has_rolls_since
from ..queries.roster import calendar
from ..queries.sites import expedition_at
from .evening.box import BOX
from .evening.clock import CLOCK
from .evening.explore import EXPLORE
from .evening.feed import FEED
from .evening.party import PARTY
from .evening.sanity import REVEAL
from .evening.shown import SHOWN
from .evening.whereabouts import tonight_address
from .http import is_htmx, previous_page
from .identity import known_person, person_of, rights_as_written
from .panels import Context, Panel, Screen, come_back, screen_view, show_here
from .sheet_screen import OWN_PANELS, RESULT, TRAY, UNDER_WAY, SheetScreen
from .sheet_tabs import tabs_context


@screen_view
def sheet(request: HttpRequest, query: QueryDict, uid: str) -> Screen:
    rights = rights_as_written(request)
    if rights is None or rights.character.uid != uid:
        rights = access.character(person_of(request), uid)
    character = rights.character
    evening = evening_of(rights.viewer, character=character) if rights.viewer else None
    is_at_a_table = bool(evening and evening.live and character.character_class)
    path = character.get_absolute_url()
    return _screen(request, path, query, rights, evening, is_at_a_table=is_at_a_table)


def players_screen(request: HttpRequest, query: QueryDict, evening: Evening) -> Screen | None:
    """Return the sheet that a player plays from tonight, if they have one."""
    viewer = evening.viewer
    fielded = fielded_by(viewer, evening.session) if evening.session else []
    if not fielded:
        return None
    character = next((each for each in fielded if each.uid == query.get("character")), fielded[0])
    rights = CharacterAccess(character, viewer, viewer.acts_for(character.player_id))
    path = tonight_address(viewer.campaign)
    screen = _screen(request, path, query, rights, evening, is_at_a_table=True)
    screen.context |= {"is_tonight": True, "fielded": fielded if len(fielded) > 1 else []}
    return screen


@require_safe
def shared_sheet(request: HttpRequest, token: str) -> HttpResponse:
    character = access.shared_sheet(token)
    rights = CharacterAccess(character, None, can_edit=False)
    template = "sheet/shared.html"
    screen = SheetScreen(
        request,
        request.path,
        request.GET,
        template,
        OWN_PANELS,
        None,
        rights=rights,
        is_shared=True,
    )
    context = {"screen": screen, "character": character, "sheet": screen.sheet, "token": token}
    return render(request, template, context | tabs_context(screen, character, is_at_a_table=False))


def _screen(
    request: HttpRequest,
    path: str,
    query: QueryDict,
    rights: CharacterAccess,
    evening: Evening | None,
    *,
    is_at_a_table: bool,
) -> SheetScreen:
    character = rights.character
    panels: list[Panel] = [*OWN_PANELS, TRAY, RESULT]
    if evening:
        panels += [UNDER_WAY, FEED, REVEAL, SHOWN]
    if is_at_a_table:
        panels += [PARTY, CLOCK, BOX]
    # A referee's map, with its key, is on Tonight's stage.
    is_players = evening and is_at_a_table and not evening.viewer.is_referee
    has_a_map = bool(evening and is_players and expedition_at(evening.campaign, evening.table))
    if has_a_map:
        panels.append(EXPLORE)
    screen = SheetScreen(request, path, query, "sheet/sheet.html", panels, evening, rights=rights)
    screen.context = {
        "rights": rights,
        "can_play": screen.can_play,
        "character": character,
        "campaign": character.campaign,
        "is_at_a_table": is_at_a_table,
        "head": cache(partial(_head, screen)),  # read only when the whole screen is drawn
        **tabs_context(screen, character, is_at_a_table=is_at_a_table, has_a_map=has_a_map),
        "has_a_map": has_a_map,
    }
    return screen


def _head(screen: SheetScreen) -> Context:
    """Return what the top of a sheet shows: who this is, how they stand, and its menus."""
    character, player = screen.character, screen.character.player
    head: Context = {"stable": screen.surroundings.stable, "card": None}
    if player:
        head["seat"] = {"uid": player.uid, "name": player.name}
    if player and screen.viewer:
        adventures = sessions.unfinished_adventures([character])
        head["card"] = present_card(character, player.name, calendar(player.campaign), adventures)
        if character.checks_owed:
            head["owed"] = sessions.owed_checks(player.campaign).filter(character=character).first()
    # With no session under way the feed is folded away, unless people are rolling all the same.
    if screen.viewer and not screen.context["is_at_a_table"] and not is_htmx(screen.request):
        head["has_recent_rolls"] = has_rolls_since(screen.viewer, timezone.now() - AN_EVENING)
    person = (screen.viewer and screen.viewer.person) or known_person(screen.request)
    return head | {"menu": _menu(person, character, head["card"])}


def _menu(person: Person, character: Character, card: Card | None) -> dict[str, object]:
    """Return the facts that decide what the sheet's menu offers."""
    seats = [] if character.player else seats_of(person)
    return {
        "has_abilities": bool(character.abilities),
        "is_built": bool(character.character_class),
        "is_resting": bool(character.rest),
        "can_meet_fate": card is not None and not card.is_gone,
        "seats": [(seat.uid, seat.campaign.name) for seat in seats if not seat.is_spectator],
    }


@require_POST
def change_hit_points(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    form = HitPointsForm(request.POST)
    if not form.is_valid():
        return show_here(request, rights.character, hp_form=form)
    change = form.cleaned_data["amount"] * form.cleaned_data["direction"]
    character, excess = hit_points.change_hit_points(person, rights.character, change)
    if excess:
        limit = f"above the maximum of {character.max_hp}" if excess > 0 else "below 0"
        messages.info(request, f"Hit points can't go {limit}.")
    if "stay" in request.POST:
        return redirect(previous_page(request))
    return come_back(request, character)
