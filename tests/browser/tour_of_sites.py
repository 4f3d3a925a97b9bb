from playwright.sync_api import expect

from .steps import press, unfold


def pages(page, roster):
    """Visit each kind of page in the sample campaign, and yield its name."""
    page.goto("/tools/colossus/?seed=5&size=large")
    yield "colossus"
    page.goto(f"{roster}tonight/?stage=explore&site=all")
    yield "explore-choice"
    page.goto(f"{roster}tonight/?stage=explore&room=8")
    unfold(page, "The rooms, as a list")
    unfold(page, "Reaction")
    yield "explore"
    page.goto(f"{roster}sites/")
    yield "sites"
    page.locator(".link-card a").click()
    expect(page.locator("#room-8")).to_be_visible()
    yield "site"
    site = page.url
    for link in ("Edit room 8", "Edit door 8–11", "Add a room", "Upload your own map"):
        page.goto(site)
        press(page, link)
        yield f"site-{link}"
