import pytest

from . import axe
from .tour import every_page

# Controls that are too small to tap. Links and dice inside a sentence are exempt. The panels of an
# evening are packed closer for a mouse, down to the 24 px that WCAG asks for.
SMALL_TARGETS = """() => {
  const hasMouse = matchMedia("(pointer: fine)").matches;
  const packed = "#party, #purse, #feed, #box, #prep, #fight, #loot, .tonight .these";
  const isPacked = (control) => hasMouse && control.closest(packed);
  return [...document.querySelectorAll("button, .button, summary, select, input")]
    .filter((control) => !control.matches(".entry-dice"))
    .map((control) => control.closest("label") ?? control)
    .filter((control) => control.checkVisibility())
    .filter((control) => control.getBoundingClientRect().height < (isPacked(control) ? 23.9 : 43.9))
    .map((control) => control.outerHTML);
}"""


@pytest.mark.sweep
@pytest.mark.parametrize(("theme", "phone"), [("dark", False), ("light", True)])
def test_every_page_passes_axe_and_fits_the_screen(visitor, theme, phone):
    page, faults = visitor(phone=phone, color_scheme=theme), []
    for name in every_page(page):
        page.wait_for_load_state()
        for violation in axe.violations(page):
            faults.append((name, violation["id"], [node["html"] for node in violation["nodes"]]))
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((name, "too wide"))
        faults += [(name, "too small", html) for html in page.evaluate(SMALL_TARGETS)]
    assert faults == [], "\n".join(map(str, faults))
