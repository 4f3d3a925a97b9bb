"""The builder and "how to play" on a phone."""

import pytest
from playwright.sync_api import expect

from .steps import press


@pytest.mark.parametrize("scripts", [True, False])
def test_a_finished_step_folds_to_one_line_and_opens_again(visitor, scripts):
    page = visitor(phone=True, java_script_enabled=scripts)
    step, numbers = page.locator("#step-archetype"), page.locator(".running-numbers")

    def choose(name):
        page.get_by_label(name).tap()
        if not scripts:
            press(page, "Update")
        expect(page.get_by_label(name)).to_be_hidden()

    page.goto("/build/")
    choose("Militant")
    assert step.bounding_box()["height"] < 50
    choose("Warrior")
    expect(numbers).to_contain_text("8 Hit points")
    expect(numbers).to_be_in_viewport()
    step.locator("summary").tap()
    choose("Mentalist")
    expect(numbers).to_contain_text("6 Hit points")
    if scripts:
        expect(step.locator("summary")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_step_stays_open_while_the_keyboard_is_in_it(visitor):
    page = visitor(phone=True)
    page.goto("/build/")
    page.get_by_label("Human").focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#fold-archetype")).to_contain_text("Militant")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#fold-archetype")).to_contain_text("Mentalist")
    expect(page.get_by_label("Mentalist")).to_be_focused()


def test_how_to_play_fits_one_screen(visitor):
    page = visitor()
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto("/rules/how-to-play/")
        expect(page.locator(".lessons")).to_be_in_viewport(ratio=1)
