"""A live refresh and a request of the page's own, crossing on the wire."""

import pytest
from playwright.sync_api import expect

from . import steps
from .steps import second_tab


@pytest.fixture
def sheet(visitor):
    page = visitor()
    steps.open_sample_sheet(page)
    return page


def hold_answer(page, url, cause):
    """Let the server answer the request that `cause` brings about, and keep that from the page."""
    held = []
    page.route(url, lambda route: held.append((route, route.fetch())), times=1)
    cause()
    for _ in range(300):
        if held:
            return held[0]
        page.wait_for_timeout(50)
    pytest.fail(f"The page never asked for {url}.")


def test_a_late_refresh_does_not_undo_what_was_done_meanwhile(sheet):
    wound = second_tab(sheet, sheet.url).get_by_label("Lose 1 hit point")
    refresh, old_page = hold_answer(sheet, sheet.url, wound.click)
    sheet.get_by_label("Target", exact=True).select_option("Mooniac")
    attack = sheet.locator(".actions li").first
    expect(attack).to_contain_text("Mooniac's Def")
    sheet.evaluate("addEventListener('refreshed', () => (document.title = 'Refreshed'))")
    refresh.fulfill(response=old_page)
    expect(sheet).to_have_title("Refreshed")
    assert "Mooniac's Def" in attack.text_content()
    assert sheet.get_by_label("Target", exact=True).input_value() == "mooniac"
    expect(sheet.locator("#hp")).to_have_text("15 / 16 hit points")


def open_market(sheet):
    """Open the market, and return a button in a second tab that gives the character a spyglass."""
    steps.press(sheet, "Market")
    steps.press(sheet, "Kit")
    sheet.wait_for_url("**/*market=kit*")
    tab = second_tab(sheet, sheet.url)
    tab.get_by_label("Give for free").check()
    return tab.get_by_role("button", name="Give Spyglass")


def test_a_late_refresh_does_not_take_back_a_link_that_was_followed_meanwhile(sheet):
    give = open_market(sheet)
    refresh, old_page = hold_answer(sheet, sheet.url, give.click)
    steps.press(sheet, "Back to gear")
    expect(sheet.locator("#market")).to_have_count(0)
    sheet.evaluate("addEventListener('refreshed', () => (document.title = 'Refreshed'))")
    refresh.fulfill(response=old_page)
    expect(sheet).to_have_title("Refreshed")
    assert sheet.locator("#market").count() == 0
    expect(sheet.locator("#gear")).to_contain_text("Spyglass")


def test_a_late_answer_to_a_link_is_brought_up_to_date(sheet):
    give = open_market(sheet)
    back = sheet.get_by_role("link", name="Back to gear")
    link, old_gear = hold_answer(sheet, "**/*picked=*", back.click)
    give.click()
    expect(sheet.locator("#market li", has_text="Spyglass")).to_contain_text("have 1")
    link.fulfill(response=old_gear)
    expect(sheet.locator("#market")).to_have_count(0)
    # A longer wait would let the stream's repeat, after 15 quiet seconds, mend the page instead.
    expect(sheet.locator("#gear")).to_contain_text("Spyglass", timeout=10_000)


@pytest.mark.parametrize("arrives", [True, False])
def test_a_refresh_waits_for_the_answer_to_a_roll_and_then_catches_up(sheet, arrives):
    sheet.locator("#roll-military").click()
    expect(sheet.locator(".result")).to_contain_text("Military")
    tab, refreshes = second_tab(sheet, sheet.url), []
    sheet.on("request", lambda request: request.url == sheet.url and refreshes.append(request))
    roll, answer = hold_answer(sheet, "**/roll/", sheet.locator("[name=attempt]").first.click)
    tab.get_by_label("Lose 1 hit point").click()
    expect(tab.locator("#hp")).to_have_text("15 / 16 hit points")
    sheet.wait_for_timeout(1000)  # for the stream to tell of both changes
    assert refreshes == []
    if arrives:
        roll.fulfill(response=answer)
    else:
        roll.abort()
    expect(sheet.locator("#hp")).to_have_text("15 / 16 hit points")
    expect(sheet.locator(".result")).to_be_visible(visible=arrives)
    expect(sheet.locator(".result", has_text="Military")).to_have_count(0)
