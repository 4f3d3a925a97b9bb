from typing import Any

from ..models import Character
from ..queries.versions import version_of
from .base import Form, NameField, VersionField


class RenameForm(Form):
    name = NameField()
    seen = VersionField(required=False)

    def __init__(self, data: Any, character: Character) -> None:
        facts = {"name": character.name}
        super().__init__(data, initial=facts | {"seen": version_of(facts)})
        self.fields["name"].widget.attrs["autofocus"] = True
