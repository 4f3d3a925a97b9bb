"""A file as the answer to a request."""

from collections.abc import Iterable

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from . import sheet_formats
from .files import file_stem

CONTENT_TYPES = sheet_formats.CONTENT_TYPES | {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "svg": "image/svg+xml",
    "zip": "application/zip",
}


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
