from playwright.sync_api import expect

from .steps import press


def pages(page, roster):
    """Visit each kind of page in the sample campaign, and yield its name."""
    page.goto(f"{roster}tonight/?stage=tables&quick=monster-1-0")
    yield "a quick roll"
    press(page, "Keep")
    expect(page.locator(".quick-where")).to_be_visible()
    yield "a quick roll that has been kept"
    page.goto("/tools/?quick=ship-1-0")
    yield "a quick roll for anyone"
