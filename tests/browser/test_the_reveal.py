"""The dialog in which a player meets their sanity check."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from . import steps
from .steps import press


def test_the_reveal_waits_for_typing_follows_the_table_and_is_shown_once(visitor):
    referee, mara = visitor(), visitor(reduced_motion="reduce")
    roster = steps.start_campaign(referee)
    steps.add_player(referee, "Theo", "Quill")
    referee.goto(roster)
    steps.join(mara, steps.invitation(referee), "Mara")
    press(mara, "Roll one")
    expect(mara.locator(".character.ready")).to_have_count(2)
    search = mara.get_by_role("searchbox").first
    search.fill("half a wo")
    referee.goto(roster)
    press(referee, "Log session 1")
    press(referee, "Success")
    steps.type_dice(referee, "(Mara)", 18, 2)
    expect(mara.get_by_role("button", name="Your sanity check is waiting")).to_be_visible()
    expect(search).to_be_focused()

    dialog = mara.locator("dialog.reveal")
    with mara.expect_response(lambda response: response.url.endswith("/seen/")):
        press(mara, "Your sanity check is waiting")
        expect(dialog).to_contain_text("back for 4")
    later = dialog.get_by_role("button", name="Later")
    later.focus()
    steps.type_dice(referee, "Quill", 5)
    expect(dialog).to_contain_text("Quill held")
    expect(later).to_be_focused()
    assert [violation["id"] for violation in Axe().run(mara).response["violations"]] == []

    mara.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    expect(search).to_have_value("half a wo")
    mara.reload()
    expect(dialog).to_have_count(0)
