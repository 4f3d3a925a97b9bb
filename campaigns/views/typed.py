"""Handing back what was typed into a form that couldn't be saved at all."""

import re
from typing import Any

from django.http import HttpRequest

from .http import previous_page
from .questions import sent_values

# Ids, numbers and ticks are a tap's work, and would only bury the words.
_NOT_WORDS = re.compile(r"[a-z2-7]{16}(:\d+)?|[-\d\s]*|on|True|False")
_CHOICES = ("seen", "accept", "outcome", "kind", "role", "rest_counts", "ask", "died", "another")
_SECRET = re.compile("password|webhook")
_LABELS = {"body": "Text"}


def what_was_typed(request: HttpRequest) -> dict[str, Any]:
    """Return the value of `typed` for `components/typed.html`."""
    if request.method != "POST" or not request.resolver_match or "key" not in request.POST:
        return {}
    if request.headers.get("Sec-Fetch-Site") == "cross-site":
        # The words of another site's form aren't the user's.
        return {}
    typed = [
        (_LABELS.get(name) or name.rpartition("-")[2].replace("_", " ").capitalize(), value)
        for name, value in sent_values(request, *_CHOICES)
        if not _SECRET.search(name) and not _NOT_WORDS.fullmatch(value)
    ]
    return {"texts": typed, "form_page": previous_page(request)}
