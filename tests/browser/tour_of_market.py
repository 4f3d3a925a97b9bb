from playwright.sync_api import expect

from .steps import press, unfold


def pages(page, roster):
    """Visit each kind of page in the sample campaign, and yield its name."""
    page.goto(roster)
    press(page, "Korrin Tusk")
    page.goto(f"{page.url}?tab=gear")
    press(page, "Market")
    unfold(page, "Buy several")
    yield "market-on-sheet"
    press(page, "Sell")
    expect(page.locator("#market-sales")).to_be_visible()
    yield "market-selling"
    page.goto(f"{roster}market/?market=weapons")
    yield "market-for-party"
    press(page, "Change prices")
    page.get_by_label("Knife").fill("cheap")
    press(page, "Save prices")
    expect(page.get_by_text("Use a whole number of credits")).to_be_visible()
    yield "market-prices"
