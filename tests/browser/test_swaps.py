"""What htmx swaps and live updates must not disturb."""

import re

from playwright.sync_api import expect

from . import steps
from .steps import card, press, second_tab


def test_a_refresh_keeps_focus_and_half_typed_dice(visitor):
    page = visitor()
    steps.open_sample(page)
    press(page, "Log session 6")
    press(page, "Success")
    row = page.locator(".check", has_text="Vesna Ray")
    steps.unfold(row, "Type real dice")
    row.get_by_label("d20").press_sequentially("1")
    steps.type_dice(second_tab(page, page.url), "Deacon Ferro", 2)
    expect(page.locator(".check.holds")).to_contain_text("Deacon Ferro")
    expect(row.get_by_label("d20")).to_be_focused()
    expect(row.get_by_label("d20")).to_have_value("1")


def test_a_roster_polls_when_its_stream_is_held_up(visitor):
    page = visitor()
    held = []
    page.route(lambda url: "/live/" in url and "poll" not in url, lambda route: held.append(route))
    tab = second_tab(page, steps.open_sample(page))
    press(tab, "Log session 6")
    press(tab, "Failure")
    expect(card(page, "Echo-in-Amber")).to_contain_text("Ready")
    assert held


def test_quick_taps_on_hit_points_all_count(visitor):
    page = visitor(phone=True)
    steps.open_sample_sheet(page)
    page.get_by_label("Lose 1 hit point").click(click_count=5)
    expect(page.locator("#hp")).to_have_text("11 / 16 hit points")
    expect(page.get_by_label("Lose 1 hit point")).to_be_focused()


def test_a_failed_request_is_shown_and_input_kept(visitor):
    page = visitor()
    page.goto("/build/")
    page.context.set_offline(True)
    page.get_by_label("Name", exact=True).fill("Ilsa")
    expect(page.locator("#toasts")).to_contain_text("The server didn't answer")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Ilsa")


def test_the_builder_follows_quick_choices_and_survives_a_reload(visitor):
    page = visitor()
    page.goto("/build/")
    for choice in ("Mentalist", "Mind Mage", "Level 3", "Medicine"):
        page.get_by_label(choice).check()
    for power in ("Screen", "Allure", "Telekinesis", "Panic"):
        page.get_by_label(power).check()
    page.get_by_label("Name", exact=True).press_sequentially("Nine-of-Glass", delay=60)
    expect(page.locator("#preview h2")).to_have_text("Nine-of-Glass")
    page.get_by_label("Level 2").check()
    expect(page.locator("#toasts")).to_contain_text("Dropped Panic")
    expect(page.get_by_label("Level 2")).to_be_focused()
    page.reload()
    expect(page.locator("#step-powers-a :checked")).to_have_count(2)
    page.get_by_label("Level 3").check()
    expect(page.get_by_label("Panic")).to_be_checked()
    press(page, "Roll a name")
    expect(page.get_by_label("Name", exact=True)).not_to_have_value("Nine-of-Glass")


def test_the_bestiary_searches_as_you_type(visitor):
    page = visitor()
    page.goto("/rules/monsters/")
    page.get_by_role("searchbox", name="Search", exact=True).press_sequentially("holy w", delay=100)
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.get_by_role("searchbox", name="Search", exact=True)).to_have_value("holy w")


def test_the_theme_switch_outranks_the_system(visitor):
    page = visitor(color_scheme="dark")
    page.goto("/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(11, 16, 32)")
    press(page, "Light")
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 242, 236)")


def test_a_slow_answer_loses_neither_a_roll_nor_later_input(visitor):
    page, held = visitor(), []
    page.goto("/build/")
    page.route("**/build/", lambda route: held.append(route), times=1)
    press(page, "Roll everything")
    page.get_by_label("Level 2").check()
    page.get_by_label("Species name").fill("Belter")
    held.pop().continue_()
    expect(page.locator("#preview .help")).to_have_text(re.compile(r"Belter \(\w+\) · (W|C|M).+ 2"))


def test_a_refused_roll_keeps_its_error_while_the_odds_stay_current(visitor):
    page = visitor()
    steps.open_sample_sheet(page)
    steps.unfold(page, "Target, range")
    page.get_by_label("Range in feet").fill("-25")
    page.locator("[name=attempt]").first.click()
    expect(page.locator("#roll-options .errorlist")).to_be_visible()
    page.locator("#effect-battle-rage").click()
    expect(page.locator("#attempts .actions").first).to_contain_text("Battle Rage +2")
    expect(page.locator("#roll-options .errorlist")).to_be_visible()
    expect(page.get_by_label("Range in feet")).to_have_value("-25")


def test_both_secret_switches_on_a_sheet_are_one(visitor):
    page = visitor()
    steps.open_sample_sheet(page)
    steps.unfold(page, "Dice tray")
    steps.unfold(page, "Target, range")
    tray, options = page.locator("#tray"), page.locator("#roll-options")
    tray.get_by_label("In secret").check()
    page.locator("[name=attempt]").first.click()
    expect(page.locator("#result .tag")).to_have_text("secret")
    options.get_by_label("In secret").uncheck()
    expect(page.locator("#situation")).to_be_hidden()
    tray.get_by_label("Dice", exact=True).fill("zz")
    page.locator("#tray-roll").click()
    expect(tray.locator(".errorlist")).to_be_visible()
    options.get_by_label("In secret").check()
    expect(page.locator("#situation")).to_contain_text("in secret")
    tray.get_by_label("What for").fill("Ambush")
    press(tray, "d6")
    expect(page.locator("#result")).to_contain_text("Ambush")
    expect(page.locator("#result .tag")).to_have_text("secret")


def test_what_is_entered_before_the_scripts_arrive_counts(visitor):
    page, held = visitor(), []
    steps.open_sample(page)
    sheet = page.get_by_role("link", name="Korrin Tusk").first.get_attribute("href")
    page.route("**/*.js", lambda route: held.append(route))
    page.goto(sheet, wait_until="commit")
    steps.unfold(page, "Dice tray")
    page.locator("#tray").get_by_label("In secret").check()
    page.get_by_label("What for").fill("Ambush")
    assert held
    page.unroute("**/*.js")
    page.wait_for_load_state()
    page.locator("[name=attempt]").first.click()
    expect(page.locator("#result .tag")).to_have_text("secret")
    expect(page.get_by_label("What for")).to_have_value("Ambush")
