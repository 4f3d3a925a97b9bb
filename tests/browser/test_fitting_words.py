"""Numbers and hints that must be seen whole."""

from django.urls import reverse

from . import steps

# A placeholder can't be measured, so it is typed in.
PLACEHOLDER_FITS = """field => {
  field.value = field.placeholder;
  return field.scrollWidth <= field.clientWidth;
}"""
LINES_OF_EACH = """elements => elements.map(element => {
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getClientRects().length;
})"""


def test_the_html_sheet_keeps_each_number_on_one_line(visitor):
    page = visitor(phone=True)
    steps.open_sample(page)
    sheet = page.get_by_role("link", name="Korrin Tusk").first.get_attribute("href")
    html = page.request.get(f"{sheet}file?format=html").text()
    page.goto("about:blank")
    page.set_content(html)
    numbers = page.locator(".action > b, dd")
    assert "+10" in numbers.all_inner_texts()
    for media in ("screen", "print"):
        page.emulate_media(media=media)
        assert max(numbers.evaluate_all(LINES_OF_EACH)) == 1


def test_the_search_boxes_show_their_whole_hints(visitor):
    phone, laptop = visitor(phone=True), visitor()
    for page, field in ((phone, "#q"), (laptop, ".site-search input")):
        page.goto(reverse("bestiary"))
        assert page.locator(field).evaluate(PLACEHOLDER_FITS)
