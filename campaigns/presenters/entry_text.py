"""A journal entry's text as one viewer reads it, with its links, pictures, dice and passages."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from rules.engine.words import listed

from ..access import Viewer
from ..models import Entry, Link, Picture
from ..queries.entry_marks import dice_in, link_name, picture_tags, typed_words
from ..queries.link_targets import Catalogue
from ..queries.link_wording import Wording
from ..queries.links import links_shown_to
from ..queries.secret_passages import Stretch, public_text, stretches
from .markdown import as_html_with
from .names import first_few

MOST_NAMED = 5  # links, in a warning
MOST_BUTTONS = 300  # in an entry, since each is fifty times as long as the dice that it stands for


@dataclass(frozen=True)
class Passage:
    html: SafeString
    is_secret: bool


class EntryText:
    """An entry's text for one viewer.

    It writes the HTML of each mark that the Markdown parser meets.
    """

    def __init__(
        self, entry: Entry, catalogue: Catalogue, *, place: str, is_on_show: bool = False
    ) -> None:
        """Begin the ids of its buttons with `place`, since a screen may show an entry twice."""
        self.entry, self.catalogue, self.viewer = entry, catalogue, catalogue.viewer
        self.place, self.is_on_show = place, is_on_show
        self.can_write = self.viewer.can_write and self.viewer.campaign.is_active
        self.buttons = 0
        self._is_in_secret = False
        self.passages = [self._passage(stretch) for stretch in self._stretches()]

    def _stretches(self) -> list[Stretch]:
        if self.viewer.is_referee and not self.is_on_show:
            return [stretch for stretch in stretches(self.entry.body) if stretch.text.strip()]
        return [Stretch([public_text(self.entry.body)], is_secret=False)]

    def _passage(self, stretch: Stretch) -> Passage:
        self._is_in_secret = stretch.is_secret
        return Passage(as_html_with(stretch.text, self), stretch.is_secret)

    @cached_property
    def _links(self) -> dict[tuple[str, bool], Link]:
        links = links_shown_to(self.viewer).filter(entry=self.entry)
        return {(link.name, link.secret): link for link in links}

    @cached_property
    def _pictures(self) -> dict[str, Picture]:
        used = self.viewer.campaign.pictures.filter(tag__in=picture_tags(self.entry.body))
        return {picture.tag: picture for picture in used.defer("jpeg")}

    def is_link(self, name: str) -> bool:
        """Return False for the brackets of an entry from before there were links."""
        return (link_name(name), self._is_in_secret) in self._links

    def link(self, name: str, words: str | None) -> str:
        typed = typed_words(name, words)
        target = self.catalogue.target_of(self._links[link_name(name), self._is_in_secret])
        if target is None or (target.is_secret and self.is_on_show):
            return self._nameless(name, typed)
        shown = typed if words else target.name_for(typed)
        if target.is_secret:
            unknown = f"Players see only the words “{typed}”"
            return format_html(
                '<a class="unknown-to-players" href="{}" title="{}">{}</a>',
                *(target.url, unknown, shown),
            )
        return format_html('<a href="{}">{}</a>', target.url, shown)

    def _nameless(self, name: str, typed: str) -> str:
        """Return the HTML of a link whose name matches nothing.

        Only a referee is told that a link leads nowhere, since it may lead to a secret.
        """
        if self.is_on_show or not self.viewer.can_run or any(dice_in(typed)):
            return self.text(typed)
        query = urlencode({"title": typed_words(name, None), "kind": Entry.Kind.THING})
        return format_html(
            '<a class="leads-nowhere" href="{}?{}" title="{}">{}</a>',
            reverse("entry_new", args=[self.viewer.campaign.uid]),
            *(query, "Nothing has this name yet. Write an entry for it.", typed),
        )

    def picture(self, tag: str, caption: str) -> str:
        picture = self._pictures.get(tag)
        if picture is None:
            return format_html('<span class="dim">({} that is gone)</span>', _a_picture(caption))
        address = picture.get_absolute_url()
        if not self.viewer.seats:
            token = self.viewer.campaign.roster_token
            address = reverse("shared_entry_picture", args=[token, picture.uid])
        image = format_html(
            '<a href="{0}"><img src="{0}" alt="{1}" width="{2}" height="{3}" loading="lazy"></a>',
            *(address, caption or "A picture", picture.width, picture.height),
        )
        below = format_html("<small>{}</small>", caption) if caption else SafeString()
        if self.viewer.can_run and not self.is_on_show:
            below += self._button("link", "picture", picture.uid, "Show this picture to the table")
        return format_html('<span class="entry-picture">{}{}</span>', image, below)

    def text(self, words: str) -> str:
        name = "secret_dice" if self._is_in_secret or self.entry.secret else "dice"
        pieces, done = [], 0
        room = max(MOST_BUTTONS - self.buttons, 0) if self.can_write else 0
        for dice in islice(dice_in(words), room):
            button = self._button("entry-dice", name, dice[0], dice[0])
            pieces += [escape(words[done : dice.start()]), button]
            done = dice.end()
        return "".join([*pieces, escape(words[done:])])

    def _button(self, style: str, name: str, value: str, words: str) -> SafeString:
        self.buttons += 1
        hints = {"dice": "Roll", "secret_dice": "Roll in secret", "picture": "Show it by itself"}
        return format_html(
            '<button type="submit" class="{}" id="{}-{}-{}" name="{}" value="{}" title="{}">{}'
            "</button>",
            *(style, self.place, self.entry.uid, self.buttons),
            *(name, value, hints[name], words),
        )


def secret_links_warning(viewer: Viewer, entry: Entry) -> str:
    """Return what a referee should know of links from the public text to secrets, if it has any."""
    words = [f"“{each}”" for each in Wording(viewer, entry).naming_secrets()]
    if not words:
        return ""
    return (
        f"Players can't follow a link to a secret, but they do read its words: "
        f"{listed(first_few(words, MOST_NAMED))}. To hide a name, move it into a secret passage."
    )


def _a_picture(caption: str) -> str:
    return f"{caption}: a picture" if caption else "a picture"
