"""The frame round every page, and the pages that belong to no feature."""

import json
from typing import Any

from django import template
from django.conf import settings
from django.db import connection
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST, require_safe

from campaigns.views.http import is_htmx, is_refresh, previous_page

from .static_files import files_of
from .widgets import DRAWN_DIRECTLY

register = template.Library()
THEMES = ("system", "dark", "light")
HTMX_CONFIG = json.dumps(
    {
        "allowEval": False,
        "includeIndicatorStyles": False,
        "historyEnabled": False,
        "historyRestoreAsHxRequest": False,
        "defaultSettleDelay": 0,
        "attributesToSettle": [],
        "timeout": 30000,
    }
)


class FormRenderer(TemplatesSetting):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"

    def render(
        self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None
    ) -> str:
        if draw := DRAWN_DIRECTLY.get(template_name):
            return draw(context["widget"])
        return super().render(template_name, context, request)


@register.simple_tag
def styles(name: str) -> SafeString:
    files = [(static(file),) for file in files_of(f"css/{name}.css")]
    return format_html_join("", '<link rel="stylesheet" href="{}">', files)


@register.simple_tag
def bundle(name: str) -> SafeString:
    """Return the tags that load the styles and the scripts of this name."""
    scripts = [(static(file),) for file in files_of(f"js/{name}.js")]
    return styles(name) + format_html_join("", '<script src="{}" defer></script>', scripts)


@register.simple_tag
def scripts_for_later(name: str) -> str:
    """Return the addresses of a bundle's scripts, for a page that loads them itself."""
    return " ".join(static(file) for file in files_of(f"js/{name}.js"))


@register.simple_tag
def styles_and_scripts() -> SafeString:
    return format_html('<meta name="htmx-config" content="{}">{}', HTMX_CONFIG, bundle("site"))


def frame(request: HttpRequest) -> dict[str, Any]:
    theme = request.COOKIES.get("theme")
    return {
        "layout": _layout_for(request),
        "is_refresh": is_refresh(request),
        "theme": theme if theme in THEMES else THEMES[0],
        "themes": THEMES,
        "has_mail": settings.HAS_MAIL,
    }


def _layout_for(request: HttpRequest) -> str:
    if "X-Offline-Copy" in request.headers:
        return "offline/frame.html"
    return "fragment.html" if is_htmx(request) else "base.html"


@require_POST
def theme(request: HttpRequest) -> HttpResponse:
    response = redirect(previous_page(request))
    if (choice := request.POST.get("theme")) in THEMES:
        response.set_cookie("theme", choice, max_age=settings.SESSION_COOKIE_AGE, samesite="Lax")
    return response


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM campaigns_person LIMIT 1")  # a failure here is a 503
    return HttpResponse("ok\n", content_type="text/plain")
