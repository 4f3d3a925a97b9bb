import re

from playwright.sync_api import expect

from .steps import invitation, join, press, start_campaign
from .tour_of_journal import choose_picture


def test_a_handout_is_written_shown_rolled_and_opened_again(visitor):
    referee, player = visitor(), visitor(phone=True)
    roster = start_campaign(referee)
    join(player, invitation(referee), "Mara")
    player.goto(f"{roster}tonight/?column=feed")

    referee.goto(f"{roster}journal/new/")
    referee.get_by_label("Title").fill("The letter")
    text = referee.get_by_label("Text", exact=True)
    text.press_sequentially("Beware the [[demo")
    expect(referee.get_by_role("listbox")).to_contain_text("Demon")
    text.press("Enter")
    text.press_sequentially(", and pay 3d1 credits.")
    choose_picture(referee)
    text.press("Control+End")
    press(referee, "Secret passage")
    referee.keyboard.type("It is forged.")
    expect(text).to_have_value(
        re.compile(r"\[\[Demon\]\].*\n!\[\].*\n:::secret\nIt is forged.\n:::")
    )
    referee.get_by_label("For referees only").check()
    press(referee, "Save")
    press(referee, "Show to the table", exact=False)
    press(referee, "Make it public and show it")

    shown = player.get_by_role("region", name="The letter")
    expect(shown.get_by_role("link", name="Demon")).to_be_visible()
    expect(shown.get_by_role("img")).to_have_js_property("naturalWidth", 60)
    assert "forged" not in player.content()
    for rolls in (1, 2):
        press(shown, "3d1")
        expect(player.locator("#feed").get_by_text("3d1 from the journal")).to_have_count(rolls)
    expect(player.locator("#toasts")).to_contain_text("You rolled 3")
    press(shown, "Put it away")
    expect(shown).to_be_hidden()
    press(player, "Open The letter")
    expect(shown).to_be_visible()

    player.goto(player.url.split("tonight/")[0])
    notice = player.locator("#shown-notice")
    for way_out in ("Put it away", "See it"):
        with referee.expect_response(re.compile("/show/")):
            press(referee, "Show to the table", exact=False)
        expect(notice).to_contain_text("The letter")
        press(notice, way_out)
        expect(notice).to_have_count(0)
    expect(shown).to_be_visible()
