"""Small files that would fill memory, and other limits on Star Lite's own files."""

import json
import tracemalloc

import pytest

from campaigns.exchange import character_file, files
from rules.engine import book
from rules.engine.refusal import Refusal

from ..campaigns.test_api import Api
from .test_spreadsheets import SAMPLES, read

OPENING = '{\n  "format": "starlite-campaign",\n  "version": 1,\n  "campaign": {"name": "A"},\n'
OWNER = '  "players": [{"id": 1, "name": "A", "role": "owner"}]'


def campaign_with(section, row, count):
    return OPENING + f'  "{section}": [\n' + f"    {row},\n" * count + "    {}\n  ]\n}\n"


BOMBS = {
    "one long text": (lambda: ['{"a": "🚀' + "x" * 30_000_000 + '"}'], "20 MB", 5),
    "short texts": (lambda: ['{"a": [' + '"ab",' * 3_000_000 + "1]}"], "limit of memory", 80),
    "wide rows": (
        lambda: [campaign_with("entries", '{"body": "🚀' + "x" * 50_000 + '"}', 1_000)],
        "limit of memory",
        140,
    ),
    "rows of defaults": (
        lambda: [campaign_with("characters", '{"id": 1}', 100_000)],
        "limit of memory",
        60,
    ),
    "many campaigns": (lambda: [OPENING + OWNER + "}"] * 300, "200 campaigns", 20),
}


@pytest.mark.parametrize("kind", BOMBS)
@pytest.mark.sweep
def test_a_small_zip_is_refused_before_it_fills_memory(kind):
    make, limit, megabytes = BOMBS[kind]
    content = files.write_zip({f"{n}.json": text.encode() for n, text in enumerate(make())})
    assert len(content) < 200_000
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=limit):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < megabytes * files.MEGABYTE
    finally:
        tracemalloc.stop()


def test_the_files_in_a_zip_share_one_allowance(monkeypatch):
    monkeypatch.setattr(files, "MAX_OBJECTS", 10)
    campaign = (OPENING + OWNER + "}").encode()  # four objects and lists
    assert len(read(files.write_zip({"a.json": campaign, "b.json": campaign})).campaigns) == 2
    with pytest.raises(Refusal, match=r"c\.json: the file holds more than the limit of 10 entries"):
        read(files.write_zip(dict.fromkeys(["a.json", "b.json", "c.json"], campaign)))


def with_effects(count, *more):
    own = [{"key": f"own-{n}", "label": "Luck", "to": "melee", "value": 1} for n in range(count)]
    return json.loads(SAMPLES["character"]) | {"effects": [*own, *more]}


def test_a_file_with_too_many_effects_opens_with_a_warning():
    assert character_file.from_data(with_effects(20)).warnings == []
    assert "over 20 effects" in character_file.from_data(with_effects(21)).warnings[0]


def test_the_api_makes_no_character_with_too_many_effects(table):
    api, blessed = Api(table.referee), {"key": next(iter(book.EFFECTS))}
    assert api("POST", "/characters", with_effects(20, blessed)).status_code == 201
    refused = api("POST", "/characters", with_effects(21))
    assert refused.status_code == 422
    assert refused.json()["error"]["fields"] == {"effects": "At most 20 effects fit on a sheet."}


def test_words_after_an_items_dice_are_not_dropped_in_silence():
    data = json.loads(SAMPLES["character"]) | {"items": [{"name": "Torch", "damage": "1d6 fire"}]}
    with pytest.raises(Refusal, match=r"items\.0\.damage"):
        character_file.from_data(data)
