from typing import Any

from django import forms

from rules.engine import book
from rules.engine.emblems import Emblem

from ..models import Character
from ..queries.emblems import emblem_facts
from ..queries.versions import version_of
from .base import Form, VersionField

CHOICES: dict[str, dict[str, Any]] = {"emblem": book.EMBLEMS, "colour": book.COLOURS}


def _one_of(name: str) -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=[(slug, entry.name) for slug, entry in CHOICES[name].items()],
        error_messages=dict.fromkeys(
            ("required", "invalid_choice"), f"Choose one of these {name}s."
        ),
    )


class EmblemForm(Form):
    emblem = _one_of("emblem")
    colour = _one_of("colour")
    seen = VersionField(required=False)

    def __init__(self, data: Any, character: Character) -> None:
        worn = emblem_facts(character)
        super().__init__(data, initial=worn | {"seen": version_of(worn)})

    def ticked(self) -> Emblem:
        """Return what was sent, with the character's own in place of anything that isn't valid."""
        values = {
            name: self[name].value() if self[name].value() in options else self.initial[name]
            for name, options in CHOICES.items()
        }
        return Emblem(values["emblem"], values["colour"])

    def tell(self, name: str, value: Any) -> str:
        return str(CHOICES[name][value].name)
