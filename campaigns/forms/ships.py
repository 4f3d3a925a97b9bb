from typing import Any

from django import forms

from rules.engine import book

from ..access import Viewer
from ..models import Campaign, Fight, Session, Ship
from ..queries.characters import party
from ..queries.ships import likely_crew, ship_facts
from ..queries.versions import Facts, version_of
from .base import Form, ModifierField, NameField, VersionField
from .fights import VERDICTS
from .rolls import FacesField

MAX_CREW = 99


class ShipForm(Form):
    name = NameField(label="The ship's name")
    pilot = forms.ChoiceField()
    damage = forms.MultipleChoiceField(
        required=False,
        choices=[(slug, entry.name) for slug, entry in book.SHIP_DAMAGE.items() if entry.lasts],
        widget=forms.CheckboxSelectMultiple,
    )
    seen = VersionField(required=False)

    def __init__(self, data: Any, viewer: Viewer, ship: Ship | None) -> None:
        facts = ship_facts(ship) if ship else {}
        pilot = ship.pilot.uid if ship and ship.pilot else ""
        initial = facts | {"pilot": pilot, "seen": version_of(facts)}
        super().__init__(data, initial=initial, auto_id="ship-own-%s")
        self.pilots = {character.uid: character for character in party(viewer.campaign)}
        choices = [("", "Nobody yet"), *((uid, c.name) for uid, c in self.pilots.items())]
        self.fields["pilot"] = forms.ChoiceField(choices=choices, required=False)
        if not viewer.is_referee or not ship:
            del self.fields["damage"]

    def facts(self) -> Facts:
        clean, pilot = self.cleaned_data, self.pilots.get(self.cleaned_data["pilot"])
        damage = {"damage": sorted(clean["damage"])} if "damage" in clean else {}
        return {"name": clean["name"], "pilot_id": pilot and pilot.pk} | damage

    def tell(self, name: str, value: Any) -> str:
        named = {character.pk: character.name for character in self.pilots.values()}
        return super().tell(name, named.get(value) if name == "pilot_id" else value)


class CombatForm(Form):
    foe_name = NameField(label="The other ship", initial="Raider")
    foe_bonus = ModifierField(
        label="Its bonus", required=True, initial=book.SHIP_COMBAT.referees_bonus
    )
    foe_crew = forms.IntegerField(
        label="Its repairs a round", initial=1, min_value=0, max_value=MAX_CREW
    )
    crew = forms.MultipleChoiceField()
    fight = forms.ChoiceField()

    def __init__(self, data: Any, campaign: Campaign, session: Session | None = None) -> None:
        crew = [character.uid for character in likely_crew(campaign, session)]
        super().__init__(data, initial={"crew": crew}, auto_id="ship-new-%s")
        self.party = {character.uid: character for character in party(campaign)}
        self.fights = {f.uid: f for f in campaign.fights.filter(state=Fight.State.PREPARED)}
        self.fields["crew"] = forms.MultipleChoiceField(
            label="Aboard, with the pilot",
            required=False,
            choices=[(uid, character.name) for uid, character in self.party.items()],
            widget=forms.CheckboxSelectMultiple,
        )
        self.fields["fight"] = forms.ChoiceField(
            label="If it comes to boarding",
            required=False,
            choices=[("", "A new fight"), *((uid, f.name) for uid, f in self.fights.items())],
        )

    def details(self) -> Facts:
        clean = self.cleaned_data
        crew = [self.party[uid] for uid in clean["crew"]]
        return clean | {"crew": crew, "fight": self.fights.get(clean["fight"])}


class ExchangeForm(Form):
    _ORDER = f"The d{book.ACTION.die}, then the d{book.SHIP_COMBAT.die} for damage."
    faces = FacesField(label="The party's real dice", help_text=_ORDER)
    foe_faces = FacesField(label="The other ship's real dice")
    verdict = forms.ChoiceField(label="Your call for the party", required=False, choices=VERDICTS)
    foe_verdict = forms.ChoiceField(label="And for the other", required=False, choices=VERDICTS)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="ship-exchange-%s")


class RepairForm(Form):
    faces = FacesField(label=f"Real d{book.ACTION.die} (optional)")

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="ship-repair-%s")
