from playwright.sync_api import expect

from .steps import invitation, join, press, start_campaign


def test_a_player_shops_on_a_phone_while_the_referee_runs_the_market(visitor):
    referee, phone = visitor(), visitor(phone=True)
    roster = start_campaign(referee)
    join(phone, invitation(referee), "Mara")
    press(phone, "Roll one")
    phone.locator(".character .name").click()
    press(phone, "Gear")
    press(phone, "Market")
    funds = phone.locator("#market-funds")
    expect(phone.get_by_role("button", name="Buy Lamp")).to_contain_text("10 short")

    press(phone, "Sell")
    phone.get_by_role("button", name="shield for 37").click()
    expect(funds).to_contain_text("37 credits")
    press(phone, "Kit")
    press(phone, "Buy Lamp for 10")
    expect(funds).to_contain_text("27 credits")
    press(phone, "Undo Lamp")
    expect(funds).to_contain_text("37 credits")

    referee.goto(f"{roster}market/prices/")
    referee.get_by_label("Lamp").fill("35")
    press(referee, "Save prices")
    press(phone, "Buy Lamp for 35")
    expect(funds).to_contain_text("2 credits")
    press(referee, "Close the market")
    expect(phone.locator("#market-closed")).to_be_visible()

    referee.goto(phone.url)
    referee.get_by_label("Give for free").check()
    for gift in ("Medkit", "Crowbar"):
        press(referee, f"Give {gift}")
        expect(referee.locator("#toasts")).to_contain_text(f"got {gift} for free")
    press(phone, "Back to gear")
    for name in ("Lamp", "Medkit", "Crowbar"):
        expect(phone.locator("#gear").get_by_role("link", name=name)).to_be_visible()
    expect(phone.locator("#credits .number")).to_have_text("2")
