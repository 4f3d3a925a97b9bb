"""Parts of pages that are drawn once for each state. A tap changes little of a sheet, and drawing
all of it again would be most of the request's time."""

import hashlib
import io
import pickle
import re
from threading import Lock
from typing import Any

from cachetools import LRUCache
from django import template
from django.db.models import Model, QuerySet
from django.template import Context
from django.template.loader import get_template
from django.utils.safestring import SafeString, mark_safe

from rules.engine.rulebook import Rulebook

from ..forms.base import Form
from ..models.base import new_uid

register = template.Library()

MOST_CHARACTERS = 1_000_000
_drawn: LRUCache[tuple[object, bytes], str] = LRUCache(MOST_CHARACTERS, getsizeof=len)
_lock = Lock()
# Where a form's own secrets go. Users' text can't pose as it, since that is escaped.
_UNSTAMPED = mark_safe("<input stamp>")


@register.simple_tag(takes_context=True)
def part(context: Context, name: str, **values: object) -> SafeString:
    """Draw a template from `values` alone, and remember its HTML.

    Since it sees nothing else, it can't go stale or show one viewer's page to another.
    """
    source = get_template(name).template  # type: ignore[attr-defined]
    _KeyPickler(state := io.BytesIO()).dump(values)
    key = source, hashlib.sha256(state.getvalue()).digest()
    with _lock:
        drawn = _drawn.get(key)
    if drawn is None:
        drawn = source.render(Context(values | {"in_part": True}))
        if len(drawn) < MOST_CHARACTERS // 20:
            with _lock:
                _drawn[key] = drawn
    return mark_safe(re.sub(_UNSTAMPED, lambda _: stamp(context), drawn))


@register.simple_tag(takes_context=True)
def stamp(context: Context) -> SafeString:
    """Return a form's CSRF token and one-use key as hidden fields, which are never remembered."""
    if "in_part" in context:
        return _UNSTAMPED
    return mark_safe(  # Both values are only letters and digits.
        f'<input type="hidden" name="csrfmiddlewaretoken" value="{context["csrf_token"]}">'
        f'<input type="hidden" name="key" value="{new_uid()}">'
    )


class _KeyPickler(pickle.Pickler):
    """A pickler whose output is only hashed, and never loaded."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Model | QuerySet):
            raise TypeError("A part takes plain values: a model can reach rows outside its key.")
        if isinstance(value, Rulebook):
            return str, (value.key,)
        return (tuple, (value.state(),)) if isinstance(value, Form) else NotImplemented
