"""The session form at an open table: 25 players, five of whom came last time."""

import datetime
import re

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
    return import_log(page, lines)


def import_log(page, lines):
    roster = steps.start_campaign(page)
    page.goto(f"{roster}import/")
    log = {"name": "log.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
    page.locator("[type=file]").set_input_files(log)
    page.locator("form:has([type=file]) [type=submit]").click()
    press(page, "Import all of it")
    steps.wait_for_import(page)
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
    adventure = page.get_by_label("Adventure", exact=True)
    adventure.select_option(label="Carry on with Hull")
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
    adventure.select_option(label="A new adventure")
    expect_list(page, [*LAST_TIME, "Gus", "Rhea"])
    expect(page.get_by_text("The list is back as it was.")).to_be_visible()
    adventure.select_option(label="Carry on with Hull")
    press(page, "Take Pavel off the list")
    press(page, "Failure")
    log = second_tab(page, f"{roster}sessions/").locator("article").first
    names = log.locator("p strong:not(.outcome)")
    expect(names).to_have_count(4)
    assert sorted(names.all_inner_texts()) == ["Old Gus", "Old Noor", "Old Rhea", "Sil"]


def test_the_list_leads_however_much_there_is_to_ask(visitor):
    page, today = visitor(phone=True, **SCREEN), datetime.datetime.now(datetime.UTC).date()
    lines = ["Session,Date,Adventure,Outcome,Player,Character,Level"]
    lines += [f"1,2024-03-11,Job,failure,{name},Old {name},1" for name in PLAYERS[5:]]
    for number, story in enumerate(("Ice,success", "Ash,success", "Hull,continues"), 2):
        lines += [f"{number},2024-03-1{number},{story},{n},{n} Coldwater,1" for n in LAST_TIME]
    roster = import_log(page, lines)
    for hour in (11, 12):
        page.goto(f"{roster}schedule/")
        press(page, "Plan a session")
        page.locator("[name=starts]").fill(f"{today}T{hour}:00")
        page.locator("main form [type=submit]").first.click()
        page.get_by_role("link", name="Log it").wait_for()
    press(page, "Log it")
    expect(page.locator(".level-up:visible")).to_have_count(5)
    assert page.evaluate("document.documentElement.scrollHeight") < 1400
    press(page, "To be continued")

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{roster}sessions/new/")
    expect(page.locator("#which-plan")).to_be_in_viewport()
    expect(page.get_by_label("A separate game")).to_be_in_viewport()
    expect(page.get_by_label("Adventure", exact=True)).to_be_in_viewport()
    second_row, bar = page.locator(".seat:visible").nth(1), page.locator(".outcomes")
    assert second_row.bounding_box()["y"] + 60 < bar.bounding_box()["y"]
    select = page.get_by_label("Yusuf's character")
    width = select.bounding_box()["width"]
    page.set_viewport_size({"width": 1280, "height": 740})
    assert select.bounding_box()["width"] == width  # so a phone cuts nothing off the name


def test_enter_adds_the_one_player_who_fits_in_place(visitor):
    page, names = visitor(phone=True), ("Ann", "Anna", "Søren", "Wren", "Zoë")
    lines = ["Session,Outcome,Player,Character", *(f"1,failure,{n},Old {n}" for n in names)]
    import_log(page, [*lines, "2,failure,Gus,Old Gus"])
    press(page, "Log session 3")
    box, sent = page.get_by_label("Add a player, or a walk-in"), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    for typed, name in (("Ann", "Ann"), ("zoe", "Zoë"), ("SØR", "Søren"), ("Wre", "Wren")):
        box.fill(typed)
        box.press("Enter")
        expect(page.get_by_text(f"{name} is on the list.")).to_be_visible()
    assert sent == []
    press(page, "No, I mean a new player called Wre")
    expect_list(page, ["Ann", "Gus", "Søren", "Zoë"])
    expect(page.get_by_label("New player")).to_have_value("Wre")


def test_a_death_that_was_not_saved_comes_back_whole_after_back(visitor):
    page = visitor(phone=True)
    import_log(page, ["Session,Outcome,Player,Character", "1,failure,Dev,Echo"])
    press(page, "Log session 2")
    steps.unfold(page.get_by_role("group", name="Dev"), "Died or left?")
    press(page, "Died: bring in another")
    expect(page.get_by_label("New character's name").filter(visible=True)).to_be_focused()
    page.on("dialog", lambda dialog: dialog.accept())
    page.go_back()
    expect(page.get_by_label("Earlier: Echo")).to_have_value("dead")
    expect(page.get_by_label("Dev's character")).to_have_value("new")
    press(page, "Discard it")
    expect(page.get_by_label("Dev's character").locator(":checked")).to_have_text("Echo")


def test_the_list_changes_on_tonight_and_a_live_change_leaves_it_alone(visitor):
    page = visitor()
    roster = open_table(page)
    page.goto(f"{roster}tonight/")
    page.evaluate("window.isTheSamePage = true")
    steps.unfold(page, "Change who is here")
    press(page, "Take Tam off the list")
    steps.add_player(second_tab(page, f"{roster}players/"), "Quentin", "Newcomer")
    page.bring_to_front()
    expect(page.locator("#undo")).to_have_attribute("data-seen", revision_of(page))
    page.locator("#session-form").get_by_label("Add a player, or a walk-in").fill("Xavier")
    page.keyboard.press("Enter")
    expect(page.locator(".walk-in")).to_be_visible()
    press(page, "Add Gus")
    expect_list(page, ["Gus", "Ines", "Wren", "Yusuf", "Zoë"])
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    press(page, "Start playing")
    expect(page.get_by_role("heading", level=1)).to_have_text("Session 5")
    expect(page.locator("#party")).to_contain_text("Xavier")
    assert page.evaluate("window.isTheSamePage")


def revision_of(page):
    """Return the counter that the Undo panel has on a page that is up to date."""
    return re.search(r'id="undo"[^>]*data-seen="(\d+)"', page.request.get(page.url).text())[1]


def test_the_list_changes_with_javascript_off(visitor):
    page = visitor(phone=True, java_script_enabled=False, **SCREEN)
    roster = open_table(page)
    page.goto(f"{roster}sessions/play/")
    steps.unfold(page, "Change who is here")
    press(page, "Take Tam off the list")
    press(page, "Add Gus")
    page.get_by_label("Add a player, or a walk-in").fill("Rea")
    page.keyboard.press("Enter")
    press(page.locator("#could-be"), "Rhea", exact=False)
    press(page, "Start playing")
    page.wait_for_url("**/tonight/")
    page.goto(f"{roster}sessions/new/")
    expect_list(page, ["Gus", "Ines", "Rhea", "Wren", "Yusuf", "Zoë"])
