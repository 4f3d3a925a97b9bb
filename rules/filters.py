from django import template

from .engine import words
from .icon_sheet import choice_glyph

register = template.Library()
register.filter("signed", words.signed)
register.filter("true_minus", words.true_minus)
register.filter("listed", words.listed)
register.filter("counted", words.counted)
register.simple_tag(choice_glyph)
