import io

from PIL import Image
from playwright.sync_api import expect

from . import steps
from .steps import press

# What crossed the network for this page, headers included.
BYTES_LOADED = """() => ["navigation", "resource"]
  .flatMap((kind) => performance.getEntriesByType(kind))
  .reduce((sum, entry) => sum + entry.transferSize, 0)"""


def test_the_samples_whole_board_is_on_a_laptops_first_screen(visitor):
    page = visitor()
    steps.open_sample(page)
    expect(page.locator("#roster")).to_be_in_viewport(ratio=1)
    expect(page.locator("#last-time")).to_be_in_viewport(ratio=1)
    expect(page.locator(".strip .mark-broke").filter(visible=True)).to_have_count(3)


def test_an_emblems_icon_is_drawn_light_on_its_dark_disc(visitor):
    page = visitor(color_scheme="dark")
    steps.open_sample(page)
    page.reload()  # which waits for the sheet of icons
    picture = Image.open(io.BytesIO(page.locator(".character .emblem").first.screenshot()))
    shades = picture.convert("L").histogram()
    assert sum(shades[140:]) > sum(shades) / 25


def test_a_phones_strip_opens_on_the_latest_sessions_and_pages_back(visitor):
    page = visitor(phone=True)
    steps.open_sample(page)
    numbers = page.locator(".scale .strip > *").filter(visible=True)
    expect(numbers).to_have_text(["2", "3", "4", "5", "6", "7", "8"])
    expect(steps.card(page, "Korrin Tusk").locator(".mark-broke")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("navigation", name="Campaign")).to_be_in_viewport(ratio=1)
    press(page, "Earlier")
    expect(numbers).to_have_text(["1"])
    press(page, "Later")
    expect(numbers).to_have_count(7)


def test_the_shared_board_follows_the_campaign(visitor):
    referee, reader = visitor(), visitor()
    steps.open_sample(referee)
    press(referee, "Invite")
    press(referee, "Make read-only link")
    reader.goto(referee.get_by_label("Read-only link").input_value())
    korrin = steps.card(reader, "Korrin Tusk")
    expect(korrin.locator(".mark-coming")).to_have_count(2)
    press(referee, "Roster")
    press(referee, "Log session 6")
    press(referee, "Failure")
    expect(korrin.locator(".mark-coming")).to_have_count(1)
    expect(korrin.locator(".mark-resting")).to_have_count(2)


def test_a_cold_load_is_under_120_kb(visitor):
    page = visitor()
    roster = steps.open_sample(page)
    press(page, "Korrin Tusk")
    weights = {}
    for address in ("/", "/build/", roster, page.url, f"{roster}sessions/new/"):
        cold = visitor(storage_state=page.context.storage_state())
        cold.goto(address)
        cold.evaluate("document.fonts.ready")
        weights[address] = cold.evaluate(BYTES_LOADED)
    assert 50_000 < min(weights.values()) <= max(weights.values()) < 120_000, weights


def test_removing_a_player_from_their_own_page_is_not_cut_off_by_its_refresh(visitor):
    page = visitor()
    roster = steps.open_sample(page)
    press(page, "Add character for Chiyo")

    def slowly(route):
        page.wait_for_timeout(1500)  # long enough for the change to be announced
        route.continue_()

    page.route(f"{roster}players/", slowly)
    steps.unfold(page, "Remove Chiyo")
    press(page, "Remove the seat")
    expect(page.get_by_text("Removed Chiyo.")).to_be_visible()
