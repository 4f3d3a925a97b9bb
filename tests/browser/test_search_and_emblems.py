from playwright.sync_api import expect

from . import steps
from .steps import in_both_browsers, press


def test_a_phone_searches_as_one_types_and_back_finds_the_results_again(visitor):
    page = visitor(phone=True)
    steps.open_sample(page)
    page.get_by_role("link", name="Search", exact=True).click()
    field = page.get_by_label("What to look for")
    expect(field).to_be_focused()
    page.keyboard.type("korrin ")
    expect(page.locator("#found-characters")).to_contain_text("Korrin Tusk")
    page.keyboard.type("tusk")
    expect(page.locator("#found")).to_contain_text("“korrin tusk”")
    page.locator("#found-characters").get_by_role("link", name="Korrin Tusk").click()
    page.wait_for_url("**/characters/*/")
    page.go_back()
    expect(field).to_have_value("korrin tusk")


@in_both_browsers
def test_an_emblem_is_previewed_and_its_icon_is_really_drawn(visitor):
    page = visitor()
    page.goto("/characters/")
    press(page, "Roll one at random")
    page.wait_for_url("**/characters/*/")
    page.goto(f"{page.url}emblem/")
    page.get_by_label("Anchor").check()
    expect(page.locator("#emblem-preview")).to_contain_text("Anchor, in")
    expect(page.get_by_label("Anchor")).to_be_focused()
    # An icon that the browser refuses to load has no size.
    expect(page.locator("#emblem-preview use")).to_be_visible()
