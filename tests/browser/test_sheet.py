"""The sheet on a phone: how much of it fits, and its tabs."""

import pytest
from playwright.sync_api import expect

from . import steps
from .steps import press, second_tab, unfold

SCREEN = {"width": 390, "height": 800}
LAPTOP = {"width": 1280, "height": 800}
# The tallest sheet of each class. A Militant and a Mentalist each have one more thing to roll.
TALLEST = [("Militant", "Warrior"), ("Human", "Crusader"), ("Mentalist", "Mind Mage")]


def build(page, archetype, character_class):
    for choice in (archetype, character_class):
        page.get_by_role("radio", name=choice).first.check()
    press(page, "Roll the rest")
    expect(page.get_by_text("Still to choose")).to_be_hidden()
    press(page, "Save character")
    expect(page.locator("#sheet-head")).to_contain_text(f"{character_class} 1")


def check_that_it_fits(page):
    page.evaluate("document.fonts.ready.then(() => scrollTo(0, 0))")
    first_roll = page.locator("[name=attempt]").first.bounding_box()
    assert first_roll["y"] + first_roll["height"] <= 500
    assert page.evaluate("document.documentElement.scrollHeight") <= 1200
    for part in (page.locator("#hp"), page.locator("#defense"), *page.locator(".roll").all()):
        expect(part).to_be_in_viewport(ratio=1)


def test_a_guests_first_random_sheet_fits_a_phone(visitor):
    page = visitor(viewport=SCREEN)
    page.goto("/")
    press(page, "random", exact=False)
    expect(page.locator("#guide")).to_be_in_viewport()
    check_that_it_fits(page)


@pytest.mark.parametrize(("archetype", "character_class"), TALLEST)
def test_a_first_sheet_fits_a_phone_alone_and_in_a_campaign(visitor, archetype, character_class):
    page = visitor(viewport=SCREEN)
    page.goto("/build/")
    build(page, archetype, character_class)
    check_that_it_fits(page)

    sheet = page.url
    steps.start_campaign(page)
    page.goto(sheet)
    unfold(page.locator("#sheet-head"), "More")
    press(page, "Bring into", exact=False)
    page.wait_for_url("**/campaigns/*/")
    page.goto(sheet)
    expect(page.locator("#guide")).to_be_visible()
    for count, area in enumerate(("military", "hard-science", "biosocial"), start=1):
        page.locator(f"#roll-{area}").click()
        expect(page.locator("#table .feed-entry")).to_have_count(count)
    check_that_it_fits(page)
    result, bar = (page.locator(name).bounding_box() for name in (".result", "nav.tabs"))
    assert 0 <= bar["y"] - (result["y"] + result["height"]) <= 16


def build_at_level_3(page, archetype, character_class):
    screen = page.viewport_size
    page.set_viewport_size(LAPTOP)  # where no step of the builder is folded
    page.goto("/build/")
    for choice in (archetype, character_class, "Level 3"):
        page.get_by_role("radio", name=choice).first.check()
    press(page, "Roll the rest")
    expect(page.get_by_text("Still to choose")).to_be_hidden()
    press(page, "Save character")
    expect(page.locator("#sheet-head")).to_contain_text(f"{character_class} 3")
    page.wait_for_load_state()
    page.set_viewport_size(screen)


def test_a_result_is_small_and_floats_only_while_it_is_news(visitor):
    page = visitor(viewport=SCREEN)
    page.clock.install()
    build_at_level_3(page, "Militant", "Warrior")
    holder, result = page.locator("#result"), page.locator(".result")
    page.get_by_label("Target", exact=True).select_option("Demon")
    page.locator(".roll").first.click()
    expect(result.locator(".badge")).to_have_count(3)
    assert result.bounding_box()["height"] <= 110
    for part in (page.get_by_label("Real d20"), *page.locator("[name=attempt]").all()):
        expect(part).to_be_in_viewport(ratio=1)
    for heading in page.locator("#play h2").all():
        expect(heading).to_have_css("clip-path", "none")

    press(page, "Gear")
    expect(result).to_be_hidden()
    page.go_back()
    expect(holder).to_have_css("position", "static")
    page.locator("#roll-military").click()
    expect(holder).to_have_css("position", "sticky")
    press(page, "Lose 1 hit point")
    expect(page.locator("#hp")).to_contain_text("23 / 24")
    expect(result).to_contain_text("just now")
    page.clock.fast_forward("03:00")
    expect(result).to_contain_text("3 min ago")
    expect(holder).to_have_css("position", "static")
    page.reload()
    expect(result).to_have_count(0)


def test_the_button_just_tapped_is_not_left_under_its_result(visitor):
    page = visitor(viewport={"width": 360, "height": 640})
    build_at_level_3(page, "Mentalist", "Mind Mage")
    button = page.locator("#roll-biosocial")
    button.evaluate("button => scrollBy(0, button.getBoundingClientRect().bottom - 620)")
    button.evaluate("button => { button.focus({ preventScroll: true }); button.click(); }")
    page.wait_for_function(
        """() => document.querySelector(".result")?.getBoundingClientRect().top
            >= document.getElementById("roll-biosocial").getBoundingClientRect().bottom"""
    )
    expect(page.get_by_label("Real d20")).to_be_in_viewport(ratio=1)


def test_a_laptop_shows_three_columns_of_about_one_height(visitor):
    def check_columns(*last_panels):
        page.evaluate("document.fonts.ready")
        for name in ("#play", "#gear", "#life"):
            expect(page.locator(name)).to_be_in_viewport()
        assert page.locator("#table").bounding_box()["height"] <= 110  # two folded rows
        boxes = [page.locator(name).bounding_box() for name in last_panels]
        feet = [box["y"] + box["height"] for box in boxes]
        assert max(feet) - min(feet) <= 250

    page = visitor(viewport=LAPTOP)
    steps.open_sample(page)
    press(page, "Vesna Ray")
    check_columns("#numbers", "#life")
    build_at_level_3(page, "Mentalist", "Mind Mage")
    check_columns("#play", "#numbers")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_tab_stays_open_whatever_happens(visitor, scripts):
    def expect_only(tab):
        for name in ("play", "gear", "story", "numbers"):
            expect(page.locator(f"#{name}")).to_be_visible(visible=name == tab)

    page = visitor(phone=True, java_script_enabled=scripts)
    steps.open_sample_sheet(page)
    sheet = page.url
    expect_only("play")
    press(page, "Gear")
    press(page, "Stow Rifle")
    expect(page.get_by_role("button", name="Equip Rifle")).to_be_visible()
    press(page, "Lose 1 hit point")
    expect(page.locator("#hp")).to_have_text("15 / 16 hit points")
    if scripts:
        press(second_tab(page, sheet), "Lose 1 hit point")
        expect(page.locator("#hp")).to_have_text("14 / 16 hit points")
    page.reload()
    expect_only("gear")
    press(page, "Story")
    expect_only("story")
    page.go_back()
    expect_only("gear")
    unfold(page, "Gain or spend")
    press(page, "Spend")
    expect(page.get_by_text("Type how many credits.")).to_be_visible()
    expect(page.locator("#tab-gear")).to_have_attribute("aria-current", "true")

    for anchor, tab in (("gear", "gear"), ("profile", "story"), ("sums", "numbers")):
        page.goto(f"{sheet}#{anchor}")
        expect_only(tab)
    press(page, "Play")
    expect_only("play")
