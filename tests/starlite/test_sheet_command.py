import json

import pytest
from django.core.management import CommandError, call_command
from pypdf import PdfReader

from ..helpers import AWKWARD_NAME, CASES
from ..packs import pack
from ..server import starlite

SHEETS = json.loads((CASES / "sheets.json").read_text(encoding="utf-8"))
WARRIOR = SHEETS[0]["character"]


@pytest.fixture
def sheet(tmp_path):
    def run(content, format="json"):
        source, output = tmp_path / "in.json", tmp_path / "out"
        source.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        call_command("sheet", source, format=format, output=output)
        text = output.read_text(encoding="utf-8")
        return json.loads(text) if format == "json" else text

    return run


def test_the_worked_sheets_come_out_exactly_and_nothing_is_stored(tmp_path):
    file = tmp_path / "party.json"
    file.write_text(json.dumps([case["character"] for case in SHEETS]))
    done = starlite("sheet", file, "--format", "json", data=tmp_path / "data")
    assert (done.returncode, done.stderr) == (0, "")
    for case, got in zip(SHEETS, json.loads(done.stdout), strict=True):
        assert {key: got[key] for key in case["sheet"]} == case["sheet"]
    assert not (tmp_path / "data").exists()


def test_asking_for_help_stores_nothing(tmp_path):
    assert "--port" in starlite("serve", "--help", data=tmp_path / "data").stdout
    assert not (tmp_path / "data").exists()


def test_a_refusal_is_one_line_on_standard_error(tmp_path):
    done = starlite("sheet", tmp_path / "absent.json", data=tmp_path / "data")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.endswith("absent.json: No such file or directory\n")
    assert done.stderr.count("\n") == 1


def test_markdown_shows_terms_and_keeps_text_as_text(sheet):
    text = sheet(WARRIOR | {"name": AWKWARD_NAME}, "md")
    assert text.startswith("# Ka D'Rel \\& Zoë’s \\<b\\>🚀\n")
    assert "**+11** = BAB 9, Toughness +1, Hand to Hand +1" in text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(sheet, encoding):
    text = json.dumps(WARRIOR | {"name": "Zoë"}, ensure_ascii=False)
    assert sheet(text.encode(encoding))["name"] == "Zoë"


def test_names_may_stand_for_slugs(sheet):
    typed = {
        "class": " Warrior",
        "specialization": "HTH combat",
        "shield": "Prism Shield",
        "level": 3.0,
    }
    assert sheet(WARRIOR | typed) == sheet(WARRIOR)


def test_unknown_gear_and_fields_are_reported(sheet, capsys):
    got = sheet(WARRIOR | {"armor": "force field", "sheild": "laser-shield"})
    assert got["defense"] == {"laser": 2, "sonic": 3, "conventional": 3}
    warnings = capsys.readouterr().err
    assert "“force field” isn't in the rules" in warnings
    assert "ignored “sheild”" in warnings


def test_an_illegal_build_is_refused_unless_off_book(sheet):
    illegal = WARRIOR | {"archetype": "militant", "bonus": None, "class": "crusader", "level": 1}
    with pytest.raises(CommandError, match=r"character 2: .*only Humans can be Crusaders"):
        sheet([WARRIOR, illegal])
    assert sheet(illegal | {"off_book": True})["power"] == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "isn't valid JSON at line 1"),
        (b'{"name": "Zo\x81"}', "Save it as UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"level": 1, "level": 2}', "“level” is given twice"),
        ({"format": "other"}, "not a character file"),
        (WARRIOR | {"version": 2}, "version 2"),
        (WARRIOR | {"items": [{"name": "Axe", "damage": "d"}]}, "items.0.damage: .*read as dice"),
        (WARRIOR | {"items": [{"slug": "laser-armor", "equipped": True}]}, "only one armor"),
        (WARRIOR | {"level": True}, "level: .*should be a number"),
        (WARRIOR | {"level": 0, "off_book": True}, "level must be 1, 2 or 3"),
        (WARRIOR | {"name": "Rook\0"}, "name: .*control character"),
        (WARRIOR | {"name": "x" * 101}, "name: .*at most 100 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_cause(sheet, content, cause):
    with pytest.raises(CommandError, match=cause):
        sheet(content)


def test_a_file_can_hold_a_characters_life(sheet):
    items = [
        {"slug": "knife", "bonus": 2, "equipped": True},
        {"name": "Ring", "defense": -1, "equipped": True},
    ]
    lived = WARRIOR | {"items": items, "wounds": 4, "credits": 1200, "goals": "Get *home*"}
    text = sheet(lived | {"private_notes": "MARKER"}, "txt")
    assert "Hit points 20/24" in text
    assert "Defense: laser −1, sonic 0, conventional −1" in text
    assert "Knife +13" in text
    assert "Credits: 1,200" in text
    html = sheet(lived | {"private_notes": "MARKER"}, "html")
    assert "Get <em>home</em>" in html
    assert "MARKER" not in html


def test_pdfs_need_no_data_folder(tmp_path):
    (tmp_path / "party.json").write_text(json.dumps([WARRIOR, WARRIOR]))
    for source, count in ((tmp_path / "party.json", 2), ("--blank", 1)):
        output = tmp_path / "out.pdf"
        done = starlite(
            "sheet", source, "--paper", "Letter", "--output", output, data=tmp_path / "data"
        )
        assert (done.returncode, done.stderr) == (0, "")
        assert [page.mediabox.width for page in PdfReader(output).pages] == [612] * count
    assert not (tmp_path / "data").exists()


def test_the_worked_pack_gives_its_sheets_exactly(tmp_path):
    cases = json.loads((CASES / "pack-sheets.json").read_text(encoding="utf-8"))
    (file := tmp_path / "party.json").write_text(json.dumps([case["character"] for case in cases]))
    arguments = ("sheet", file, "--pack", CASES / "pack.json", "--format", "json")
    done = starlite(*arguments, data=tmp_path / "data")
    assert (done.returncode, done.stderr) == (0, "")
    for case, got in zip(cases, json.loads(done.stdout), strict=True):
        assert {key: got[key] for key in case["sheet"]} == case["sheet"]
    assert not (tmp_path / "data").exists()


def test_each_pack_builds_on_those_before_and_a_mistake_names_its_file(tmp_path):
    android = WARRIOR | {"archetype": "rim.android", "bonus": None, "level": 1, "armor": None}
    more = pack(
        archetypes=[{"slug": "rim.android", "modifiers": {"toughness": 3}}],
        house_rules={"base_defense": 9},
    )
    source, second, output = (tmp_path / name for name in ("in.json", "more.json", "out.json"))
    source.write_text(json.dumps(android | {"shield": None}))
    second.write_text(json.dumps(more))
    call_command("sheet", source, "--pack", CASES / "pack.json", "--pack", second, output=output)
    got = json.loads(output.read_text())
    assert (got["max_hp"], got["defense"]["laser"]) == (10, 9)
    with pytest.raises(CommandError, match=r"more\.json: archetypes, “rim\.android”, slug: "):
        call_command("sheet", source, "--pack", second, output=output)
