"""Template tags for screens, and for pages that follow their campaign."""

from django import template
from django.template import Context
from django.template.loader import get_template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from ..access import Viewer
from ..models.counters import Counter
from .panels import Screen, counter_of

register = template.Library()


@register.simple_tag(takes_context=True)
def panel(context: Context, name: str) -> SafeString:
    """Draw one of the screen's panels. One that this viewer's screen lacks draws nothing."""
    screen: Screen = context["screen"]
    found = next((each for each in screen.panels if each.name == name), None)
    if found is None or name in screen.drawn:
        return SafeString()
    screen.drawn.add(name)
    attributes = format_html('id="{}" data-panel', name)
    if found.follows and screen.viewer:
        attributes += _following(screen.viewer, found.follows)
    # A panel inside another is sent as part of that one.
    if not screen.is_whole and "panel" not in context:
        attributes += SafeString(' hx-swap-oob="morph"')
    with context.push(found.present(screen) | screen.shown, panel=attributes):
        drawn: SafeString = get_template(found.template).template.render(context)  # type: ignore[attr-defined]
        return drawn


@register.simple_tag(takes_context=True)
def following(context: Context) -> SafeString:
    """Return the attributes that make `live.js` fetch the whole page when it is out of date."""
    return _following(context["viewer"], Counter.SCREEN if "screen" in context else Counter.PAGE)


@register.simple_tag(takes_context=True)
def here(context: Context, **picks: object) -> str:
    """Return the screen's address, with these values in its query."""
    screen: Screen = context["screen"]
    return screen.link(**{name: str(value or "") for name, value in picks.items()})


def _following(viewer: Viewer, counter: Counter) -> SafeString:
    return format_html(' data-follows="{}" data-seen="{}"', *counter_of(viewer, counter))
