from functools import partial

from playwright.sync_api import expect

from . import steps
from .steps import card, in_both_browsers, press

COUNT_EFFORT = """
for (const kind of ["click", "change"]) addEventListener(kind, ({ isTrusted, target }) => {
  if (isTrusted && (kind === "click" || target.value)) console.debug("effort " + kind);
}, true);
"""


def count_effort(*pages):
    """Return a list that collects the real clicks and filled fields from now on."""
    effort = []
    for page in pages:
        page.add_init_script(COUNT_EFFORT)
        page.on("console", lambda m: m.text.startswith("effort") and effort.append(m.text[7:]))
    return effort


@in_both_browsers
def test_from_sign_up_through_a_broken_check_to_the_return(visitor, browser_name):
    # Firefox reports it as an error when a link cuts off a service worker's request for an icon.
    visitor = partial(visitor, keeps_pages=browser_name == "chromium")
    referee, mara, theo = visitor(), visitor(phone=True), visitor(phone=True)
    roster = steps.start_campaign(referee)
    link = steps.invitation(referee)
    referee.goto(roster)
    for page, name, character in ((mara, "Mara", "Ka'Reth"), (theo, "Theo", "Anselm")):
        page.goto("/accounts/signup/")
        steps.sign_up(page, name)
        steps.join(page, link, name)
        press(page, "Build one")
        press(page, "Roll the rest")
        expect(page.get_by_text("Still to choose")).to_be_hidden()
        page.get_by_label("Name", exact=True).fill(character)
        press(page, "Save character")
        expect(card(referee, character)).to_contain_text("Ready · streak 0 · 15% risk")

    press(referee, "Log session 1")
    press(referee, "Success")
    expect(theo.locator("#headline")).to_contain_text("Anselm and Ka'Reth owe a sanity check")
    press(mara, "Roll your check")
    expect(steps.type_dice(mara, "Ka'Reth", 18, 2)).to_contain_text("sits out 2 sessions")
    expect(theo.locator("#headline")).to_contain_text("Mara has nobody to play")
    expect(card(theo, "Ka'Reth")).to_contain_text("Sits out 2 more · back for 4")
    steps.type_dice(referee, "Anselm", 5)
    press(theo.get_by_role("dialog"), "Later")
    expect(card(theo, "Anselm")).to_contain_text("Ready · streak 1 · 20% risk")

    press(mara, "Roll a new character")
    press(mara, "Back to the roster")
    expect(mara.locator(".character.ready")).to_have_count(2)
    press(referee, "Back to the roster")
    maras_character = referee.get_by_label("Mara's character", exact=True)
    for number, standing in ((2, "Sits out 1 more · back for 4"), (3, "Ready · streak 0")):
        press(referee, f"Log session {number}")
        referee.get_by_label("A separate game").check()
        expect(maras_character.locator(":checked")).not_to_contain_text("Ka'Reth")
        press(referee, "Failure")
        for page in (referee, mara, theo):
            expect(card(page, "Ka'Reth")).to_contain_text(standing)

    press(referee, "Play session 4")
    referee.get_by_label("A separate game").check()
    steps.unfold(referee, "Change who is here")
    maras_character.select_option(label="Ka'Reth")
    press(referee, "Start playing")
    expect(card(mara, "Ka'Reth")).to_contain_text("Playing now")


@in_both_browsers
def test_a_saved_random_character_takes_one_click(visitor):
    page = visitor()
    page.goto("/")
    press(page, "Roll one at random")
    expect(page.locator("#hp")).to_be_visible()
    name = page.locator("h1").inner_text()
    page.goto("/characters/")
    expect(card(page, name)).to_be_visible()


def test_two_new_users_share_a_roster_within_10_clicks_and_5_fields(visitor):
    referee, player = visitor(), visitor(phone=True)
    effort = count_effort(referee, player)
    steps.start_campaign(referee)
    link = steps.invitation(referee)
    press(referee, "Copy link")
    steps.join(player, link, "Mara")
    press(player, "Roll one")
    press(referee, "Roster")
    expect(referee.locator(".character.ready")).to_have_count(1)
    opening_the_link = 1
    assert 0 < effort.count("click") + opening_the_link <= 10
    assert 0 < effort.count("change") <= 5


def test_a_five_player_night_takes_3_taps(visitor):
    page = visitor(phone=True)
    roster = steps.start_campaign(page)
    for name in ("Ana", "Ben", "Cy", "Dee", "Eli"):
        steps.add_player(page, name, f"{name}'s hero")
    effort = count_effort(page)
    page.goto(roster)
    press(page, "Log session 1")
    expect(page.get_by_role("button", name="Success")).to_be_in_viewport()
    press(page, "Success")
    press(page, "Roll all 5 checks")
    expect(page.locator(".check.holds, .check.broke")).to_have_count(5)
    assert effort.count("click") == 3


def test_the_main_job_with_javascript_off(visitor):
    referee, player = (visitor(java_script_enabled=False) for _ in range(2))
    roster = steps.start_campaign(referee)
    steps.join(player, steps.invitation(referee), "Mara")
    press(player, "Build one")
    player.get_by_label("Mind Mage").check()
    press(player, "Update the choices and sheet")
    player.get_by_label("Telekinesis").check()
    player.get_by_label("Name", exact=True).fill("Ilsa")
    press(player, "Roll the rest")
    press(player, "Save character")
    referee.goto(roster)
    press(referee, "Log session 1")
    press(referee, "Success")
    player.reload()
    press(player, "Roll your check")
    steps.type_dice(player, "Ilsa", 20, 1)
    press(player, "Roll a new character")
    press(player, "Back to the roster")
    expect(card(player, "Ilsa")).to_contain_text("back for 3")
    referee.goto(roster)
    press(referee, "Log session 2")
    referee.get_by_label("A separate game").check()
    press(referee, "Success")
    press(referee, "Roll the last check")
    press(referee, "Roster")
    expect(card(referee, "Ilsa")).to_contain_text("Ready")
