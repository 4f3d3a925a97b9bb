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


def test_gifts_last_across_shelves_and_a_second_tap_sells_nothing_else(visitor):
    page = visitor(phone=True)
    page.goto(f"{start_campaign(page)}market/")
    page.get_by_label("Give for free").check()
    for shelf, gift in (("weapons", "Knife"), ("sell", ""), ("kit", "Lamp"), ("kit", "Medkit")):
        page.locator(f"#shelf-{shelf}").click()
        expect(page.locator(f"#shelf-{shelf}")).to_have_attribute("aria-current", "true")
        if gift:
            press(page, f"Give {gift}")
            expect(page.locator("#toasts")).to_contain_text(f"got {gift} for free")
    page.locator(".wares > li").last.scroll_into_view_if_needed()
    expect(page.locator("#market-undo")).to_be_in_viewport()

    page.locator("#shelf-sell").click()
    sell = page.get_by_role("button", name="Sell Knife")
    sell.click(trial=True)
    box = sell.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*spot)
    expect(page.locator(".sold")).to_be_visible()
    assert page.evaluate("at => document.elementFromPoint(...at).className", spot) == "sold"
    press(page, "Undo selling Knife")
    expect(sell).to_be_visible()
