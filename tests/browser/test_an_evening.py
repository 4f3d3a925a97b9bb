"""A whole evening on Tonight, as the referee and a player's phone see it."""

import re

from playwright.sync_api import expect

from ..server import Server
from .steps import (
    add_monsters,
    begin_fight,
    in_both_browsers,
    open_sample,
    press,
    second_tab,
    unfold,
)

COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => (window.taps += 1), true)"
PAGE_SCROLLS = "document.documentElement.scrollHeight > innerHeight"


def open_tonight(page):
    roster = open_sample(page)
    press(page, "Tonight")
    return roster


def start(page):
    press(page, "Start playing")
    expect(page.locator("h1")).to_contain_text("Session 6")


def open_stage(page, name):
    press(page.locator("#stage-tabs"), name, exact=False)


def type_into(field, text):
    field.click()
    field.page.keyboard.type(text)


def seat_a_player(referee, roster, phone, name):
    tab = second_tab(referee, f"{roster}players/")
    press(tab, f"Manage {name}")
    phone.goto(tab.get_by_label("Personal link").input_value())
    tab.close()
    phone.locator("main button.primary").click()
    expect(phone.locator("#headline")).to_be_visible()


@in_both_browsers
def test_an_evening_takes_twenty_taps_at_most_and_no_page_load(visitor):
    page = visitor()
    open_tonight(page)
    feed = page.locator("#feed")
    page.evaluate(COUNT_TAPS)  # which a page load would forget

    start(page)
    expect(page.locator("#site-map")).to_be_visible()  # where the party was left
    open_stage(page, "Tables")
    press(page, "Roll Wandering monsters")
    expect(page.locator("#tables").get_by_role("button", name="Fight these")).to_be_visible()
    press(page, "d6")
    expect(feed).to_contain_text("1d6")
    press(page.locator("#tables"), "Fight these")
    press(page, "Begin the fight")
    press(page, "End the fight")
    expect(page.locator("#loot")).to_be_visible()
    open_stage(page, "Prep")
    expect(page.get_by_text("its star charts are theirs")).to_be_visible()
    type_into(page.get_by_label("Item to give"), "Star chart")
    press(page, "Give to party")
    expect(feed).to_contain_text("Star chart")
    type_into(page.get_by_label("Credits to pay"), "60")
    press(page, "Pay the party")
    expect(page.locator("#purse")).to_contain_text("300 in the purse")  # the sample has 240
    press(page, "End session")
    press(page, "Success")
    press(page, "Roll the checks")
    expect(feed.get_by_text("sanity check")).to_have_count(3)

    # Start, 2 for the table, the die, 3 for the fight, prep, 2 each to give and pay, and 3 to end.
    assert page.evaluate("window.taps") == 15


def test_five_players_fit_and_six_monsters_attack_in_one_tap(visitor):
    page = visitor()
    open_tonight(page)
    start(page)
    for name in ("Noor", "Pavel"):
        unfold(page, "Someone arrives")
        page.locator("#party-arrival-who").select_option("walk-in")
        page.locator("#party-arrival .for-walk-in input").fill(name)
        press(page, "Join the party")
        expect(page.locator("#party-cards")).to_contain_text(name)
    expect(page.locator("#party-cards > li")).to_have_count(5)
    open_stage(page, "Fight")
    press(page, "Prepare a fight")
    add_monsters(page, "Zutharian", 6)
    begin_fight(page, "The monsters")
    press(page, "All monsters attack")
    for number in range(1, 7):
        expect(page.locator("#feed")).to_contain_text(f"Zutharian {number} →")
    expect(page.locator("#party-cards > li").last).to_be_in_viewport(ratio=1)
    for stage in ("Ship", "Prep", "Tables", "Fight"):
        open_stage(page, stage)
        assert not page.evaluate(PAGE_SCROLLS), stage


def test_a_roll_fetches_one_line_and_a_secret_nothing_and_typing_goes_on(visitor):
    referee, phone = visitor(), visitor(phone=True)
    roster = open_tonight(referee)
    seat_a_player(referee, roster, phone, "Chiyo")
    press(phone, "Tonight")
    start(referee)
    expect(phone.locator("h1")).to_contain_text("Vesna Ray")
    board, fetched = second_tab(phone, roster), []
    for page in (phone, board):
        page.on("response", lambda reply: "/live/" in reply.url or fetched.append(reply))
    phone.bring_to_front()
    press(phone, "Feed")
    box = phone.get_by_label("Dice, a table or a note")
    type_into(box, "half a thou")

    referee.locator("#box .box-switch", has_text="In secret").click()
    press(referee, "d20")
    expect(referee.locator("#feed")).to_contain_text("only you see this")
    referee.wait_for_timeout(600)  # four times as long as the stream takes to notice
    assert fetched == []
    referee.locator("#box .box-switch", has_text="In secret").click()
    press(referee, "d4")
    expect(phone.locator("#feed")).to_contain_text("1d4")
    [answer] = [reply.text() for reply in fetched]
    assert re.findall(r'id="([\w-]+)" data-panel', answer) in ([], ["feed"])
    assert ("1d4" in answer, "1d20" in answer, "Started" in answer) == (True, False, False)

    # An arrival draws the whole screen again, which is the roughest that a live change gets.
    unfold(referee, "Someone arrives")
    referee.locator("#party-arrival-who").select_option("walk-in")
    referee.locator("#party-arrival .for-walk-in input").fill("Noor")
    press(referee, "Join the party")
    expect(phone.locator("#party")).to_contain_text("Noor")
    phone.keyboard.type("ght")
    expect(box).to_have_value("half a thought")


def test_a_latecomer_is_told_how_to_join_and_then_sees_the_fight_from_play(visitor):
    referee, phone = visitor(), visitor(phone=True)
    roster = open_tonight(referee)
    seat_a_player(referee, roster, phone, "Amara")
    press(phone, "Tonight")
    unfold(referee, "Change who is here")
    referee.get_by_label("Amara's character").select_option("Not here")
    start(referee)
    expect(phone.locator("#own-place")).to_contain_text("You aren't in this session yet")
    unfold(referee, "Someone arrives")
    arrivals = referee.locator("#party-arrival-who")
    arrivals.select_option(arrivals.get_by_text("Sister Halcyon").get_attribute("value"))
    press(referee, "Join the party")
    expect(phone.locator("h1")).to_contain_text("Sister Halcyon")

    open_stage(referee, "Fight")
    press(referee, "The chapel", exact=False)
    begin_fight(referee, "The monsters")
    expect(phone.locator("#turn")).to_contain_text("Monsters' turn")
    press(phone, "for Sonic pistol", exact=False)
    expect(phone.locator("#toasts")).to_contain_text("Nothing was rolled")
    press(referee, "All monsters attack")
    # Each of the three monsters has a line, and hits are shown in preference to misses.
    attacks = phone.locator("#feed-news:not(.hidden) .feed-line", has_text="→")
    expect(attacks.filter(visible=True).first).to_be_visible()
    expect(phone.locator("#toasts")).to_be_empty()

    press(phone, "Feed")
    expect(phone.get_by_label("Dice, a table or a note")).to_be_in_viewport(ratio=1)
    press(phone, "Tables")
    press(phone, "Your sheet")
    expect(phone.locator("h1")).to_contain_text("Sister Halcyon")


def test_a_restart_and_a_reload_in_mid_fight_lose_nothing(chromium, tmp_path):
    with Server(tmp_path, DJANGO_SETTINGS_MODULE="tests.server_settings") as server:
        page = chromium.new_context(base_url=server.url).new_page()
        open_tonight(page)
        start(page)
        press(page, "+10 min")
        open_stage(page, "Fight")
        press(page, "The chapel", exact=False)
        begin_fight(page, "The party")
        wound = page.locator("#fighters li", has_text="Flesh Eater").get_by_placeholder("± hp")
        wound.fill("-4")
        wound.press("Enter")
        expect(page.locator("#fighters")).to_contain_text(re.compile(r"5\s*/\s*9"))
        parts = [page.locator(part) for part in ("#fight", "#party", "#clock", "#feed-lines")]
        before = [part.inner_text() for part in parts]
        type_into(page.locator("#scratchpad textarea"), " Ask about the hymn.")
        server.restart()
        page.reload()
        assert [part.inner_text() for part in parts] == before
        expect(page.locator("#scratchpad textarea")).to_have_value(re.compile("Ask about the hymn"))
        page.context.close()


def test_a_monster_of_ones_own_and_one_of_the_books_each_lead_to_a_fight(visitor):
    page = visitor()
    roster = open_sample(page)
    for address, name in ((f"{roster}monsters/", "Bilge Choir"), ("/rules/monsters/", "Mooniac")):
        page.goto(address)
        page.get_by_label(f"How many: {name}").click()
        page.get_by_label(f"How many: {name}").fill("2")
        page.get_by_role("button", name=re.compile(f"Fight these ?: {name}")).click()
        expect(page.locator("#fighters")).to_contain_text(f"{name} 2")
