"""What was picked or typed survives a redraw, a lost answer, a failed save and Back."""

import pytest
from playwright.sync_api import expect

from . import steps
from .steps import in_both_browsers, press, second_tab, unfold

RESTORED = "Here again is what you had entered."


def picked(page, step):
    return page.locator(f"#step-{step} label:has(:checked) strong")


@pytest.mark.parametrize(
    ("class_name", "step", "picks", "low"),
    [
        ("Mind Mage", "powers-a", ["Mental Blast", "Screen", "Telekinesis"], 1),
        ("Crusader", "abilities", ["Cure Wounds", "Spiritual Protection"], 2),
    ],
)
def test_picks_survive_going_down_to_one_choice_and_back(visitor, class_name, step, picks, low):
    page = visitor()
    page.goto("/build/")
    for choice in ("Human", class_name, "Level 3"):
        page.get_by_label(choice).first.check()
    expect(page.locator(f"#step-{step} [type=checkbox]").first).to_be_visible()
    for pick in picks:
        page.get_by_label(pick).check()
    page.get_by_label(f"Level {low}").check()
    expect(page.locator("#toasts")).to_contain_text("Dropped")
    expect(picked(page, step)).to_have_text(picks[:1])
    page.get_by_label("Level 3").check()
    expect(picked(page, step)).to_have_text(picks)
    page.reload()
    expect(picked(page, step)).to_have_text(picks)


def lose_the_next_answer(page, path):
    """Let the server get the next request to this path, but drop its answer."""

    def deliver_and_drop(route):
        route.fetch(max_redirects=0)
        route.abort()

    page.route(path, deliver_and_drop, times=1)


def test_damage_sent_again_after_a_lost_answer_counts_once(visitor):
    page = visitor()
    steps.open_sample_sheet(page)
    unfold(page, "Several at once")
    page.locator("#hp-amount").get_by_label("Amount").fill("5")
    lose_the_next_answer(page, "**/hp/")
    press(page, "Damage")
    expect(page.locator("#toasts")).to_contain_text("The server didn't answer")
    expect(page.locator("#hp")).to_have_text("11 / 16 hit points")  # by a live update
    press(page, "Damage")
    expect(page.locator("#toasts")).to_contain_text("already saved")
    expect(page.locator("#hp")).to_have_text("11 / 16 hit points")
    page.locator("#hp-amount").get_by_label("Amount").fill("5")
    press(page, "Damage")
    expect(page.locator("#hp")).to_have_text("6 / 16 hit points")


def test_the_same_damage_counts_again_once_play_has_moved_on(visitor):
    page = visitor()
    steps.open_sample_sheet(page)
    unfold(page, "Several at once")
    page.locator("#hp-amount").get_by_label("Amount").fill("5")
    lose_the_next_answer(page, "**/hp/")
    press(page, "Damage")
    expect(page.locator("#hp")).to_have_text("11 / 16 hit points")
    page.get_by_label("Lose 1 hit point").click()
    expect(page.locator("#hp")).to_have_text("10 / 16 hit points")
    page.locator("#hp-amount").get_by_label("Amount").fill("5")
    press(page, "Damage")
    expect(page.locator("#hp")).to_have_text("5 / 16 hit points")


def test_an_attack_with_typed_dice_sent_again_counts_once(visitor):
    page = visitor()
    roster = steps.open_sample(page)
    page.goto(f"{roster}fights/")
    press(page, "Prepare a fight")
    steps.add_monsters(page, "Mooniac", 1, "20")
    steps.begin_fight(page, "The party")
    unfold(page.locator("#fight-act"), "real dice")
    page.locator("#fight-act").get_by_label("Real d20").fill("19")
    page.locator("#fight-act").get_by_label("Other real dice").fill("5")
    lose_the_next_answer(page, "**/act/")
    attack = page.locator("#fight-act [name=move]").first
    attack.click()
    expect(page.locator("#toasts")).to_contain_text("The server didn't answer")
    expect(page.locator("#fighters")).to_contain_text("15 / 20")
    attack.click()
    expect(page.locator("#toasts")).to_contain_text("already saved")
    expect(page.locator("#fighters")).to_contain_text("15 / 20")


@pytest.fixture
def notes(visitor):
    """Return a guest's notes form, with its History typed in."""
    page = visitor()
    page.goto("/characters/")
    press(page, "Roll one at random")
    page.wait_for_url("**/characters/*/")
    page.goto(f"{page.url}notes/")
    page.get_by_label("History").fill("Was a welder.")
    return page


def save_and_find_no_trace(page):
    form = page.url
    press(page, "Save")
    expect(page.get_by_text("Was a welder.")).to_be_visible()
    page.goto(form)
    expect(page.get_by_label("History")).to_have_value("Was a welder.")
    expect(page.get_by_text(RESTORED)).to_be_hidden()


@in_both_browsers
def test_back_from_an_expired_form_has_the_text_again(notes):
    notes.locator("main [name=csrfmiddlewaretoken]").evaluate("f => f.value = '0'.repeat(64)")
    press(notes, "Save")
    expect(notes.get_by_text("That form has expired")).to_be_visible()
    notes.evaluate("history.back()")
    expect(notes.get_by_text(RESTORED)).to_be_visible()
    expect(notes.get_by_label("History")).to_have_value("Was a welder.")
    save_and_find_no_trace(notes)


@in_both_browsers
def test_the_text_outlasts_a_dropped_network(notes):
    form = notes.url
    notes.route("**/notes/", lambda route: route.abort(), times=1)
    with notes.expect_event("requestfailed"):
        notes.get_by_role("button", name="Save").click(no_wait_after=True)
    notes.wait_for_timeout(500)  # for the browser's own error page, which fires no event
    notes.goto(form)
    expect(notes.get_by_label("History")).to_have_value("Was a welder.")
    save_and_find_no_trace(notes)


def test_the_text_outlasts_lost_access_and_can_be_discarded(notes):
    cookies = notes.context.cookies()
    notes.context.clear_cookies(name=next(c["name"] for c in cookies if "session" in c["name"]))
    press(notes, "Save")
    expect(notes.get_by_label("History")).to_have_value("Was a welder.")
    notes.context.add_cookies(cookies)
    other = second_tab(notes, notes.url)
    other.get_by_label("Goals").fill("Get home.")
    press(other, "Save")
    expect(other.get_by_text("Saved.")).to_be_visible()
    press(notes, "Back to the form")
    expect(notes.get_by_label("Goals")).to_have_value("Get home.")
    expect(notes.get_by_text(RESTORED)).to_be_visible()
    press(notes, "Discard it")
    expect(notes.get_by_label("History")).to_have_value("")


@in_both_browsers
def test_back_to_a_refused_form_shows_the_form_and_its_text(notes):
    notes.get_by_label("Quirks").fill("x" * 101)
    press(notes, "Save")
    expect(notes.get_by_text("Line 1 is over 100 characters long.")).to_be_visible()
    notes.on("dialog", lambda dialog: dialog.accept())
    press(notes, "Rules")
    notes.wait_for_url("**/rules/")
    notes.evaluate("history.back()")
    expect(notes.get_by_text(RESTORED)).to_be_visible()
    expect(notes.get_by_label("History")).to_have_value("Was a welder.")


def test_back_to_a_saved_builder_shows_an_empty_one(visitor):
    page = visitor()
    page.goto("/build/")
    page.get_by_label("Mentalist").check()
    page.get_by_label("Name", exact=True).fill("Ilsa")
    press(page, "Roll the rest")
    expect(page.get_by_text("Still to choose")).to_be_hidden()
    press(page, "Save character")
    expect(page.get_by_text("Saved Ilsa.")).to_be_visible()
    page.go_back()
    expect(page.locator("#preview h2")).to_have_text("Unnamed")
    expect(page.get_by_label("Mentalist")).not_to_be_checked()
    expect(page.get_by_label("Name", exact=True)).to_have_value("")


def test_a_page_kept_in_memory_is_hidden_and_fetched_again(notes):
    """WebKit keeps pages whatever their headers say. These are the events that it then fires."""
    notes.get_by_label("Private notes").fill("plugh")
    press(notes, "Save")
    expect(notes.get_by_text("plugh")).to_be_attached()
    notes.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))")
    expect(notes.locator("main")).to_be_hidden()
    notes.context.clear_cookies()
    notes.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(notes.get_by_text("There is nothing here for you")).to_be_visible()


def test_unsaved_house_rules_are_asked_about_and_kept(visitor):
    page, asked = visitor(), []
    page.goto(url := f"{steps.open_sample(page)}rules/edit/")
    page.get_by_label("Sides of the rest die").click()
    page.get_by_label("Sides of the rest die").fill("10")
    expect(page.get_by_text("5.5")).to_be_visible()
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    press(page, "Manage")
    page.wait_for_url("**/manage/")
    assert asked == ["beforeunload"]
    page.goto(url)
    expect(page.get_by_label("Sides of the rest die")).to_have_value("10")
    expect(page.get_by_text("5.5")).to_be_visible()


def test_a_fate_stays_with_its_character_when_another_is_tapped(visitor):
    page = visitor(phone=True)
    roster = steps.open_sample(page)
    press(page, "Log session 6")
    seat = page.get_by_role("group", name="Bruno")
    plays = seat.get_by_label("Bruno's character")
    fallen = plays.locator(":checked").get_attribute("data-name")
    unfold(seat, "Died or left?")
    seat.get_by_label("Leave out of the party").check()
    plays.select_option("new")
    expect(seat.get_by_label("Leave out of the party")).not_to_be_checked()
    plays.select_option(label=fallen)
    expect(seat.get_by_label("Leave out of the party")).to_be_checked()
    seat.get_by_label("How it went for them").select_option("Died")
    plays.select_option("new")
    seat.get_by_label("New character's name").fill("Wren")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()  # the line that was added for the fallen comes back too
    expect(seat.get_by_label(f"Earlier: {fallen}")).to_have_value("dead")
    press(page, "Failure")
    log = second_tab(page, f"{roster}sessions/").locator("article").first
    expect(log).to_contain_text(f"{fallen} (Bruno, level")
    expect(log).to_contain_text("died), Wren (Bruno, level 1)")


def test_in_secret_stays_ticked_on_every_tool(visitor):
    page = visitor()
    page.goto(f"{steps.open_sample(page)}tools/")
    pool, light = page.locator("#tool-pool"), page.locator("#tool-d6")
    for tool in (pool, light):
        steps.unfold(tool, "Options and odds")
    pool.get_by_label("Shots").fill("3")
    pool.get_by_label("In secret").check()
    light.get_by_label("Real dice").fill("4")
    press(light, "Roll Roll a D6")
    expect(light.locator(".tool-rolled")).to_contain_text("only you see this")
    expect(light.get_by_label("Real dice")).to_have_value("")
    expect(pool.get_by_label("Shots")).to_have_value("3")
    press(pool, "Roll Dice-pool attack")
    expect(pool.locator(".tool-rolled")).to_contain_text("only you see this")
