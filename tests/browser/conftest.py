import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from ..server import needs

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# Firefox can look up no name, so it reaches only the numeric addresses that the tests give it.
FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # nor may it look names up over HTTPS
    "network.captive-portal-service.enabled": False,
    "network.proxy.type": 0,
}

expect.set_options(timeout=15_000)


def find_program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    needs(path, f"{names[0]} on PATH")
    return path


# By the package, so that Playwright's event loop is gone before a test uses the ORM.
@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def chromium(playwright):
    # The headless shell is the same engine with no window to draw, and opens a page twice as fast.
    path = shutil.which("chromium-headless-shell") or find_program(
        "chromium", "chromium-browser", "google-chrome"
    )
    return playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def firefox(playwright):
    """Return the system's own Firefox, which this channel drives through WebDriver BiDi."""
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=find_program("firefox-esr", "firefox"),
        firefox_user_prefs=FIREFOX_OFFLINE,
    )


@pytest.fixture
def browser_name():
    """Return "chromium", unless the test is marked with `steps.in_both_browsers`."""
    return "chromium"


@pytest.fixture
def visitor(request, browser_name, server):
    """Yield a function that makes pages, each in its own context.

    A script error, a CSP violation or a request to another host fails the test.
    """
    browser = request.getfixturevalue(browser_name)
    contexts, faults = [], []

    def on_console(message):
        expected = ("Failed to load resource", "htmx:", "Response Status Error")
        if message.type == "error" and not message.text.startswith(expected):
            faults.append(message.text)

    def new_page(*, phone=False, keeps_pages=False, **options):
        # A service worker would answer for requests that a test means to hold up or to fail.
        options["service_workers"] = "allow" if keeps_pages else "block"
        context = browser.new_context(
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
