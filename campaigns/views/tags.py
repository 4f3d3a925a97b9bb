"""Template tags that every page can use."""

import datetime
from urllib.parse import urlsplit

import segno
from django import template
from django.template import Context
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import conditional_escape, escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from rules.engine.action import Total
from rules.filters import own_tag

from ..presenters import emblem, markdown
from ..presenters.discord_status import discord_trouble
from ..presenters.excerpts import Piece
from ..presenters.guests import tell_belongings
from ..presenters.journal import entry_icon
from ..queries.evening import is_being_played
from .evening.shown import shown_notice
from .fight_tags import campaigns_to_fight_in, fight_pick, speakers
from .identity import guest_of
from .journal_tags import backlinks, entry_text
from .parts import stamp
from .reveals import reveal_tag
from .typed import what_was_typed

register = template.Library()
register.filter("markdown", markdown.as_html)
register.filter("svg", emblem.for_screen)
register.filter("svg_among_many", emblem.among_many)
register.filter("paper_svg", emblem.for_paper)
register.filter(emblem.emblem_of)
register.filter(emblem.monster_emblem)
register.filter(entry_icon)
register.filter(is_being_played)
register.filter(what_was_typed)
register.simple_tag(discord_trouble)
register.simple_tag(reveal_tag, takes_context=True, name="reveal")
for tag in (backlinks, campaigns_to_fight_in, entry_text, fight_pick, shown_notice, speakers):
    register.simple_tag(tag, takes_context=True)
RULING = mark_safe(' <span class="tag">ruling</span>')
_OWN = format_html(" {}", own_tag())


@register.simple_block_tag(takes_context=True)
def post(context: Context, content: str, route: str, *args: str, **attributes: str) -> SafeString:
    """Return a form with a one-use key, which is a plain POST, and through htmx a swap.

    `route` is a route's name, or a path. Autocomplete is off because, after Back, a browser would
    put old values into a page that has been redrawn since.
    """
    url = _address(route, args)
    return _form(context, content, url, {"hx-post": url, "autocomplete": "off"} | attributes)


@register.simple_block_tag(takes_context=True)
def plain_post(
    context: Context, content: str, route: str, *args: str, **attributes: str
) -> SafeString:
    """Return a form as `post` does, but without htmx, for when its answer may be another page."""
    return _form(context, content, _address(route, args), attributes)


def _address(route: str, args: tuple[str, ...]) -> str:
    return route if route.startswith("/") else reverse(route, args=args)


def _form(context: Context, content: str, url: str, attributes: dict[str, str]) -> SafeString:
    more = "".join(f' {name}="{conditional_escape(value)}"' for name, value in attributes.items())
    opening = f'<form method="post" action="{escape(url)}" novalidate{more}>'
    return mark_safe(f"{opening}{stamp(context)}{conditional_escape(content)}</form>")


@register.simple_tag(takes_context=True)
def guests_belongings(context: Context) -> list[str]:
    return tell_belongings(guest_of(context["request"]))


@register.filter
def local_time(moment: datetime.datetime) -> SafeString:
    """Return a moment in the reader's time zone.

    On a first visit we don't know that zone yet, so a script corrects the text.
    """
    text = date_format(timezone.localtime(moment), "l j F Y, H:i T")
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), text)


@register.filter
def terms(total: Total) -> SafeString:
    """Return a total's terms, as in `BAB 7, Toughness +1`, with the rulings marked."""
    all_rulings = all(term.ruling for term in total.terms)
    shown = (
        (t.label, value, _OWN if t.own else RULING if t.ruling and not all_rulings else "")
        for t, value in total.told()
    )
    text = format_html_join(", ", "{}&nbsp;{}{}", shown)
    return format_html('{} <span class="tag">all rulings</span>', text) if all_rulings else text


@register.filter
def highlighted(pieces: list[Piece]) -> SafeString:
    shown = (format_html("<mark>{}</mark>" if p.is_match else "{}", p.text) for p in pieces)
    return mark_safe("".join(shown))


@register.filter
def qr_code(link: str) -> SafeString:
    code = segno.make_qr(link)
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title="QR code"))


@register.filter
def is_local(link: str) -> bool:
    return urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")
