"""`make pictures`: retakes the README's screenshots from the sample campaign."""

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


def keep(page, name):
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(dither=Image.Dither.NONE).save(FOLDER / f"{name}.png", optimize=True)


def retake(browser, url):
    wide = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
    page = browser.new_context(base_url=url, **wide).new_page()
    roster = steps.open_sample(page)
    keep(page, "roster")
    press(page, "Tonight")
    press(page, "Start playing")
    page.locator("#map-room-6").click()
    expect(page.locator("#room-title")).to_contain_text("Vestry")
    page.locator("#map-room-8").click()
    expect(page.locator("#room-title")).to_contain_text("Chapel")
    keep(page, "explore")
    press(page.locator("#stage-tabs"), "Fight")
    press(page, "The chapel", exact=False)
    steps.begin_fight(page, "The monsters")
    press(page, "All monsters attack")
    expect(page.locator("#fight-headline")).to_contain_text("party")
    page.reload()
    keep(page, "tonight")
    press(page, "End the fight")
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="light")
    page.goto(roster)
    press(page, "Vesna Ray")
    press(page, "for Mental Blast", exact=False)
    expect(page.locator(".result")).to_be_visible()
    keep(page, "sheet")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as site, sync_playwright() as p:
        retake(p.chromium.launch(executable_path=shutil.which("chromium")), site.url)
