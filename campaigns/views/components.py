"""The named components that pages are built from. `/components/` shows them all in development.

Each tag draws the template of its own name in `templates/components/`.
"""

from functools import lru_cache

from django import template
from django.template import Context
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

register = template.Library()


@register.simple_tag
@lru_cache(maxsize=256)
def icon(name: str) -> SafeString:
    """Return one of Lucide's interface icons. It is decoration, so words must go with it."""
    drawing = lucide(name, size=24, aria_hidden="true", **{"class": "icon"})
    return mark_safe(" ".join(drawing.split()))


@register.simple_tag
def glyph(name: str) -> SafeString:
    """Return the picture of a class, power, weapon or monster, from `static/icons/`."""
    address = static(f"icons/{name}.svg")
    return format_html('<svg class="glyph" aria-hidden="true"><use href="{}#icon"/></svg>', address)


@register.simple_block_tag(takes_context=True)
def page_head(context: Context, content: str, title: str, lead: str = "") -> SafeString:
    """Return a page's heading, with the buttons in `content` unless the campaign is archived."""
    viewer = context.get("viewer")
    is_frozen = viewer and viewer.seats and not viewer.campaign.is_active
    return _draw("page_head", title=title, lead=lead, actions="" if is_frozen else _trim(content))


@register.simple_block_tag
def prompt(content: str, text: str, id: str = "") -> SafeString:
    """Return a notice of something that waits for the reader, with the buttons that settle it."""
    return _draw("prompt", text=text, id=id, actions=_trim(content))


@register.simple_block_tag
def blank_slate(content: str, icon: str, title: str, text: str = "") -> SafeString:
    """Return what stands in for an empty list: why it is empty, and what to do next."""
    return _draw("blank_slate", icon_name=icon, title=title, text=text, actions=_trim(content))


@register.simple_tag
def link_card(url: str, icon: str, title: str, text: str) -> SafeString:
    """Return an entry of an index, as an item for a `<ul class="link-cards">`."""
    return _draw("link_card", url=url, icon_name=icon, title=title, text=text)


def _trim(content: str) -> SafeString:
    """Return a block's HTML without white space, which is all it holds if its conditions fail."""
    return mark_safe(content.strip())


def _draw(component: str, **values: object) -> SafeString:
    return render_to_string(f"components/{component}.html", values)
