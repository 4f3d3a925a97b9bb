from playwright.sync_api import expect

from . import steps


def test_a_quick_roll_stays_on_show_and_is_kept_once(visitor):
    page = visitor()
    roster = steps.start_campaign(page)
    page.goto(f"{roster}tonight/?stage=tables")
    name, where = page.locator("#quick-name"), page.locator(".quick-where")
    steps.press(page, "Salvage")
    first = name.inner_text()
    steps.press(page, "Roll again")
    expect(name).not_to_have_text(first)
    expect(page.get_by_role("button", name="Roll again")).to_be_focused()
    found = name.inner_text()

    # Another tab makes this one draw its tables again.
    other = steps.second_tab(page, f"{roster}tonight/?stage=tables")
    steps.press(other, "Add a random table")
    other.locator("[name=name]").fill("Smells")
    other.locator("[name=lines]").fill("Ozone")
    steps.press(other, "Save")
    page.bring_to_front()
    expect(page.locator("#tools")).to_contain_text("Smells")
    expect(name).to_have_text(found)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/keep/", lose_the_answer, times=1)
    steps.press(page, "Keep")
    expect(page.locator("#toasts")).to_contain_text("didn't answer")
    page.locator("#quick-keep-stash button").dblclick()
    expect(where).to_contain_text("It is kept in the stash")

    # One undo empties the stash only if it was kept once.
    page.locator("#undo").get_by_role("button", name="Undo").click()
    expect(where).to_have_count(0)
    steps.press(page, "Keep")
    steps.press(page, "in the stash")
    expect(page.locator("main")).to_contain_text(found)
    page.go_back()
    expect(name).to_have_text(found)
    steps.press(page, "Put this result away")
    expect(name).to_have_count(0)


def test_on_a_phone_the_tabs_fit_and_a_result_comes_into_view_and_back(visitor):
    page = visitor(phone=True)
    page.set_viewport_size({"width": 360, "height": 740})
    roster = steps.start_campaign(page)
    page.goto(f"{roster}tonight/?column=stage&stage=tables")
    assert page.locator("#stage-tabs").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")
    name = page.locator("#quick-name")
    steps.press(page, "Rumour")
    expect(page.locator("#quick-card")).to_be_in_viewport(ratio=0.95)
    rumour = name.inner_text()
    steps.press(page, "Person")
    expect(name).not_to_have_text(rumour)
    person = name.inner_text()
    steps.press(page, "Roll again")
    expect(name).not_to_have_text(person)
    for earlier in (person, rumour):
        page.locator("#quick-back").click()
        expect(name).to_have_text(earlier)
    expect(page.locator("#quick-back")).to_have_count(0)
