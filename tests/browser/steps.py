"""What people do in a browser, by the words that they see."""

import secrets
from pathlib import Path

import pytest
from playwright.sync_api import expect

LOG = Path(__file__).parents[1] / "cases" / "log.csv"
ARE_KEPT = """async (addresses) => Boolean(navigator.serviceWorker.controller) &&
  typeof offlineCopies !== "undefined" &&
  (await Promise.all(addresses.map(offlineCopies.pageAt))).every(Boolean)"""
in_both_browsers = pytest.mark.parametrize("browser_name", ["chromium", "firefox"])


def press(page, name, *, exact=True):
    buttons = page.get_by_role("button", name=name, exact=exact)
    buttons.or_(page.get_by_role("link", name=name, exact=exact)).filter(visible=True).first.click()
    buttons.page.wait_for_load_state("domcontentloaded")  # a new page's scripts are deferred


def unfold(scope, summary):
    scope.locator("summary", has_text=summary).first.click()


def second_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def sign_up(page, name="user"):
    page.get_by_label("Username").fill(f"{name}{secrets.token_hex(3)}")
    page.get_by_label("Password").fill("open the pod bay")
    press(page, "Sign up")
    page.wait_for_url(lambda url: "/accounts/signup/" not in url)


def start_campaign(page):
    """Sign up and start a campaign, and return the roster's address."""
    page.goto("/")
    press(page, "Start a campaign")
    sign_up(page, "referee")
    page.get_by_label("Campaign name").fill("The Ninth Colossus")
    press(page, "Create campaign")
    expect(page.get_by_text("Nobody is on the roster yet.")).to_be_visible()
    return page.url


def open_sample(page):
    page.goto("/")
    press(page, "Try the sample campaign")
    # This one request stores a whole campaign, which takes many seconds on a busy machine.
    expect(page.locator("#headline")).to_be_visible(timeout=60_000)
    return page.url


def open_sample_sheet(page):
    open_sample(page)
    press(page, "Korrin Tusk")


def add_player(page, name, character):
    page.get_by_label("Player's name").fill(name)
    page.get_by_label("Their character").fill(character)
    press(page, "Add player")
    expect(page.get_by_text(f"Added {name}.")).to_be_visible()


def invitation(page):
    press(page, "Invite")
    return page.get_by_label("Invitation link").input_value()


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    press(page, "Join")


def card(page, name):
    """Return a character's row on the board, or its card in a list."""
    return page.locator(".character, .card", has=page.locator(".name", has_text=name))


def type_dice(page, character, face, rest=""):
    row = page.locator(".check", has=page.get_by_text(character, exact=True))
    unfold(row, "Type real dice")
    row.get_by_label("d20").fill(str(face))
    row.get_by_label("Rest d4").fill(str(rest))
    press(row, "Record")
    return row


def add_monsters(page, name, count, hit_points=""):
    form, opener = page.locator("#add-monsters"), page.locator("#open-monsters")
    expect(form.or_(opener)).to_be_visible()  # a fight with no monsters opens the form itself
    if opener.is_visible():
        opener.click()
    form.get_by_role("radio", name=name, exact=True).check()
    form.get_by_label("How many").fill(str(count))
    form.get_by_label("Hit points").fill(hit_points)
    press(form, "Add monsters")
    expect(page.locator("#fighters")).to_contain_text(name)


def begin_fight(page, first):
    form = page.locator("#begin-fight")
    unfold(form, "Call surprise")
    form.get_by_label("Who has surprise").select_option("Neither")
    form.get_by_label("Who goes first").select_option(first)
    press(form, "Begin the fight")
    expect(page.locator("#fight-headline")).to_contain_text("Round 1")


def start_ship_combat(page, roster, pilot):
    page.goto(f"{roster}ship/")
    unfold(page.locator("#ship"), "Name, pilot")
    page.get_by_label("The ship's name").fill("Kestrel")
    page.get_by_label("Pilot", exact=True).select_option(pilot)
    press(page, "Save the ship")
    press(page, "Start the ship combat")
    expect(page.locator("#ship-headline")).to_contain_text("Round 1")


def roll_exchange(page, ours, theirs):
    unfold(page.locator("#ship-exchange"), "Type real dice")
    page.get_by_label("The party's real dice").fill(ours)
    page.get_by_label("The other ship's real dice").fill(theirs)
    press(page, "Roll the exchange")


def wait_for_import(page):
    """Wait for an import to finish by asking for its page, which works without scripts too."""
    page.wait_for_url("**/jobs/*/")
    for _ in range(300):
        if "It is all in." in page.request.get(page.url).text():
            return
        page.wait_for_timeout(200)
    raise TimeoutError("the import didn't finish")


def until(page, script, argument=None, *, gives=True):
    """Playwright's own way of waiting evaluates text, which the site's policy forbids."""
    for _ in range(600):
        if page.evaluate(script, argument) == gives:
            return
        page.wait_for_timeout(100)
    raise TimeoutError(script)


def until_kept(page, *addresses):
    """Wait for these copies, and for the last of those that every phone keeps."""
    until(page, ARE_KEPT, [*addresses, "/rules/how-to-play/"])
