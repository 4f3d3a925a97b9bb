from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from .steps import press, start_campaign

NOTE = """| Find | Where | Worth | Weight | Carried by | Sold to | Remarks |
|---|:-:|--:|--:|---|---|---|
| Idol | Chapel | 1d6*10 | 3 | Korrin | Nobody | It hums when the lights are out |

- [x] ~~Refuel~~
- [ ] Pay the harbor master, who has been patient for much longer than anyone expected
"""


def test_a_table_and_tasks_fit_a_phone_and_pass_axe(visitor):
    page = visitor(phone=True)
    page.goto(f"{start_campaign(page)}journal/new/")
    page.get_by_label("Title").fill("Loot")
    page.locator("textarea").fill(NOTE)
    press(page, "Save")
    expect(page.get_by_role("cell", name="1d6*10")).to_have_css("text-align", "right")
    expect(page.get_by_role("checkbox", name="Done", exact=True)).to_be_checked()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []
