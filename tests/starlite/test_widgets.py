import pytest
from django import forms
from django.forms.renderers import DjangoTemplates

from starlite.pages import FormRenderer

from ..helpers import AWKWARD_NAME

ODD = AWKWARD_NAME + '"><script>'
CHOICES = [("", "None"), (ODD, ODD), (ODD, [(1, "One"), (2, ODD)])]


@pytest.mark.parametrize("value", [None, "", ODD, 2, True])
@pytest.mark.parametrize(
    "widget",
    [
        *(forms.CheckboxInput(), forms.HiddenInput(), forms.NumberInput({"min": 0})),
        *(forms.SearchInput(), forms.TextInput(), forms.Select(choices=CHOICES)),
        forms.SelectMultiple(choices=CHOICES),
    ],
    ids=lambda widget: type(widget).__name__,
)
def test_a_control_is_drawn_as_django_would_draw_it(widget, value):
    attributes = {"placeholder": ODD, "required": True, "disabled": False, "maxlength": 1000}
    ours, djangos = (
        widget.render("a'name", value, attributes, renderer)
        for renderer in (FormRenderer(), DjangoTemplates())
    )
    assert ours.split() == djangos.split()
