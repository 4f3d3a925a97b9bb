"""The session form at an open table: 25 players, five of whom came last time."""

from playwright.sync_api import expect

from . import steps
from .steps import press, second_tab

PLAYERS = (
    *("Ines", "Tam", "Wren", "Yusuf", "Zoë", "Noor", "Pavel", "Gus", "Hana", "Lio", "Mirek"),
    *("Ada", "Bram", "Cleo", "Dov", "Edda", "Finn", "Greta", "Hugo", "Isak", "Jun", "Kemal"),
    *("Lena", "Otto", "Rhea"),
)
LAST_TIME = list(PLAYERS[:5])
SCREEN = {"viewport": {"width": 390, "height": 800}}


def open_table(page, *, unfinished=""):
    """Return the roster's address. With `unfinished`, Noor and Pavel are on that adventure."""
    nights = [PLAYERS[11:], PLAYERS[7:11], PLAYERS[5:7], LAST_TIME]
    lines = ["Session,Date,Adventure,Outcome,Player,Character"]
    for number, names in enumerate(nights, 1):
        story = f"{unfinished},continues" if unfinished and number == 3 else f"Job {number},failure"
        lines += [f"{number},2024-03-1{number},{story},{name},Old {name}" for name in names]
    roster = steps.start_campaign(page)
    page.goto(f"{roster}import/")
    log = {"name": "log.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
    page.locator("[type=file]").set_input_files(log)
    page.locator("form:has([type=file]) [type=submit]").click()
    press(page, "Import all of it")
    page.wait_for_load_state()
    page.goto(roster)
    return roster


def expect_list(page, names):
    expect(page.locator(".seat:visible summary strong")).to_have_text(sorted(names))


def test_an_ordinary_night_fits_a_phone_and_takes_3_taps(visitor):
    page = visitor(phone=True, **SCREEN)
    open_table(page)
    press(page, "Log session 5")
    expect_list(page, LAST_TIME)
    expect(page.get_by_role("heading", name="Who came: 5 of 25")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollHeight") < 1400
    expect(page.get_by_role("button", name="Success")).to_be_in_viewport()
    press(page, "Success")
    press(page, "Roll all 5 checks")
    expect(page.locator(".check.holds, .check.broke")).to_have_count(5)


def test_the_list_changes_in_place_and_comes_back_after_a_reload(visitor):
    page = visitor(phone=True, **SCREEN)
    roster = open_table(page, unfinished="Hull")
    press(page, "Log session 5")
    box = page.get_by_label("Add a player, or a walk-in")
    box.fill("Kit")
    box.press("Enter")
    page.get_by_label("Their character").fill("Sil")
    page.get_by_label("Carry on with Hull").check()
    expect_list(page, ["Noor", "Pavel"])
    press(page, "Add Gus")
    box.fill("rhe")
    press(page.locator("#could-be"), "Rhea", exact=False)
    press(page, "Take Pavel off the list")
    expect(page.get_by_role("button", name="Add Pavel")).to_be_focused()

    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect_list(page, ["Gus", "Noor", "Rhea"])
    expect(page.get_by_role("heading", name="Who came: 4 of 26")).to_be_visible()
    press(page, "Failure")
    log = second_tab(page, f"{roster}sessions/").locator("article").first
    names = log.locator("p strong:not(.outcome)")
    expect(names).to_have_count(4)
    assert sorted(names.all_inner_texts()) == ["Old Gus", "Old Noor", "Old Rhea", "Sil"]


def test_the_list_changes_with_javascript_off(visitor):
    page = visitor(phone=True, java_script_enabled=False, **SCREEN)
    roster = open_table(page)
    page.goto(f"{roster}sessions/play/")
    press(page, "Take Tam off the list")
    press(page, "Add Gus")
    page.get_by_label("Add a player, or a walk-in").fill("Rea")
    page.keyboard.press("Enter")
    press(page.locator("#could-be"), "Rhea", exact=False)
    press(page, "Start playing")
    page.wait_for_url("**/tonight/")
    page.goto(f"{roster}sessions/new/")
    expect_list(page, ["Gus", "Ines", "Rhea", "Wren", "Yusuf", "Zoë"])
