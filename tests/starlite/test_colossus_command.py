import io
import json
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command
from pypdf import PdfReader

from ..helpers import text_of


def colossus(path, *arguments):
    call_command("colossus", *map(str, arguments), "--output", str(path))
    return path.read_bytes()


def test_the_json_has_the_promised_keys_and_a_count_runs_through_the_seeds(tmp_path):
    first, second = json.loads(colossus(tmp_path / "a.json", "--seed", 4, "--count", 2))
    assert json.loads(colossus(tmp_path / "b.json", "--seed", 5)) == second != first
    assert first.keys() >= {"name", "kind", "entrance", "heart", "rooms", "doors"}
    keys = {"id", "name", "x", "y", "width", "height", "text", "monsters", "keys"}
    assert all(room.keys() >= keys for room in first["rooms"])
    assert all(door.keys() >= {"id", "from", "to", "kind"} for door in first["doors"])
    locked = [door["id"] for door in first["doors"] if door["kind"] == "locked"]
    assert [key for room in first["rooms"] for key in room["keys"]] == locked != []


@pytest.mark.parametrize(("size", "pages"), [("small", 1), ("large", 2)])
def test_the_adventure_is_a_page_or_two_and_then_the_players_map(tmp_path, size, pages):
    pdf = colossus(tmp_path / "a.pdf", "--seed", 6, "--size", size, "--paper", "letter")
    assert len(PdfReader(io.BytesIO(pdf)).pages) == pages + 1


def test_the_page_and_its_files_show_the_commands_colossus(tmp_path, client, db):
    expected = json.loads(colossus(tmp_path / "a.json", "--seed", 9, "--size", "small"))
    address = "/tools/colossus/?seed=9&size=small"
    assert client.get(f"{address}&format=json").json() == expected
    assert all(room["text"] in text_of(client.get(address)) for room in expected["rooms"][:2])
    drawing = ElementTree.fromstring(client.get(f"{address}&format=svg").content)
    assert drawing.findtext("{http://www.w3.org/2000/svg}title") == expected["name"]
    assert "seed=" in client.get("/tools/colossus/")["Location"]


@pytest.mark.parametrize(
    ("query", "message"),
    [("seed=x", "A seed is a whole number"), ("size=huge", "must be small, medium or large")],
)
def test_the_page_names_what_is_wrong_with_its_address(client, db, query, message):
    assert message in text_of(client.get(f"/tools/colossus/?{query}"))


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("a.txt", [], "isn't a format"),
        ("a.svg", ["--count", 2], "gives a JSON list"),
        ("a.json", ["--count", 0], "runs from 1"),
        ("a.json", ["--seed", -1], "runs from 0"),
        ("missing/a.json", [], "No such file"),
    ],
)
def test_the_command_names_what_is_wrong(tmp_path, name, arguments, message):
    with pytest.raises(CommandError, match=message):
        colossus(tmp_path / name, *arguments)
