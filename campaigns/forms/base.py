import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from rules.engine.dice import Expression, parse, parse_unlabelled
from rules.engine.refusal import Refusal
from rules.engine.words import MINUS, true_minus

from ..models.base import MAX_MODIFIER, MAX_NAME, MAX_NOTES
from ..queries.versions import Conflict, Version

# Our pages send this field. A script leaves it out, and so is never stopped by a question.
ASK = "ask"


class NotesField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 4})
    default_error_messages = {
        "max_length": "At most %(limit_value)d characters fit here. This has %(show_value)d."
    }

    def __init__(self, *, max_length: int = MAX_NOTES, required: bool = False, **kwargs: Any):
        super().__init__(max_length=max_length, required=required, **kwargs)

    def to_python(self, value: Any) -> str:
        # Pasted text can hold control characters, which nothing can show.
        return re.sub(
            r"[\x00-\x08\x0e-\x1f\x7f-\x9f]",
            "",
            "\n".join((super().to_python(value) or "").splitlines()),
        )

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {}  # There is no `maxlength`, since browsers cut pasted text to it without a word.


class NameField(NotesField):
    widget = forms.TextInput(attrs={"autocomplete": "off"})  # type: ignore[assignment]
    default_error_messages = {"required": "Type a name."}

    def __init__(self, *, max_length: int = MAX_NAME, required: bool = True, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, required=required, **kwargs)

    def to_python(self, value: Any) -> str:
        return " ".join(super().to_python(value).split())


class LinesField(NotesField):
    """A list of short phrases."""

    MOST = 200  # room to add to the standard quirk table, which is a d100

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = [line.strip() for line in super().clean(value).splitlines()]
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_NAME:
                raise forms.ValidationError(f"Line {number} is over {MAX_NAME} characters long.")
        if len(lines := [line for line in lines if line]) > self.MOST:
            raise forms.ValidationError(f"At most {self.MOST} lines fit here.")
        return lines


class ModifierField(forms.IntegerField):
    """A text input, since phones' number pads have no minus, and we print a true one."""

    widget = forms.TextInput(attrs={"autocomplete": "off", "class": "short"})

    def __init__(
        self,
        *,
        required: bool = False,
        least: int = -MAX_MODIFIER,
        most: int = MAX_MODIFIER,
        **kwargs: Any,
    ) -> None:
        message = true_minus(f"Use a whole number from {least} to {most}.")
        errors = dict.fromkeys(("required", "invalid", "min_value", "max_value"), message)
        super().__init__(
            required=required,
            min_value=least,
            max_value=most,
            error_messages=errors,
            **kwargs,
        )

    def to_python(self, value: Any) -> int | None:
        return super().to_python(value.replace(MINUS, "-") if isinstance(value, str) else value)


class DiceField(forms.CharField):
    widget = forms.TextInput(attrs={"autocomplete": "off", "autocapitalize": "none"})

    def __init__(self, *, labelled: bool = False, **kwargs: Any) -> None:
        """Refuse words after the dice, since nothing keeps them, unless the field is `labelled`."""
        super().__init__(**kwargs)
        self.parse = parse if labelled else parse_unlabelled

    def clean(self, value: Any) -> Expression | None:
        text = self.to_python(value) or ""
        try:
            return self.parse(text) if text or self.required else None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class Ticks(forms.MultipleChoiceField):
    """Checkboxes whose choices can go stale. The form keeps those that still apply."""

    def validate(self, value: Any) -> None:
        pass


class VersionField(forms.JSONField):
    widget = forms.HiddenInput
    SHAPE = re.compile(r'\{("[\w-]+": "[0-9a-f]*"(, )?)*\}')

    def clean(self, value: Any) -> Version | None:
        if value and not self.SHAPE.fullmatch(value):
            raise forms.ValidationError("This form is damaged. Reload the page.")
        version: Version | None = self.to_python(value) if value else None
        return version

    def bound_data(self, data: Any, initial: Any) -> Any:
        return super().bound_data(data, initial) if self.SHAPE.fullmatch(data or "") else initial


class Form(forms.Form):
    """A form that shows an action's refusal beside the field it is about."""

    use_required_attribute = False  # our own messages say more than the browser's

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except Conflict as conflict:
            self.retype("seen", json.dumps(conflict.version))
            for name, value in conflict.theirs.items():
                self.refuse(
                    name,
                    f"While you were editing, someone else made this “{self.tell(name, value)}”. "
                    "Yours is still here: save again to keep it.",
                )
        except Refusal as refusal:
            self.refuse(refusal.field, str(refusal))

    def refuse(self, field: str | None, message: str) -> None:
        self.add_error(field if field in self.fields else None, message)

    def every_error(self) -> str:
        """Return all the errors as one message, for when the fields are far from the button."""
        return " ".join(str(error) for errors in self.errors.values() for error in errors)

    def retype(self, field: str, value: str) -> None:
        """Change what a bound form will show."""
        data: Any = self.data
        self.data = data = data.copy()
        data[self.add_prefix(field)] = value

    def tell(self, name: str, value: Any) -> str:
        """Return a stored value, in words."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        return "empty" if value in ("", None) else str(value)

    def state(self) -> tuple[object, ...]:
        """Return all that decides how it is drawn. Its choices may differ between campaigns."""
        shown = [
            (field.name, str(field.label), field.value(), getattr(field.field, "choices", None))
            for field in self
        ]
        return type(self), self.auto_id, self.prefix, shown, self.errors.get_json_data()
