from playwright.sync_api import expect

from . import steps


def test_the_scratchpad_loses_nothing_and_is_never_disturbed(visitor):
    laptop = visitor()
    tonight = f"{steps.start_campaign(laptop)}tonight/?column=feed"
    phone = visitor(phone=True, storage_state=laptop.context.storage_state())
    laptop.goto(tonight)
    phone.goto(tonight)
    notes, state = laptop.get_by_label("Your notes"), laptop.locator("#scratchpad-state")
    on_phone = phone.get_by_label("Your notes")

    notes.press_sequentially("Door 5 🚀")
    expect(state).to_have_text("Saved")
    expect(on_phone).to_have_value("Door 5 🚀")

    # The laptop's saves fail, and meanwhile the phone writes.
    laptop.route("**/scratchpad/", lambda route: route.abort())
    notes.press_sequentially("\nFrom the laptop")
    laptop.reload()
    expect(notes).to_have_value("Door 5 🚀\nFrom the laptop")
    expect(state).to_contain_text("Kept on this device")
    on_phone.fill("Door 5 🚀\nFrom the phone")
    on_phone.blur()
    expect(laptop.locator("#scratchpad")).to_have_attribute(
        "data-text", "Door 5 🚀\nFrom the phone"
    )

    notes.press("Control+End")
    notes.press("!")
    notes.press("Control+Home")
    laptop.unroute("**/scratchpad/")
    laptop.evaluate("dispatchEvent(new Event('online'))")
    expect(on_phone).to_have_value("Door 5 🚀\nFrom the laptop!\nFrom the phone")
    expect(state).to_contain_text("with lines from your other device")
    assert notes.evaluate("box => box.selectionEnd") == 0
    notes.press("Control+z")
    expect(notes).to_have_value("Door 5 🚀\nFrom the laptop")
    notes.blur()
    for box in (notes, on_phone):
        expect(box).to_have_value("Door 5 🚀\nFrom the laptop\nFrom the phone")
    expect(laptop.locator("#toasts")).to_be_empty()
