"""The manual, both as files in a clone and as pages of the site."""

import re
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.urls import reverse

from starlite import guides

from ..helpers import text_of

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
FILES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


@cache
def tokens_of(file):
    blocks = guides.parser().parse(file.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def links_in(file):
    """Return where each of a file's links and pictures points, unless that is another site."""
    links = [token.attrs.get("href") or token.attrs.get("src") for token in tokens_of(file)]
    return [urlsplit(link) for link in links if link and not urlsplit(link).scheme]


def files_linked_from(file):
    return {(file.parent / link.path).resolve() for link in links_in(file) if link.path}


def anchors_in(file):
    return {token.attrs["id"] for token in tokens_of(file) if token.type == "heading_open"}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.relative_to(ROOT).as_posix())
def test_every_link_anchor_and_picture_in_a_file_resolves(file):
    broken = []
    for link in links_in(file):
        target = file.parent / link.path if link.path else file
        if not target.is_file() or (link.fragment and link.fragment not in anchors_in(target)):
            broken.append(link.geturl())
    assert broken == []


def test_every_link_anchor_and_picture_on_the_site_resolves(client, db):
    get = cache(client.get)
    pages = [reverse("guide_page", args=[name]) for name in guides.page_names()]
    broken = []
    for page in [reverse("guide"), *pages]:
        main = re.search(r"<main.*</main>", get(page).text, re.S)[0]
        for link in map(urlsplit, re.findall(r'<(?:a href|img src)="([^"]*)"', main)):
            if link.scheme:
                continue
            answer = get(link.path or page)
            has_anchor = not link.fragment or f'id="{link.fragment}"' in answer.text
            if answer.status_code != 200 or not has_anchor:
                broken.append((page, link.geturl()))
    assert broken == []


def test_the_readme_and_the_index_lead_to_every_page():
    pages = set(DOCS.glob("*.md")) - {DOCS / "README.md"}
    assert pages - files_linked_from(ROOT / "README.md") == set()
    listed = {file.stem for file in files_linked_from(DOCS / "README.md")}
    assert listed == guides.page_names()


def test_every_picture_is_shown_somewhere_and_is_retaken():
    pictures = set((DOCS / "pictures").iterdir())
    assert pictures <= set().union(*map(files_linked_from, FILES))
    script = (ROOT / "tests/browser/pictures.py").read_text(encoding="utf-8")
    assert set(re.findall(r'keep\(\w+, "(\w+)"\)', script)) == {file.stem for file in pictures}


@pytest.mark.parametrize("name", [guides.INDEX, *sorted(guides.page_names())])
def test_a_page_has_a_title_and_nothing_that_the_site_cannot_show(name):
    assert (DOCS / f"{name}.md").read_text(encoding="utf-8").startswith("# ")
    html = guides.read_page(name).html
    # An aligned column gets an inline style, which the CSP forbids. Raw HTML shows as it is typed.
    assert " style=" not in html
    assert not re.search(r"&lt;/?(img|p|br|div|a)\b", html)


def test_a_visitor_reads_a_guide_with_its_contents_and_pictures(client, db):
    page = client.get("/guide/players/")
    assert "<h1>The player's guide</h1>" in unescape(page.text)
    assert '<a href="#join-the-campaign">Join the campaign</a>' in page.text
    assert 'href="/guide/playing/#making-a-character"' in page.text
    assert re.search(r'<img src="/guide/pictures/sheet.png" alt="A sheet.*width="360"', page.text)
    picture = client.get("/guide/pictures/sheet.png")
    assert picture["Content-Type"] == "image/png"
    assert "max-age" in picture["Cache-Control"]


def test_a_cell_knows_its_column_so_that_a_phone_can_stack_it():
    html = guides.read_page("rulings").html
    assert re.search(r'<td data-label="Matter">Rest</td>\s*<td data-label="Our ruling">', html)


def test_a_link_to_what_is_not_served_says_where_the_file_is(client, db, tmp_path, monkeypatch):
    monkeypatch.setattr(guides, "FOLDER", tmp_path)
    (tmp_path / "architecture.md").write_text("# Architecture")
    (tmp_path / "hosting.md").write_text(
        "# Hosting\n\nSee [the layers](architecture.md#writing), [the unit](../deploy/a.service) "
        "and [the index](README.md)."
    )
    page = client.get("/guide/hosting/")
    assert "the layers (docs/architecture.md in the source code)," in text_of(page)
    assert "the unit (deploy/a.service in the source code)" in text_of(page)
    assert '<a href="/guide/">the index</a>' in page.text


@pytest.mark.parametrize(
    "path", ["nothing/", "architecture/", "README/", "Players/", "pictures/nothing.png"]
)
def test_nothing_else_is_served(client, db, path):
    assert client.get(f"/guide/{path}").status_code == 404


def test_the_home_page_and_the_footer_lead_to_the_guides(client, db):
    home = client.get("/", follow=True).text
    assert 'href="/guide/players/"' in home
    assert 'href="/guide/referees/"' in home
    assert 'href="/guide/"' in home.partition("<footer")[2]
