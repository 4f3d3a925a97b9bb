"""Drawing the rows of the roster's board."""

from django import template
from django.template import Context
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from ..presenters.roster import Card, a_few
from .parts import part

register = template.Library()
register.filter(a_few)


@register.simple_tag(takes_context=True)
def board_row(context: Context, card: Card) -> SafeString:
    """Return a character's row, with whatever this view of the board adds to it."""
    is_member, strip = bool(context["viewer"].seats), context["history"].strips[card.uid]
    extras = {
        "character": context["hit_points"].get(card.uid),
        "memorial": context["memorials"].get(card.uid),
        "has_left": not context["stable"].is_listed and not card.is_gone,
    }
    if not any(extras.values()):
        return part(context, "roster/row.html", card=card, strip=strip, is_member=is_member)
    values = {
        "card": card,
        "strip": strip,
        "is_member": is_member,
        "can_act": context["stable"].can_act,
        "csrf_token": context["csrf_token"],
    }
    return render_to_string("roster/row.html", values | extras)
