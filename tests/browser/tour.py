"""A walk through every kind of page."""

import time

from playwright.sync_api import expect

from . import tour_of_journal, tour_of_market, tour_of_quick_rolls, tour_of_sites, tour_of_the_app
from .steps import (
    LOG,
    add_monsters,
    begin_fight,
    invitation,
    open_sample,
    press,
    roll_exchange,
    sign_up,
    start_ship_combat,
    type_dice,
    unfold,
)


def every_page(page):
    """Visit each kind of page, in a telling state, and yield its name."""
    public = {"home": "/", "rules": "/rules/", "bestiary": "/rules/monsters/", "builder": "/build/"}
    public |= {"tools": "/tools/", "import": "/import/", "how-to-play": "/rules/how-to-play/"}
    public |= {"search-outside": "/search/?q=laser"}
    public |= {"sign-in": "/accounts/login/", "no-characters": "/characters/", "missing": "/nope/"}
    for name, path in public.items():
        page.goto(path)
        yield name
    page.goto("/build/")
    unfold(page, "ready-made")
    yield "ready-made"
    page.get_by_label("Mentalist").check()
    expect(page.get_by_text("Switch to Human")).to_be_visible()
    press(page, "Roll the rest")
    expect(page.get_by_text("Still to choose")).to_be_hidden()
    yield "builder-filled"
    if page.locator("#fold-shield").is_visible():
        page.locator("#fold-shield summary").click()
        yield "builder-reopened"
    press(page, "Save character")
    yield "own-sheet"
    page.goto("/accounts/signup/")
    press(page, "Sign up")
    yield "sign-up"
    sign_up(page)
    yield "characters"
    page.goto("/accounts/password/")
    yield "password"
    page.goto("/campaigns/new/")
    yield "new-campaign"
    page.get_by_label("Campaign name").fill("The Ninth Colossus")
    press(page, "Create campaign")
    yield "empty-roster"
    yield from _data_pages(page)
    yield from _campaign_pages(page, open_sample(page))


def _campaign_pages(page, roster):
    yield "roster"
    press(page, "Deacon Ferro")
    yield "sheet"
    links = yield from _sheet_pages(page)
    for name in ("tonight", "manage", "stash", "print", "settings", "players", "export"):
        page.goto(f"{roster}{name}/")
        yield name
    for address in (
        "search/",
        "search/?q=ra",
        "tonight/?column=party",
        "tonight/?column=feed",
        "?show=dormant",
        "?until=3",
    ):
        page.goto(roster + address)
        yield address
    yield from _between_games_pages(page, roster)
    yield from _table_pages(page, roster)
    for subject in (
        tour_of_journal,
        tour_of_market,
        tour_of_quick_rolls,
        tour_of_sites,
        tour_of_the_app,
    ):
        yield from subject.pages(page, roster)
    yield from _own_rules_pages(page, roster)
    page.goto(f"{roster}players/")
    press(page, "Manage Amara")
    yield "seat"
    links["personal-link"] = page.get_by_label("Personal link").input_value()
    page.goto(roster)
    links["join"] = invitation(page)
    press(page, "Make read-only link")
    links["shared-roster"] = page.get_by_label("Read-only link").input_value()
    yield "invite"
    page.goto("/campaigns/")
    yield "campaigns"
    page.goto(f"{roster}sessions/new/")
    press(page, "To be continued")
    press(page, "Log session 7")
    yield "session-form"
    page.get_by_label("Add a player, or a walk-in").fill("Brunno")
    press(page, "Add")
    yield "session-form-which-player"
    press(page, "Add Brunno as a new player")
    yield "session-form-walk-in"
    press(page, "Take Brunno off the list")
    page.get_by_label("A separate game").check()
    unfold(page.get_by_role("group", name="Bruno"), "Died or left?")
    press(page, "Died: bring in another")
    page.get_by_label("New character's name").filter(visible=True).fill("Spare")
    yield "session-form-death"
    press(page, "Bring in")
    yield "roster-live"
    press(page, "Tonight")
    yield "tonight-live"
    press(page, "End session")
    yield "tonight-ending"
    press(page, "Success")
    expect(type_dice(page, "Vesna Ray", 20, 3)).to_contain_text("Saw too much")
    expect(type_dice(page, "Spare", 19)).to_contain_text("which breaks")
    yield "checks"
    page.context.clear_cookies()
    for name, link in links.items():
        page.goto(link)
        yield name
    page.goto(links["personal-link"])
    page.locator("main button.primary").click()
    expect(page.locator("dialog.reveal")).to_be_visible()
    yield "players-die"
    with page.expect_response(lambda response: response.url.endswith("/seen/")):
        page.keyboard.press("Escape")
    for tab in ("play", "party", "feed"):
        page.goto(f"{roster}tonight/?tab={tab}")
        yield f"players-{tab}"


def _own_rules_pages(page, roster):
    page.goto(f"{roster}own-rules/packs/")
    yield "packs"
    press(page, "Old Hands", exact=False)
    yield "pack-preview"
    press(page, "Import the pack")
    page.goto(f"{roster}own-rules/levels/")
    yield "levels"
    page.goto(f"{roster}own-rules/")
    yield "own-rules"
    press(page, "Change Crusader")
    page.get_by_label("Hit points").fill("9, 12, 18, 23, 27, 31")
    press(page, "Save")
    expect(page.locator("#to-agree")).to_be_visible()
    unfold(page, "Picture")
    yield "class-editor"
    press(page, "Save, and move them")
    press(page, "Read them")
    yield "rulebook"


def _sheet_pages(page):
    sheet = page.url
    press(page, "Level up")
    yield "level-up"
    page.get_by_label("Cure Wounds").check()
    press(page, "Take level 2")
    page.goto(f"{sheet}edit/?rename")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    yield "rename"
    page.goto(f"{sheet}notes/")
    page.get_by_label("History").fill("# Before\nWas a **welder**.\n\n- Lost a ship\n- Found faith")
    yield "notes"
    press(page, "Save")
    yield "sheet-story"
    page.goto(f"{sheet}?tab=numbers")
    unfold(page, "Deacon Ferro")
    yield "sheet-numbers-and-stable"
    page.goto(sheet)
    for summary in (
        "Several at once",
        "Target, range",
        "Sonic sword",
        "Add an effect",
        "Dice tray",
    ):
        unfold(page, summary)
    press(page, "Stink gas", exact=False)
    expect(page.locator("#effects-at-hand")).to_contain_text("Stink gas")
    page.get_by_label("Target", exact=True).select_option("Mooniac")
    expect(page.locator("#action-banish")).to_contain_text("can't be banished")
    press(page, "for Sonic sword", exact=False)
    expect(page.locator(".result")).to_be_visible()
    yield "sheet-open"
    page.goto(f"{sheet}?tab=gear")
    for summary in ("Gain or spend", "Add an item"):
        unfold(page, summary)
    yield "sheet-gear"
    press(page, "Flak plate")
    unfold(page, "Change its name")
    yield "item"
    page.goto(f"{sheet}story/?changes")
    yield "changes"
    for name in ("items/new", "emblem", "portrait", "story", "adjust", "grants", "share"):
        page.goto(f"{sheet}{name}/")
        yield name.replace("/", "-")
    press(page, "Make read-only link")
    return {"shared-sheet": page.get_by_label("Read-only link").input_value()}


def _between_games_pages(page, roster):
    page.goto(f"{roster}journal/new/")
    page.get_by_label("Title").fill("The Sentinel speaks")
    page.get_by_label("Text").fill("It asked for **Echo** by name.")
    yield "journal-form"
    press(page, "Save")
    yield "journal"
    page.goto(f"{roster}schedule/new/")
    page.get_by_label("Date and time").fill(f"{time.gmtime().tm_year + 1}-03-05T19:30")
    page.get_by_label("Every week").check()
    page.get_by_label("Seats at the table").fill("1")
    press(page, "Save")
    press(page, "Add a scene")
    page.get_by_label("The scene").fill("Ambush at the lock")
    press(page, "Save")
    press(page.locator(".answers li", has_text="Bruno"), "Yes")
    expect(page.get_by_text("1 of 1 seat taken")).to_be_visible()
    press(page.locator(".answers li", has_text="Chiyo"), "Yes")
    expect(page.get_by_text("1 of 1 seat taken, 1 waiting")).to_be_visible()
    yield "plan"
    plan = page.url
    press(page, "Stop repeating after this date")
    page.goto(roster)
    yield "roster-planned"
    press(page, "Sessions")
    yield "sessions"
    page.goto(plan)
    press(page, "Cancel", exact=False)
    for name in (
        "schedule",
        "table",
        "forecast",
        "hall",
        "discord",
        "rules",
        "rules/edit",
        "activity",
    ):
        page.goto(f"{roster}{name}/")
        yield f"campaign-{name.replace('/', '-')}"
    page.goto(f"{roster}sessions/")
    press(page, "Session 4", exact=False)
    press(page, "Correct or move it")
    page.get_by_label("Failure").check()
    yield "correction"
    press(page, "Preview and save")
    yield "preview"


def _table_pages(page, roster):
    page.goto(f"{roster}monsters/")
    page.get_by_label("stat line").fill(
        "Ghoul: HD 2; AC 6; Atk 2 claws (1d3), 1 bite (1d4); Move 9"
    )
    press(page, "Convert")
    yield "monster-form"
    press(page, "Save")
    yield "monsters"
    page.goto(f"{roster}tables/new/")
    page.get_by_label("Name").fill("Salvage")
    page.get_by_label("Results").fill("1-4 Scrap\n5 A fuel cell\n6 Something that ticks")
    press(page, "Save")
    press(page, "Roll Salvage")
    expect(page.locator(".tool-rolled .feed-line")).to_be_visible()
    yield "campaign-tools"
    page.goto(f"{roster}fights/")
    yield "fights"
    press(page, "Prepare a fight")
    add_monsters(page, "Space Dragon", 1)
    add_monsters(page, "Flesh Eater", 2)
    yield "fight-prepared"
    press(page, "How deadly is this?")
    expect(page.locator("#fight")).to_contain_text("wins")
    yield "deadliness"
    begin_fight(page, "The monsters")
    yield "fight"
    press(page, "Change Flesh Eater 1")
    expect(page.get_by_role("button", name="Take out of the fight")).to_be_visible()
    yield "combatant"
    press(page, "End the fight")
    expect(page.locator("#loot")).to_be_visible()
    yield "loot"
    start_ship_combat(page, roster, "Korrin Tusk")
    press(page.locator("#ship-side-0"), "Engage")
    expect(page.locator("#ship-side-0")).to_contain_text("Has chosen")
    press(page.locator("#ship-side-1"), "Engage")
    roll_exchange(page, "20 1", "20 3")
    expect(page.locator("#ship-side-0")).to_contain_text("Dangerous leak")
    yield "ship-combat"
    press(page, "Escape")
    expect(page.get_by_text("Latest ship combats")).to_be_visible()
    yield "ship"


def _data_pages(page):
    page.goto("/import/")
    page.get_by_label("A file").set_input_files(LOG)
    press(page, "Show the preview")
    yield "import-preview"
    press(page, "Import all of it")
    expect(page.get_by_text("It is all in.")).to_be_visible(timeout=30_000)
    yield "import-done"
    page.goto("/data/")
    yield "data"
    press(page, "Your tokens")
    page.get_by_label("What it is for").fill("A bot")
    press(page, "Make a token")
    yield "tokens"
    page.goto("/accounts/delete/")
    yield "delete-account"
