import io
import re
from html import unescape
from itertools import pairwise
from urllib.parse import unquote

import pytest
from django.urls import reverse
from PIL import Image
from pypdf import PdfReader

from campaigns.actions import adjustments, inventory, profile
from campaigns.exchange import board_picture, paper
from campaigns.exchange.paper import typesetting
from campaigns.exchange.portraits import shrink
from campaigns.models import Campaign
from campaigns.presenters.sheet import present_sheet
from rules.engine import book, generator
from rules.engine.kit import Kit

from ..factories import CRUSADER, MAGE
from ..helpers import AWKWARD_NAME, fresh, picture, text_of

SIZES = {"a4": (595, 842), "letter": (612, 792)}


@pytest.fixture(autouse=True)
def only_our_fonts(monkeypatch):
    """Hide the system's fonts, as on a bare server."""
    monkeypatch.setitem(typesetting.FONTS, "include_system_fonts", False)


def pages(content):
    return PdfReader(io.BytesIO(content)).pages


def words(content):
    return " ".join(" ".join(page.extract_text() for page in pages(content)).split())


def download(table, character, **options):
    return table.client.get(reverse("sheet_file", args=[character.uid]), options)


@pytest.mark.parametrize("size", SIZES)
def test_a_typical_character_fits_one_page_with_its_powers_rules(table, size):
    mage = table.add("Zoë", "Ilsa", MAGE)
    profile.set_portrait(table.referee, mage, shrink(picture()))
    profile.edit_profile(
        table.referee, mage, {"appearance": "Tall and grey.", "own_quirks": ["hums"]}
    )
    content = download(table, mage, paper=size).content
    (page,) = pages(content)
    assert (round(page.mediabox.width), round(page.mediabox.height)) == SIZES[size]
    assert "Deals 1d6+1 damage, ignoring ordinary Defense" in words(content)
    assert len(page.images) == 1


@pytest.mark.parametrize("size", SIZES)
def test_each_ready_made_character_and_the_blank_sheet_take_one_page(size):
    builds = [CRUSADER, *map(generator.ready_made, book.READY_MADE)]
    assert (
        len(pages(paper.sheets_pdf([present_sheet(Kit.starting(b)) for b in builds], size))) == 13
    )
    assert len(pages(paper.blank_pdf(size))) == 1


@pytest.mark.parametrize("size", SIZES)
def test_long_notes_and_no_gear(table, size):
    rook = table.add("Mara", "Rook")
    for item in rook.items.all():
        inventory.remove_item(table.referee, item)
    profile.edit_profile(table.referee, rook, {"notes": "The hull sang. " * 333 + "Omega"})
    content = download(table, rook, paper=size).content
    text = words(content)
    assert "Omega" in text
    assert text.count("sang") == 333
    assert not re.search("GEAR|ATTACKS|HISTORY|QUIRKS", text.replace(" ", ""))
    for page in pages(content):
        heights = []

        def note(text, matrix, text_matrix, *_, heights=heights):
            if "hull" in text:
                heights.append(matrix[5] + text_matrix[5] * matrix[3])

        page.extract_text(visitor_text=note)
        assert heights
        assert all(upper - lower > 9.5 for upper, lower in pairwise(heights))


@pytest.mark.parametrize(
    "name", ["Zoë Kovač-Łęcka", "Иван Грозный", "Ξένια Ωμέγα", '#panic("x") *a* $b$ <c> @d']
)
def test_names_print_as_text(table, name):
    assert name in words(download(table, table.add("Mara", name)).content)


def test_all_of_markdown_prints(table):
    rook = table.add("Mara", "Rook")
    notes = (
        "# Head\n3. *one*\n4. `two`\n\n> [three](https://example.com)\n\n---\n```\nfour\n```\n-\n\n"
    )
    notes += "w" * 400
    profile.edit_profile(table.referee, rook, {"notes": notes})
    text = words(download(table, rook).content)
    assert "Head 3. one 4. two three (https://example.com) four" in text
    assert text.count("w") >= 400


def test_a_glyph_with_no_font_is_reported_and_the_html_has_it(table):
    rook = table.add("Mara", AWKWARD_NAME)
    refused = text_of(download(table, rook))
    assert "No font on this machine can print “🚀” (U+1F680), on the sheet of Ka" in refused
    assert "Download HTML instead" in refused
    html = download(table, rook, format="html")
    assert AWKWARD_NAME in text_of(html)
    assert b"Zo\xc3\xab\xe2\x80\x99s &lt;b&gt;" in html.content
    assert unquote(html["Content-Disposition"]).endswith("Ka D'Rel & Zoë’s b 🚀.html")


def test_the_html_sheet_needs_no_other_file(table):
    rook = table.add("Mara", "Rook")
    profile.set_portrait(table.referee, rook, shrink(picture()))
    html = download(table, rook, format="html").content.decode()
    assert re.findall(r'(?:src|href)="(.{10})', html) == ["data:image"]


def test_the_html_sheets_sums_do_not_run_together(table):
    text = text_of(download(table, table.add("Mara", "Rook"), format="html"))
    assert ". Sonic Defense: " in text
    assert ". Conventional Defense: " in text


def test_the_rosters_picture_leaves_out_what_no_font_has(table):
    Campaign.objects.update(name="🚀")
    table.add("Mara", "Zoë 🚀 Ёлка")
    for player in ("Theo", "龍"):
        adjustments.adjust(table.referee, table.add(player, "龍の子"), {"rest": 2}, "Flu")
    shown = board_picture.contents(fresh(table.campaign))
    assert shown["name"] == "A Star Lite campaign"
    names = [row["name"] for row in shown["rows"]]
    assert names == ["Theo's character", "Someone's character", "Zoë Ёлка"]
    assert shown["headline"].endswith(": Theo's character and Someone's character")


def test_the_rosters_picture_has_no_white_discs(table):
    table.add("Mara", "Rook")
    drawn = Image.open(io.BytesIO(board_picture.draw(fresh(table.campaign)))).convert("RGB")
    assert (255, 255, 255) not in {colour for _, colour in drawn.getcolors(1_000_000)}


def test_the_text_for_a_chat(table):
    assert download(table, table.add("Mara", "Rook"), format="txt").content.decode().splitlines()[
        :5
    ] == [
        "Rook: Human · Warrior 1",
        "Toughness 0, Acuity +1, Judgement 0",
        "Hit points 7/7, BAB +7, attacks 1, Move 12",
        "Defense: laser −1, sonic −1, conventional 0",
        "Attacks: Sword +7 (1d6), Laser rifle +8 (1d6)",
    ]


def test_the_party_is_one_file_without_the_dead(table):
    url = reverse("party_file", args=[table.campaign.uid])
    assert "no built character" in text_of(table.client.get(url, follow=True))
    for name in ("Rook", "Pike", "Quill"):
        last = table.add("Mara", name)
    adjustments.set_fate(table.referee, last, "dead")
    content = table.client.get(url).content
    assert [page.extract_text().split()[0] for page in pages(content)] == ["Rook", "Pike"]


def offers(page):
    """Return the address of each download that the page offers, by its words."""
    links = re.findall(r'<a class="button" href="(\?[^"]*)">(.*?)</a>', page.text, re.S)
    return {
        unescape(label).strip(): page.request["PATH_INFO"] + unescape(to) for to, label in links
    }


def names_in(response):
    return [page.extract_text().split()[0] for page in pages(response.getvalue())]


@pytest.mark.sweep
def test_past_a_hundred_sheets_the_party_is_offered_in_parts(table):
    for number in range(1, 101):
        table.add("Mara", f"Clone{number}")
    pike, _ = table.add("Theo", "Pike"), table.add("Theo", "Quill")
    client, url = table.client, reverse("party_file", args=[table.campaign.uid])
    assert "at most 100 sheets" in text_of(client.get(reverse("party", args=[table.campaign.uid])))
    page = client.get(url, {"resting": "on", "paper": "letter"})
    assert "One PDF holds at most 100 sheets, and these are 102" in text_of(page)
    offered = offers(page)
    hundred = client.get(offered["Sheets 1 to 100"])
    assert names_in(hundred) == [f"Clone{number}" for number in range(1, 101)]
    rest = client.get(offered["Sheets 101 to 102"])
    assert names_in(rest) == names_in(client.get(offered["Theo's characters"])) == ["Pike", "Quill"]
    assert round(pages(rest.content)[0].mediabox.width) == SIZES["letter"][0]
    assert "101-102.pdf" in rest["Content-Disposition"]
    table.play(pike, outcome="")
    assert names_in(client.get(offered["Tonight's party"])) == ["Pike"]
    assert "at most 100 sheets" in text_of(client.get(url, {"first": 1, "last": 101}))
    assert client.get(url, {"format": "html"}).getvalue().count(b"<article>") == 102


def test_sheets_with_very_long_notes_are_offered_in_parts(table):
    texts = dict.fromkeys(("appearance", "history", "goals", "notes"), "The hull sang. " * 3_200)
    for number in range(6):
        profile.edit_profile(table.referee, table.add("Mara", f"Clone{number}"), texts)
    page = table.client.get(reverse("party_file", args=[table.campaign.uid]))
    assert "more notes and gear than one file can hold" in text_of(page)
    # Each sheet has 192,000 characters of the 800,000 that a PDF holds.
    assert list(offers(page))[:2] == ["Sheets 1 to 4", "Sheets 5 to 6"]


@pytest.mark.parametrize("choice", [{"who": "nobody"}, {"first": "0"}, {"last": "x"}])
def test_a_choice_of_sheets_that_makes_no_sense_is_refused(table, choice):
    table.add("Mara", "Rook")
    page = table.client.get(reverse("party_file", args=[table.campaign.uid]), choice, follow=True)
    assert "Choose again" in text_of(page)


def printed(table, notes):
    rook = table.add("Mara", "Rook")
    profile.edit_profile(table.referee, rook, {"notes": notes})
    return download(table, rook).content


def test_tables_tasks_and_dice_print(table):
    notes = "| Find | Worth |\n|---|--:|\n| Idol | 1d6*10 or 2d6*100 |\n\n- [ ] ~~Sell~~ it"
    assert "Find Worth Idol 1d6*10 or 2d6*100 Sell it" in words(printed(table, notes))


@pytest.mark.parametrize(("plain", "marked"), [("Sell", "~~Sell~~"), ("- [ ] Sell", "- [x] Sell")])
def test_a_strike_and_a_tick_are_each_one_more_stroke_on_paper(table, plain, marked):
    def strokes(notes):
        drawing = pages(printed(table, notes))[0].get_contents().operations
        return sum(operator == b"S" for _, operator in drawing)

    assert strokes(marked) == strokes(plain) + 1


def test_a_wide_table_continues_underneath(table):
    rows = [[f"{letter}{column}" for column in range(12)] for letter in "hc"]
    heading, cells = ("|".join(row) for row in rows)
    text = words(printed(table, f"{heading}\n{'|-' * 12}\n{cells}"))
    assert "c8 c9 h0 h10 h11 c0 c10 c11" in text


def test_a_note_that_would_grow_too_much_prints_as_typed(table):
    text = words(printed(table, f"[a]: https://example.com/{'x/' * 500}\n\n{'[a] ' * 300}Omega"))
    assert "shown as it was typed" in text
    assert (text.count("[a]"), text.count("example"), "Omega" in text) == (301, 1, True)


@pytest.mark.parametrize(
    "deep",
    ["> " * 30 + "core", "*" * 600 + "core" + "*" * 600, "- " * 12 + "core", "> " * 14 + "core"],
    ids=["quotes", "stars", "lists", "just within the limit"],
)
def test_deep_nesting_loses_no_word(table, deep):
    rook = table.add("Mara", "Rook")
    profile.edit_profile(table.referee, rook, {"notes": f"{deep}\n\nOmega"})
    for text in (
        words(download(table, rook).content),
        text_of(download(table, rook, format="html")),
    ):
        assert re.search("c.?o.?r.?e.*Omega", text)


def test_markdown_files_keep_html_as_text(table):
    rook = table.add("Mara", "Rook")
    profile.edit_profile(table.referee, rook, {"notes": r"\\<img src=x> `a<b` ![c](d)"})
    assert r"\\\<img src=x> `a<b` \![c](d)" in download(table, rook, format="md").content.decode()


def test_paper_shows_the_defense_that_always_holds_and_names_the_rest(table):
    rook = table.add("Mara", "Rook")
    inventory.add_item(
        table.referee, rook, {"name": "Buckler", "bonus": -1, "bonus_to": "defense-melee"}
    )
    inventory.equip(table.referee, rook.items.get(name="Buckler"), on=True)
    text = download(table, rook, format="txt").content.decode()
    assert "Defense: laser −1, sonic −1, conventional 0" in text
    assert "Buckler (equipped; −1 to defense against melee)" in text
