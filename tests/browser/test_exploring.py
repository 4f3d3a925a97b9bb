from playwright.sync_api import expect

from ..helpers import picture
from .steps import begin_fight, in_both_browsers, open_sample, press, start_campaign, unfold


def players_phone(visitor, page, roster):
    page.goto(f"{roster}players/")
    press(page, "Manage Amara")
    phone = visitor(phone=True)
    phone.goto(page.get_by_label("Personal link").input_value())
    phone.locator("main button.primary").click()
    phone.wait_for_load_state()
    return phone


@in_both_browsers
def test_a_referee_explores_by_tap_and_key_while_a_phone_maps_it(visitor):
    page = visitor()
    roster = open_sample(page)
    phone = players_phone(visitor, page, roster)
    page.goto(f"{roster}tonight/")
    press(page, "Start playing")
    expect(page.locator("#search-room")).to_be_visible()
    phone.goto(f"{roster}tonight/")
    press(phone, "Map")
    rooms_on_phone = phone.locator("#site-map [data-room]")
    expect(rooms_on_phone).to_have_count(6)

    page.locator("#map-room-11").click()  # too far to walk to, so this only reads ahead
    expect(page.locator("#room-title")).to_contain_text("unseen")
    page.locator("#map-room-6").click()
    expect(page.locator("#room-title")).to_contain_text("6 · Vestry the party is here")
    expect(phone.locator("#room-key")).to_contain_text("Forty wet robes")
    expect(rooms_on_phone).to_have_count(7)
    press(page.locator("#room-salvage"), "Give to party")
    expect(page.locator("#room-salvage")).to_contain_text("taken")

    page.locator("#map-room-6").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#room-monsters")).to_contain_text("1 Flesh Eater and 2 Fleshless")
    assert page.evaluate("document.activeElement.id") == "map-room-8"
    expect(page.locator("#clock")).to_contain_text("20 min")
    expect(phone.locator("#room-key")).to_contain_text("a locked door at the right")
    assert "Flesh Eater" not in phone.locator("#explore").inner_html()
    press(page.locator("#room-monsters"), "Fight these")
    begin_fight(page, "The party")
    expect(page.locator("#stage-fight")).to_contain_text("Flesh Eater")


def test_a_referee_pins_rooms_on_a_map_of_their_own(visitor):
    page = visitor()
    page.goto(f"{start_campaign(page)}sites/")
    page.get_by_label("Its name").fill("The Hulk")
    press(page, "Start an empty site")
    press(page, "Upload your own map")
    drawing = {"name": "map.png", "mimeType": "image/png", "buffer": picture((800, 400)).read()}
    page.get_by_label("Your map").set_input_files(drawing)
    press(page, "Use this map")
    press(page, "Pin a room")
    corner = page.locator("#site-map image").bounding_box()
    page.mouse.click(corner["x"] + corner["width"] / 4, corner["y"] + corner["height"] / 2)
    assert abs(int(page.get_by_label("Across").input_value()) - 250) <= 2
    assert abs(int(page.get_by_label("Down").input_value()) - 250) <= 2
    page.get_by_label("Name").fill("Well")
    press(page, "Add the room")
    unfold(page.locator("#room-1"), "Re-roll")
    press(page, "Its hazard")
    expect(page.locator("#room-1")).to_contain_text("Hazard.")
    press(page, "Undo")
    expect(page.locator("#room-1")).not_to_contain_text("Hazard.")
    expect(page.locator("#map-room-1")).to_contain_text("Well")
