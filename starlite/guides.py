"""The manual, served from the Markdown files in `docs/`.

The files link to each other as they lie in a clone, such as `playing.md#gear` and
`pictures/sheet.png`. Here those links become the site's own addresses.
"""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

FOLDER: Path = settings.ASSETS / "docs"
PICTURES = FOLDER / "pictures"
INDEX = "README"
# These pages are about the code, so they are read in a clone and aren't served.
FOR_DEVELOPERS = frozenset({"adding-a-feature", "architecture", "glossary", "speed"})


@dataclass(frozen=True)
class Heading:
    text: str
    anchor: str


@dataclass(frozen=True)
class Page:
    title: str
    sections: list[Heading]
    html: SafeString


def _open_table(*_: Any) -> str:
    # A wide table scrolls on a phone, and a keyboard can scroll only what it can focus.
    return '<div class="scroll" tabindex="0"><table>\n'


def _close_table(*_: Any) -> str:
    return "</table></div>\n"


def parser() -> MarkdownIt:
    """Return a Markdown parser that gives headings the anchors that GitHub gives them."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    markdown.add_render_rule("table_open", _open_table)
    markdown.add_render_rule("table_close", _close_table)
    return markdown.use(anchors_plugin, max_level=6)


def page_names() -> set[str]:
    """Return the names of the pages that are served, other than the index."""
    return {file.stem for file in FOLDER.glob("*.md")} - FOR_DEVELOPERS - {INDEX}


def address_of(link: str) -> str | None:
    """Return the address on this site for a link in the manual, or None if it isn't served."""
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return link
    anchor = f"#{parts.fragment}" if parts.fragment else ""
    name = parts.path.removesuffix(".md")
    if name == INDEX:
        return reverse("guide") + anchor
    if name in page_names():
        return reverse("guide_page", args=[name]) + anchor
    return None


def _point_at_the_site(tokens: Sequence[Token]) -> list[Token]:
    """Return a line's tokens, with its links and pictures at the site's addresses.

    A link to a file that isn't served becomes plain words, followed by where that file is.
    """
    changed: list[Token] = []
    unserved = ""
    for token in tokens:
        if token.type == "image":
            _place_picture(token)
        elif token.type == "link_open":
            link = str(token.attrs["href"])
            if (address := address_of(link)) is None:
                unserved = posixpath.normpath(f"docs/{urlsplit(link).path}")
                continue
            token.attrs["href"] = address
        elif token.type == "link_close" and unserved:
            token = Token("text", "", 0, content=f" ({unserved} in the source code)")
            unserved = ""
        changed.append(token)
    return changed


def _place_picture(token: Token) -> None:
    from PIL import Image  # Pillow takes memory, and most sites rarely need it.

    file = FOLDER / str(token.attrs["src"])
    # With its size known, a picture that loads late doesn't push a linked heading out of view.
    with Image.open(file) as image:
        token.attrs["width"], token.attrs["height"] = image.size
    token.attrs["src"] = reverse("guide_picture", args=[file.stem])
    token.attrs["loading"] = "lazy"


def _words(line: Token) -> str:
    return "".join(part.content for part in line.children or ())


def _label_cells(tokens: Sequence[Token]) -> None:
    """Give each cell its column's heading, which a phone shows when it stacks a row's cells."""
    headings: list[str] = []
    column = 0
    for token, following in pairwise(tokens):
        if token.type == "table_open":
            headings = []
        elif token.type == "th_open":
            headings.append(_words(following))
        elif token.type == "tr_open":
            column = 0
        elif token.type == "td_open":
            token.attrs["data-label"] = headings[column]
            column += 1


def read_page(name: str) -> Page:
    """Return a page of the manual, ready to show. Its first line must be its title."""
    markdown = parser()
    _, title, _, *body = markdown.parse((FOLDER / f"{name}.md").read_text(encoding="utf-8"))
    sections = [
        Heading(_words(following), str(token.attrs["id"]))
        for token, following in pairwise(body)
        if token.type == "heading_open" and token.tag == "h2"
    ]
    _label_cells(body)
    for token in body:
        if token.children:
            token.children = _point_at_the_site(token.children)
    html = markdown.renderer.render(body, markdown.options, {})
    return Page(title.content, sections, SafeString(html))


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "guides/page.html", {"page": read_page(INDEX), "is_index": True})


@require_safe
def page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in page_names():
        raise Http404
    return render(request, "guides/page.html", {"page": read_page(name)})


@require_safe
@cache_control(public=True, max_age=60 * 60)
def picture(request: HttpRequest, name: str) -> HttpResponse:
    files = {file.stem: file for file in PICTURES.glob("*.png")}
    if name not in files:
        raise Http404
    return HttpResponse(files[name].read_bytes(), content_type="image/png")
