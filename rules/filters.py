from django import template
from django.utils.safestring import SafeString, mark_safe

from .engine import words
from .engine.packs.wording import full_account
from .icon_sheet import choice_glyph

register = template.Library()
register.filter("signed", words.signed)
register.filter("true_minus", words.true_minus)
register.filter("listed", words.listed)
register.filter("list_label", words.list_label)
register.filter(full_account)
register.filter("counted", words.counted)
register.simple_tag(choice_glyph)


@register.simple_tag
def own_tag() -> SafeString:
    """Return the mark of whatever is neither the book's nor a ruling, but a table's own."""
    return mark_safe('<span class="tag attention">table&#x27;s own</span>')
