"""A sheet as a screen of panels, at its own address or at Tonight's."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from rules.engine.attempts import Situation, talents

from ..access import CharacterAccess
from ..forms.characters import HitPointsForm
from ..forms.inventory import CreditsForm, QuickItemForm
from ..forms.rolls import ModifierForm, SituationForm
from ..models import Character
from ..models.counters import Counter
from ..presenters.attempts import present_switches, tell_situation
from ..presenters.own_fight import present_conditions, present_turn
from ..presenters.results import ResultCard
from ..presenters.sheet import Sheet, particulars_of, present_sheet
from ..presenters.surroundings import Surroundings, surroundings_of
from ..queries.aboard import with_hindrances
from ..queries.characters import wounded_near
from ..queries.fights import under_way
from ..queries.playing import InFight, in_fight, unspent_healing
from ..queries.stable import is_first_sheet
from . import roll_memory
from .identity import known_person
from .panels import Context, Panel, Screen
from .results import result_from_cookie


@dataclass(kw_only=True)
class SheetScreen(Screen):
    """A sheet's screen. What several panels need is read once, and only if one of them is drawn."""

    rights: CharacterAccess
    is_shared: bool = False  # by its read-only link, which shows nothing of its campaign

    @property
    def character(self) -> Character:
        return self.rights.character

    @property
    def can_play(self) -> bool:
        campaign = self.character.campaign
        is_frozen = self.character.deleted or (campaign and not campaign.is_active)
        return self.rights.can_edit and not is_frozen

    @cached_property
    def place(self) -> InFight | None:
        return in_fight(self.character) if self.viewer else None

    @cached_property
    def options(self) -> SituationForm:
        refused: SituationForm | None = self.shown.get("options")
        if refused is not None:
            return refused
        kept = roll_memory.options(self.request, self.character)
        return SituationForm(kept, self.character.rulebook)

    @cached_property
    def situation(self) -> Situation:
        if self.is_shared:
            return Situation()
        chosen = self.options.situation()
        if self.place and self.can_play:  # the fight says who the target is, and who has surprise
            chosen = Situation(modifier=chosen.modifier, distance=chosen.distance)
        return with_hindrances(chosen, self.character)

    @cached_property
    def sheet(self) -> Sheet:
        particulars = particulars_of(self.character, private=self.rights.can_edit)
        return present_sheet(self.character.kit, particulars, self.situation)

    @cached_property
    def surroundings(self) -> Surroundings:
        return surroundings_of(self.character)

    @cached_property
    def result(self) -> ResultCard | None:
        return self.shown.get("result") or result_from_cookie(self, self.rights)

    @cached_property
    def patients(self) -> list[Character]:
        return list(wounded_near(self.character))

    @cached_property
    def fingerprint(self) -> str:
        """Return what stands in for a counter outside a campaign, where there are none."""
        if self.viewer or self.is_shared:
            return ""
        state = repr((self.sheet.kit, self.sheet.particulars))
        return hashlib.sha256(state.encode()).hexdigest()[:16]

    def has_moved(self, name: str, counter: Counter | None) -> bool:
        if self.viewer is None and counter in (Counter.SHEET, Counter.VITALS):
            return self.held.get("gear.cursor") != self.fingerprint
        return super().has_moved(name, counter)


def _vitals(screen: SheetScreen) -> Context:
    conditions = present_conditions(screen.place.fighter) if screen.place else []
    return {"sheet": screen.sheet, "hp_form": HitPointsForm(), "conditions": conditions}


def _under_way(screen: SheetScreen) -> Context:
    """Return any ship combat, and any fight but the one that the Play tab shows."""
    assert screen.viewer
    own = screen.place.loaded.fight.uid if screen.place and screen.can_play else None
    return {"under_way": [each for each in under_way(screen.viewer.campaign) if each[1] != own]}


def _play(screen: SheetScreen) -> Context:
    sheet, is_referee = screen.sheet, screen.rights.is_referee
    companions = () if screen.is_shared else screen.surroundings.companions_abilities
    context: Context = {"sheet": sheet, "switches": list(present_switches(sheet.kit, companions))}
    if not screen.can_play:
        return context
    options, situation, turn = screen.options, screen.situation, None
    if screen.place:
        turn = present_turn(screen.place, sheet, options.aim(), situation, is_referee=is_referee)
    person = (screen.viewer and screen.viewer.person) or known_person(screen.request)
    # A result is shown only once, so a reload mustn't take the healing that it offered with it.
    is_healer = any(talent.heals for talent in talents(sheet.build))
    if is_healer and not turn and not screen.result:
        context["unspent_healing"] = unspent_healing(person, screen.character)
    return context | {
        "options": options,
        "secret": is_referee and options["secret"].value(),
        "situation": tell_situation(situation),
        "turn": turn,
        "groups": turn.groups if turn else sheet.groups,
        "modifier_form": ModifierForm(),
        "is_first_sheet": is_first_sheet(person, screen.character),
    }


def _tray(screen: SheetScreen) -> Context:
    return {"tray": roll_memory.tray(screen.request)}


def _gear(screen: SheetScreen) -> Context:
    item_form = QuickItemForm(None, screen.character.rulebook)
    return {"sheet": screen.sheet, "credits_form": CreditsForm(), "item_form": item_form}


def _numbers(screen: SheetScreen) -> Context:
    return {"sheet": screen.sheet}


def _story(screen: SheetScreen) -> Context:
    return {
        "sheet": screen.sheet,
        "recent_life": None if screen.is_shared else screen.surroundings.life,
        "has_room_beside_play": not screen.sheet.sections and len(screen.sheet.actions) > 2,
        "is_member": screen.viewer is not None,
    }


def _result(screen: SheetScreen) -> Context:
    return {"result": screen.result}


def _panel(
    name: str,
    template: str,
    present: Callable[[SheetScreen], Context],
    follows: Counter | None = Counter.SHEET,
) -> Panel:
    return Panel(name, template, cast(Callable[[Screen], Context], present), follows)


UNDER_WAY = _panel("under-way", "sheet/under_way.html", _under_way)
TRAY = _panel("dice-tray", "sheet/tray.html", _tray, follows=None)
RESULT = _panel("result", "rolls/result.html", _result, follows=None)
OWN_PANELS = (
    _panel("vitals", "sheet/vitals.html", _vitals, Counter.VITALS),
    _panel("play", "sheet/play.html", _play, Counter.VITALS),
    _panel("gear", "sheet/gear.html", _gear),
    _panel("numbers", "sheet/numbers_tab.html", _numbers),
    _panel("story", "sheet/story.html", _story),
)
