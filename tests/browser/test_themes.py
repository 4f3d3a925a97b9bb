import pytest
from playwright.sync_api import expect

DARK, LIGHT = "rgb(11, 16, 32)", "rgb(244, 242, 236)"


def as_an_older_browser_reads_it(route):
    styles = route.fetch()
    route.fulfill(response=styles, body=styles.text().replace("light-dark(", "unknown-function("))


@pytest.mark.parametrize(("system", "by_default"), [("dark", DARK), ("light", LIGHT)])
def test_the_themes_have_their_colours_in_a_browser_without_light_dark(visitor, system, by_default):
    page = visitor(color_scheme=system)
    page.route("**/*.css", as_an_older_browser_reads_it)
    page.goto("/")
    for theme, colour in (("system", by_default), ("dark", DARK), ("light", LIGHT)):
        page.evaluate("theme => (document.documentElement.dataset.theme = theme)", theme)
        expect(page.locator("body")).to_have_css("background-color", colour)
