import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from ..server import needs

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

expect.set_options(timeout=15_000)


# By the package, so that Playwright's event loop is gone before a test uses the ORM.
@pytest.fixture(scope="package")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    needs(path, "Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visitor(chromium, server):
    """Makes pages, each in its own context. A script error, a CSP violation or a request
    to another host fails the test."""
    contexts, faults = [], []

    def on_console(message):
        expected = ("Failed to load resource", "htmx:", "Response Status Error")
        if message.type == "error" and not message.text.startswith(expected):
            faults.append(message.text)

    def new_page(*, phone=False, **options):
        context = chromium.new_context(
            base_url=server.url, **(PHONE if phone else DESKTOP) | options
        )
        contexts.append(context)
        context.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", on_console)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert faults == []
