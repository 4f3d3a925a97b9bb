"""The frame round every page, and the pages that belong to no feature."""

from typing import Any

from django.conf import settings
from django.db import connection
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from campaigns.views.http import is_htmx, is_refresh, previous_page

THEMES = ("system", "dark", "light")


class FormRenderer(TemplatesSetting):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"


def frame(request: HttpRequest) -> dict[str, Any]:
    theme = request.COOKIES.get("theme")
    return {
        "layout": "fragment.html" if is_htmx(request) else "base.html",
        "is_refresh": is_refresh(request),
        "theme": theme if theme in THEMES else THEMES[0],
        "themes": THEMES,
    }


@require_POST
def theme(request: HttpRequest) -> HttpResponse:
    response = redirect(previous_page(request))
    if (choice := request.POST.get("theme")) in THEMES:
        response.set_cookie("theme", choice, max_age=settings.SESSION_COOKIE_AGE, samesite="Lax")
    return response


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")
