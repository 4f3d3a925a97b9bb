import json

import pytest
from django.core.management import call_command

from campaigns.exchange import files

from ..factories import PersonFactory
from ..helpers import AWKWARD_NAME, client_for, preview, text_of
from .test_spreadsheets import SAMPLES, read

NOTICE = "The file was read as Windows-1252, so check any accented names."
ZOE = json.dumps(json.loads(SAMPLES["character"]) | {"name": "Zoë"}, ensure_ascii=False)


@pytest.mark.parametrize("name", ["Bo☠✓", "ÑuÑu", "a\u200b", "Ã©", "李雷", AWKWARD_NAME])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_short_file_in_unicode_is_never_garbled(name, encoding):
    text = f'{{"name": "{name}"}}'
    assert files.decode(text.encode(encoding))[0] == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_a_short_file_with_no_mark_is_not_garbled(encoding):
    text = "Player,Character\nÖ,Ñu\n"
    assert files.decode(text.encode(encoding))[0] == text


def test_json_in_windows_1252_gets_the_notice_on_the_page(db):
    client = client_for(PersonFactory())
    shown = text_of(preview(client, ZOE.encode("cp1252"), name="Zoe.json"))
    assert ("Zoë, level" in shown, NOTICE in shown) == (True, True)
    assert NOTICE not in text_of(preview(client, ZOE.encode(), name="Zoe.json"))
    zipped = read(files.write_zip({"Zoe.json": ZOE.encode("cp1252")}))
    assert [str(problem) for problem in zipped.problems] == [f"Zoe.json: {NOTICE}"]


def test_json_in_windows_1252_gets_the_notice_from_the_commands(tmp_path, capsys):
    (character := tmp_path / "zoe.json").write_bytes(ZOE.encode("cp1252"))
    call_command("sheet", character, format="txt")
    printed = capsys.readouterr()
    assert ("Zoë" in printed.out, NOTICE in printed.err) == (True, True)
    data = {"format": "starlite-campaign", "version": 1, "campaign": {"name": "Café"}}
    data["players"] = [{"id": 1, "name": "Zoë", "role": "owner"}]
    (campaign := tmp_path / "c.json").write_text(json.dumps(data, ensure_ascii=False), "cp1252")
    call_command("roster", campaign)
    assert NOTICE in capsys.readouterr().err
