from playwright.sync_api import expect

from . import steps
from .steps import card, press


def test_a_correction_is_previewed_and_reaches_a_players_open_roster(visitor):
    referee, player = visitor(), visitor(phone=True)
    roster = steps.open_sample(referee)
    steps.join(player, steps.invitation(referee), "Zoë")
    expect(player.locator(".strip .mark-broke")).to_have_count(3)

    referee.goto(f"{roster}sessions/")
    press(referee, "Session 4", exact=False)
    press(referee, "Correct or move it")
    referee.get_by_label("Failure").check()
    press(referee, "Preview and save")
    expect(referee.locator("#consequences")).to_contain_text("Korrin Tusk no longer sits out")
    press(referee, "Back to the form")
    expect(referee.get_by_label("Failure")).to_be_checked()
    expect(card(player, "Korrin Tusk")).to_contain_text("back for 8")
    press(referee, "Preview and save")
    press(referee, "Save")
    expect(card(player, "Korrin Tusk")).to_contain_text("Ready")
    expect(player.locator(".strip .mark-broke")).to_have_count(2)

    referee.goto(f"{roster}activity/")
    referee.get_by_role("button", name="Corrected session 4").click()
    press(referee, "Go ahead")
    expect(card(player, "Korrin Tusk")).to_contain_text("back for 8")


def test_the_rules_preview_and_the_table_respond_in_place(visitor):
    page = visitor()
    roster = steps.open_sample(page)
    page.goto(f"{roster}rules/edit/")
    page.get_by_label("A sanity check breaks at").fill("10")
    expect(page.locator("#rule-effects tr", has_text="Level 1")).to_contain_text("65%")
    page.goto(f"{roster}table/")
    page.get_by_label("Korrin Tusk loses 1 hit point").click(click_count=3)
    expect(card(page, "Korrin Tusk")).to_contain_text("13/16")
