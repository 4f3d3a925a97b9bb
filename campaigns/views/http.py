from collections.abc import Iterable
from urllib.parse import urlsplit, urlunsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from ..exchange import sheet_formats
from ..exchange.files import file_stem

CONTENT_TYPES = sheet_formats.CONTENT_TYPES | {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "svg": "image/svg+xml",
    "zip": "application/zip",
}
form_page = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def is_refresh(request: HttpRequest) -> bool:
    """Whether the page is fetching itself because its campaign changed."""
    return request.headers.get("HX-Trigger") == "live"


def previous_page(request: HttpRequest) -> str:
    """Always a path on this site."""
    try:
        parts = urlsplit(request.headers.get("HX-Current-URL") or request.headers["Referer"])
    except (KeyError, ValueError):
        return reverse("home")
    path = urlunsplit(("", "", parts.path, parts.query, ""))
    return path if url_has_allowed_host_and_scheme(path, None) else reverse("home")


def public_link(request: HttpRequest, route: str, token: str | None) -> str:
    """An address to give to someone else. Empty if the link is switched off."""
    if token is None:
        return ""
    return absolute(request, reverse(route, args=[token]))


def absolute(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def download(content: bytes, name: str, format: str) -> HttpResponse:
    return HttpResponse(content, headers=_file_headers(name, format))


def streamed_download(
    pieces: Iterable[bytes], name: str, format: str, size: int
) -> StreamingHttpResponse:
    # Naming an encoding keeps gzip from spending a web thread on a large file.
    headers = {"Content-Length": str(size), "Content-Encoding": "identity"}
    return StreamingHttpResponse(pieces, headers=headers | _file_headers(name, format))


def _file_headers(name: str, format: str) -> dict[str, str]:
    disposition = content_disposition_header(True, f"{file_stem(name)}.{format}")
    return {"Content-Type": CONTENT_TYPES[format], "Content-Disposition": disposition or ""}
