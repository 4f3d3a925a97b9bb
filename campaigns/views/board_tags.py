"""Drawing the rows of the roster's board."""

from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from ..presenters.roster import Card

register = template.Library()


@register.filter
def drawn(cards: list[Card], is_member: object) -> SafeString:
    return mark_safe("".join(_card(card, bool(is_member)) for card in cards))


@lru_cache(maxsize=4096)
def _card(card: Card, is_member: bool) -> str:
    """A change touches few cards, and drawing them is most of the roster's work."""
    return render_to_string("roster/card.html", {"card": card, "is_member": is_member})
