from playwright.sync_api import expect

from ..helpers import picture
from .steps import press

TEXT = "[[Korrin Tusk]] owes [[Nobody]] 2d6 credits.\n\n:::secret\nAnd 1d4 favours.\n:::\n"


def choose_picture(page, **look):
    with page.expect_file_chooser() as chooser:
        press(page, "Picture")
    content = picture(**look).getvalue()
    chooser.value.set_files({"name": "map.png", "mimeType": "image/png", "buffer": content})
    expect(page.get_by_text("The picture is in.")).to_be_visible()


def pages(page, roster):
    """Visit each kind of page in the sample campaign, and yield its name."""
    page.goto(f"{roster}journal/new/")
    page.get_by_label("Title").fill("A debt")
    page.get_by_label("Text", exact=True).fill(TEXT)
    choose_picture(page, size=(900, 500))
    page.keyboard.press("End")
    page.keyboard.type(" [[")
    expect(page.get_by_role("listbox")).to_be_visible()
    yield "entry-suggestions"
    press(page, "Save")
    press(page, "A debt")
    yield "entry-with-everything"
    press(page, "Show to the table", exact=False)
    expect(page.get_by_text("It is on the players' screens")).to_be_visible()
    page.goto(f"{roster}tonight/?column=feed")
    press(page, "Open A debt")
    expect(page.locator(".shown-body")).to_be_visible()
    yield "shown-to-the-table"
    press(page, "Stop showing")
    expect(page.locator(".shown")).to_have_count(0)
    page.goto(f"{roster}journal/pictures/")
    yield "journal-pictures"
