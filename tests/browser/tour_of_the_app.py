from playwright.sync_api import expect

from .steps import press


def pages(page, roster):
    """Visit the pages for Discord and for installing, and yield each one's name."""
    page.goto(f"{roster}discord/")
    page.get_by_label("Webhook address").fill("https://discord.com/channels/1/2")
    press(page, "Save the address")
    expect(page.get_by_text("That address isn't a webhook's.")).to_be_visible()
    yield "discord-refused"
    page.goto("/app/")
    yield "install"
    page.goto("/guide/players/")
    yield "guide"
