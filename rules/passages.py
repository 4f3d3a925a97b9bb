"""The rules as passages to search. They are read from their own pages, so the two can't differ."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from html.parser import HTMLParser

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.text import capfirst

from . import views
from .engine import book

_TABLES = (
    *(book.ARCHETYPES, book.CLASSES, book.POWERS, book.ABILITIES),
    *(book.WEAPONS, book.ARMORS, book.SHIELDS),
    *(book.CHARACTERISTICS, book.AREAS, book.SPECIALIZATIONS, book.SHIP_DAMAGE),
)
_TALENTS = [
    *(archetype.ability for archetype in book.ARCHETYPES.values()),
    *(character_class.talent for character_class in book.CLASSES.values()),
]
_ENTRIES: dict[str, book.Entry] = {
    entry.slug: entry
    for entry in (*(entry for table in _TABLES for entry in table.values()), *_TALENTS)
    if entry
}
_HEADINGS = ("h1", "h2", "h3", "h4")
_BLOCKS = (*_HEADINGS, "p", "li", "dd", "tr", "caption", "summary", "small", "div")
_WITHOUT_AN_END = ("br", "hr", "img", "input", "meta", "link")
_UNREAD = {"nav", "form", "svg", "thead"}
_UNREAD_CLASSES = {"tag", "hidden", "button"}


@dataclass(frozen=True)
class Passage:
    url: str
    title: str
    section: str  # the title of the part of the page that it is in
    icon: str
    text: str


@cache
def passages() -> tuple[Passage, ...]:
    """Return each section of the rules, and each entry of the book that has an anchor."""
    # The bestiary opens with the monsters, which a search lists apart.
    running_monsters = [passage for passage in _read(views.bestiary) if "#" in passage.url]
    return (*_read(views.reference), *_read(views.how_to_play), *running_monsters)


def _read(view: Callable[[HttpRequest], HttpResponse]) -> list[Passage]:
    """Draw a page as a stranger would get it, and cut it up."""
    request = HttpRequest()
    request.method, request.path = "GET", reverse(view)
    reader = _Reader()
    reader.feed(view(request).content.decode())
    return [draft.finished(request.path) for draft in reader.drafts if draft.text.strip()]


@dataclass
class _Draft:
    anchor: str
    title: str = ""
    section: str = ""
    icon: str = ""
    text: str = ""

    def end_sentence(self) -> None:
        self.text = self.text.rstrip(" ,\n")
        if self.text:
            self.text += " " if self.text[-1] in ".:?!" else ". "

    def finished(self, page: str) -> Passage:
        title, text = " ".join(self.title.split()), " ".join(self.text.split())
        text = text.removeprefix(f"{title}.").removeprefix(f"{title}:").strip()
        url = f"{page}#{self.anchor}" if self.anchor else page
        return Passage(url, title, " ".join(self.section.split()), self.icon, capfirst(text))


@dataclass
class _Element:
    tag: str
    anchor: str = ""  # its own id, or that of the nearest element round it
    is_read: bool = False
    has_subheading: bool = False  # whose section ends when this does
    entry: _Draft | None = None  # if it is, or is inside, an entry of the book
    heading: _Draft | None = None  # if it is, or is inside, a section's heading


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.drafts: list[_Draft] = []
        self.open = [_Element("")]
        self.page = self.chapter = self.section = _Draft("")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _WITHOUT_AN_END:
            return
        values, parent = dict(attrs), self.open[-1]
        own_id, classes = values.get("id") or "", (values.get("class") or "").split()
        is_skipped = tag in _UNREAD or "aria-hidden" in values or _UNREAD_CLASSES & set(classes)
        element = replace(parent, tag=tag, anchor=own_id or parent.anchor, has_subheading=False)
        element.is_read = tag == "main" or (parent.is_read and not is_skipped)
        self.open.append(element)
        if tag == "main":
            element.anchor = ""
        if not element.is_read:
            return
        if tag in _HEADINGS and not element.entry:
            element.heading = self._begin_section(tag, element.anchor)
            parent.has_subheading = tag not in ("h1", "h2")
        elif entry := _ENTRIES.get(own_id):
            holder = parent.entry or self.chapter
            element.entry = _Draft(own_id, entry.name, holder.title, entry.icon)
            self.drafts.append(element.entry)
        elif tag in _BLOCKS:
            self._current_draft().end_sentence()

    def _begin_section(self, tag: str, anchor: str) -> _Draft:
        self.section = _Draft(anchor or self.section.anchor)
        if tag == "h1":
            self.page = self.chapter = self.section
        elif tag == "h2":
            self.chapter, self.section.section = self.section, self.page.title
        else:
            self.section.section = self.chapter.title
        self.drafts.append(self.section)
        return self.section

    def handle_endtag(self, tag: str) -> None:
        if tag != self.open[-1].tag:
            return
        if self.open[-1].is_read and tag in _BLOCKS:
            self._current_draft().end_sentence()
        elif self.open[-1].is_read and tag in ("th", "dt", "td"):
            draft = self._current_draft()
            draft.text = draft.text.rstrip().removesuffix(".") + (", " if tag == "td" else ": ")
        if self.open.pop().has_subheading:
            self.section = self.chapter

    def handle_data(self, data: str) -> None:
        element = self.open[-1]
        if element.is_read and element.heading:
            element.heading.title += data
        elif element.is_read:
            self._current_draft().text += data

    def _current_draft(self) -> _Draft:
        return self.open[-1].entry or self.section
