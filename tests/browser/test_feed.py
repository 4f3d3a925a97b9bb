"""The feed, while someone reads it and another page adds to it."""

from playwright.sync_api import expect

from . import steps


def test_a_reader_keeps_their_place_and_gets_each_line_once(visitor):
    writer = visitor()
    tonight = f"{steps.start_campaign(writer)}tonight/"
    writer.goto(tonight)
    box = writer.get_by_label("Dice, a table or a note")

    def write(text):
        box.fill(text)
        box.press("Enter")
        expect(box).to_have_value("")

    for number in range(3):
        write(f"Page {number} of the log. {'The hull groans. ' * 20}")
    expect(box).to_be_focused()

    reader = steps.second_tab(writer, tonight)
    entries, oldest = (
        reader.locator(".feed-entry"),
        reader.locator(".feed-entry", has_text="Page 0"),
    )
    # As in Safari, the browser does nothing by itself to keep the place.
    reader.locator("#feed").evaluate("feed => { feed.style.overflowAnchor = 'none' }")
    reader.locator("#feed").evaluate("feed => { feed.scrollTop = 100 }")
    top = oldest.bounding_box()["y"]
    cursor = reader.locator("#feed").get_attribute("data-cursor")
    write("2d6 sneak past")
    expect(reader.locator("#feed-news:not(.hidden)")).to_contain_text("sneak past")
    assert abs(oldest.bounding_box()["y"] - top) <= 1

    # An answer that overlaps the last one holds that line again.
    reader.locator("#feed").evaluate("(feed, old) => { feed.dataset.cursor = old }", cursor)
    write("A mistake")
    expect(entries.first).to_contain_text("A mistake")
    expect(entries).to_have_count(5)

    writer.locator("#feed").get_by_role("button", name="Undo").first.click()
    expect(reader.locator(".is-undone")).to_contain_text("A mistake")
    assert abs(oldest.bounding_box()["y"] - top) <= 1

    # A reader who acts is taken to what came of it.
    steps.press(reader, "d6")
    expect(entries.filter(has_text="1d6")).to_be_in_viewport()
