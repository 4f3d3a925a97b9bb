"""Styles and scripts are written as several files, and served in a few bundles, minified."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile
from rcssmin import cssmin
from rjsmin import jsmin
from whitenoise.storage import CompressedManifestStaticFilesStorage

_KEEPING = (
    "js/offline/common.js",
    "js/offline/queue.js",
    "js/offline/copies.js",
    "js/offline/syncing.js",
    "js/offline/waiting.js",
)
# The minifier drops spaces from a template literal inside another, so scripts never nest them.
BUNDLES = {
    "css/site.css": (
        "css/tokens.css",
        "css/elements.css",
        "css/layout.css",
        "css/words.css",
        "css/buttons.css",
        "css/forms.css",
        "css/notices.css",
        "css/waiting.css",
        "css/components.css",
        "css/frame.css",
        "css/characters.css",
        "css/emblems.css",
        "css/home.css",
        "css/builder.css",
        "css/roster.css",
        "css/board.css",
        "css/strips.css",
        "css/sanity.css",
        "css/reveal.css",
        "css/recap.css",
        "css/people.css",
        "css/sessions.css",
        "css/session-form.css",
        "css/plans.css",
        "css/reference.css",
        "css/search.css",
        "css/imports.css",
        "css/sheet-head.css",
        "css/vitals.css",
        "css/sheet.css",
        "css/story.css",
        "css/attempts.css",
        "css/rolls.css",
        "css/result.css",
        "css/gear.css",
        "css/markdown.css",
        "css/table.css",
    ),
    "js/site.js": (
        "django_htmx/htmx-2.min.js",
        "vendor/idiomorph-ext.min.js",
        "js/page.js",
        "js/unsent.js",
        "js/history.js",
        "js/panels.js",
        "js/live.js",
        "js/sanity.js",
        "js/offline/loader.js",
    ),
    "js/keeping.js": (*_KEEPING, "js/offline/handover.js", "js/offline/live-page.js"),
    # For the copies of pages that a phone keeps.
    "css/offline.css": ("css/kept.css",),
    "js/offline.js": (
        *_KEEPING,
        "js/sheet.js",
        "js/offline/rolling.js",
        "js/offline/controls.js",
        "js/offline/kept-page.js",
    ),
    # What a sheet and Tonight have in common.
    "css/play.css": (
        "css/feed.css",
        "css/party.css",
        "css/sheet-fight.css",
    ),
    "js/play.js": (
        "js/sheet.js",
        "js/result.js",
        "js/feed.js",
    ),
    "css/evening.css": (
        "css/tonight.css",
        "css/session-panels.css",
        "css/purse.css",
        "css/fighters.css",
        "css/fight.css",
        "css/deadliness.css",
        "css/ship.css",
        "css/prep.css",
        "css/tables.css",
    ),
    "css/sites.css": (
        "css/site-map.css",
        "css/site-key.css",
    ),
    "js/sites.js": ("js/site-map.js",),
    "js/evening.js": (
        "js/tonight.js",
        "js/scratchpad.js",
        "js/quick-rolls.js",
    ),
}


def files_of(bundle: str) -> tuple[str, ...]:
    """Return the files to load for a bundle.

    The development server has no collected files, so it gets the parts.
    """
    return BUNDLES[bundle] if settings.DEBUG else (bundle,)


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # A page asks for dozens of addresses, and none changes while the server runs.
        self.url = lru_cache(maxsize=512)(self.url)  # type: ignore[has-type]

    def post_process(self, paths: dict[str, Any], **options: Any) -> Iterator[Any]:
        for bundle, parts in BUNDLES.items():
            sources = [Path(self.path(part)).read_bytes() for part in parts]
            if bundle.endswith(".js"):
                content = jsmin(b"\n;\n".join(sources))
            else:
                content = cssmin(b"\n".join(sources), keep_bang_comments=True)
            self.delete(bundle)
            paths[self.save(bundle, ContentFile(content))] = (self, bundle)
        yield from super().post_process(paths, **options)
