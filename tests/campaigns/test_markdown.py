import json
from html import unescape

import pytest
from django.utils.html import strip_tags

from campaigns.models.base import MAX_NOTES
from campaigns.presenters.markdown import SHOWN_PLAINLY, as_html, as_tree

from ..helpers import CASES


def shown(text):
    return " ".join(unescape(strip_tags(as_html(text))).split())


@pytest.mark.parametrize("case", json.loads((CASES / "notes.json").read_text()))
def test_notes_as_people_type_them(case):
    assert shown(case["markdown"]) == case["expected_text"]


@pytest.mark.parametrize(
    "text",
    [
        "10*1d6 or 2*d8",
        "(1d6+1)*10 or 2*(1d8+1), then 3*4",
        "1d6*level and d%*HD",
        "level*10 and HD*100",
        "[Rook]: Run!",
        "[Rook]: Run (now)",
    ],
)
def test_text_that_only_looks_like_markdown_is_kept(text):
    assert shown(text) == text


def test_emphasis_and_references_still_work():
    html = as_html("*1d6*10* **2d6** un*believ*able [map]\n\n[map]: https://example.com")
    assert html.strip() == (
        "<p><em>1d6*10</em> <strong>2d6</strong> un<em>believ</em>able "
        '<a href="https://example.com">map</a></p>'
    )


def test_a_table_is_aligned_without_inline_style():
    html = as_html("Loot:\n| Find | Worth |\n|:-:|--:|\n| <b>Idol | 40 |")
    assert '<th class="align-center" scope="col">Find</th>' in html
    assert '<td class="align-right">40</td>' in html
    assert "&lt;b&gt;Idol" in html
    assert "style" not in html


@pytest.mark.parametrize("margin", ["", "> "])
def test_cells_beyond_the_heading_are_not_lost(margin):
    rows = ["| a | b |", "|-|-|", r"| 1 \| 2 | 3 | cursed | **very** |"]
    assert shown("\n".join(margin + row for row in rows)) == "a b 1 | 2 3 | cursed | very"


def test_strikethrough_and_tasks():
    html = as_html("- [x] ~~Refuel~~\n- [ ] Pay ~5 or ~6")
    assert '<input type="checkbox" aria-label="Done" disabled checked> <s>Refuel</s>' in html
    assert '<input type="checkbox" aria-label="Not done" disabled> Pay ~5 or ~6' in html


def filled(opening, repeated):
    return (opening + repeated * MAX_NOTES)[:MAX_NOTES]


SHORT_ROWS = f"{'|a' * 250}\n{'|-' * 250}\n" + "x\n" * 250 + "\n"


@pytest.mark.parametrize(
    "text",
    [
        filled(f"[a]: https://example.com/{'x' * 25_000}\n\n", "[a] "),
        f"[a]: https://example.com/{'x' * 5_000}\n\n" + "[a] " * 1_000,
        f"[a]: / '{'<' * 2_000}'\n\n" + "[a] " * 100,
        SHORT_ROWS,
        filled("", SHORT_ROWS),
        filled("", "*a* "),
        "> " * 30 + "<b>core",
    ],
    ids=["links", "fewer links", "titles", "short rows", "many tables", "emphasis", "nesting"],
)
def test_a_note_that_would_grow_too_much_is_shown_as_typed(text):
    html = as_html(text)
    assert unescape(strip_tags(html)) == SHOWN_PLAINLY + text
    assert len(html) < 6 * len(text) + 200
    assert len(json.dumps(as_tree(text))) < 2 * len(text) + 300


def test_a_long_ordinary_note_is_formatted():
    table = "| Roll | Find | Worth |\n|---|---|---|\n" + "| 1 | An idol | 40 |\n" * 100
    chapter = f"# Day\n\n{'The **hull** sang, and we listened to it for hours. ' * 50}\n\n{table}\n"
    html = as_html(chapter * 10)
    assert (html.count("<table>"), html.count("<strong>")) == (10, 500)
