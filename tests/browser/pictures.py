"""`make pictures`: retakes every screenshot in docs/pictures/ from the sample campaign."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from ..server import Server
from . import steps
from .steps import press

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"
LAPTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "light"}


def keep(page, name):
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(dither=Image.Dither.NONE).save(FOLDER / f"{name}.png", optimize=True)


def personal_link(referee, roster, player):
    referee.goto(f"{roster}players/")
    press(referee, f"Manage {player}")
    return referee.get_by_label("Personal link", exact=True).input_value()


def before_the_game(referee, player, roster):
    referee.goto(roster)
    keep(referee, "roster")
    press(referee, "Log session 6")
    referee.set_viewport_size({"width": 820, "height": 840})
    keep(referee, "log")
    referee.set_viewport_size(LAPTOP["viewport"])
    player.goto(roster)
    press(player, "Vesna Ray")
    # A typed die makes the roll come out the same each time.
    player.get_by_label("Real d20").fill("17")
    press(player, "for Mental Blast", exact=False)
    expect(player.locator(".result")).to_be_visible()
    keep(player, "sheet")


def exploring(referee, roster):
    referee.goto(roster)
    press(referee, "Tonight")
    press(referee, "Start playing")
    referee.locator("#map-room-6").click()
    expect(referee.locator("#room-title")).to_contain_text("Vestry")
    referee.locator("#map-room-8").click()
    expect(referee.locator("#room-title")).to_contain_text("Chapel")
    keep(referee, "explore")


def fighting(referee):
    press(referee.locator("#stage-tabs"), "Fight")
    press(referee, "The chapel", exact=False)
    steps.begin_fight(referee, "The monsters")
    press(referee, "All monsters attack")
    expect(referee.locator("#fight-headline")).to_contain_text("party")
    referee.reload()
    keep(referee, "tonight")


def after_the_game(referee, player, roster):
    press(referee, "End session")
    press(referee, "Success")
    expect(referee.get_by_text("It ended in success")).to_be_visible()
    player.goto(f"{roster}tonight/")
    expect(player.locator("#reveal")).to_be_visible()
    keep(player, "check")


def retake(browser, url):
    referee = browser.new_context(base_url=url, **LAPTOP).new_page()
    player = browser.new_context(base_url=url, **PHONE).new_page()
    roster = steps.open_sample(referee)
    player.goto(personal_link(referee, roster, "Chiyo"))
    press(player, "Chiyo", exact=False)
    before_the_game(referee, player, roster)
    exploring(referee, roster)
    fighting(referee)
    after_the_game(referee, player, roster)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as site, sync_playwright() as p:
        retake(p.chromium.launch(executable_path=shutil.which("chromium")), site.url)
