import gzip
import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from django.urls import reverse

from ..factories import PersonFactory
from ..helpers import client_for, import_file
from ..packs import install
from ..server import Browser, Server

RELEASES = Path(__file__).parents[1] / "releases"
PAGES = ("", "sessions/", "activity/", "journal/", "rolls/", "fights/", "ship/", "export/campaign")


def every(name):
    return pytest.mark.parametrize(
        "file", sorted(RELEASES.glob(f"*/{name}")), ids=lambda f: f"{f.parent.name}/{f.name}"
    )


def within(old, new):
    """Return whether all that is in the old is in the new, which may have gained fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def users_rows(file):
    def value(cell):
        with suppress(ValueError, TypeError):
            return json.loads(cell)
        return cell

    with closing(sqlite3.connect(file)) as database:
        database.row_factory = sqlite3.Row
        names = [
            row[0]
            for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        return {
            name: [
                dict(zip(row.keys(), map(value, row), strict=True))
                for row in database.execute(f"SELECT * FROM {name} ORDER BY 1")
            ]
            for name in names
            if name.startswith(("campaigns_", "accounts_"))
        }


@every("site.sqlite3.gz")
@pytest.mark.sweep
def test_a_released_database_opens_whole(file, tmp_path):
    (old := tmp_path / "old").write_bytes(gzip.decompress(file.read_bytes()))
    server = Server(tmp_path)
    done = server.run("restore", old)
    assert done.returncode == 0, done.stderr
    server.run("backup", tmp_path / "new")
    was, now = users_rows(old), users_rows(tmp_path / "new")
    assert [name for name in was if not within(was[name], now[name])] == []
    if not within(now, was):  # it needed migrating
        [kept] = server.data.glob("backups/before-migration-*")
        assert users_rows(kept) == was
    if file.parent.name == "0.2.0":  # whose log has rests, which it didn't store
        check_rests_are_those_of_the_log(server)
    with server:
        browser = Browser(server)
        roster = browser.post("/accounts/login/", login="keeper", password="open the pod bay").url
        assert [page for page in PAGES if browser.get(roster + page).status_code != 200] == []
        assert "Latecomer" in browser.post(f"{roster}players/", name="Latecomer").text


@every("c*.json")  # a campaign or a character
def test_a_released_file_imports_whole(db, file):
    client = client_for(PersonFactory())
    upload = import_file(client, file.read_bytes())[0]
    route, made = (
        ("campaign_export", upload.campaign)
        if upload.campaign
        else ("character_export", upload.character)
    )
    was, now = json.loads(file.read_bytes()), client.get(reverse(route, args=[made.uid])).json()
    assert {k: v for k, v in was.items() if not within(v, now[k])} == {}


@every("pack.json")
def test_a_released_pack_imports_whole(table, file):
    pack = json.loads(file.read_bytes())
    install(table, pack)
    assert "rim.scoundrel" in table.campaign.rulebook.classes
    stored = table.campaign.monsters.values_list("name", flat=True)
    assert {monster["name"] for monster in pack["monsters"]} <= set(stored)


@every("waiting.json")
@pytest.mark.sweep
def test_what_waited_on_a_phone_is_accepted_after_an_upgrade(file, tmp_path):
    """The character has 7 hit points and 115 credits. It loses 1, gains 30, and rolls twice."""
    (old := tmp_path / "old").write_bytes(
        gzip.decompress((file.parent / "site.sqlite3.gz").read_bytes())
    )
    server = Server(tmp_path)
    server.run("restore", old)
    with server:
        browser = Browser(server)
        browser.post("/accounts/login/", login="keeper", password="open the pod bay")
        answer = browser.post("/app/changes/", batch=file.read_text(encoding="utf-8")).json()
    assert answer["refusals"] == [""] * 4
    assert list(answer["amounts"].values()) == [{"hit-points": 6, "credits": 145}]


@every("everything.zip")
def test_a_released_download_of_everything_imports(db, file):
    person = PersonFactory()
    import_file(client_for(person), file.read_bytes())
    assert (person.seats.count(), person.characters.count()) == (1, 1)


@every("*-*.*")
def test_a_released_spreadsheet_imports_whole(db, file):
    client, table = client_for(PersonFactory()), file.stem.partition("-")[2]
    uid = import_file(client, file.read_bytes())[0].campaign.uid
    again = client.get(reverse("campaign_spreadsheet", args=[uid, table, "csv"])).content
    assert again == file.with_suffix(".csv").read_bytes()


UNDO_EACH = """
import json
from django.db import transaction
from campaigns.actions.edits import facts_of
from campaigns.actions.undo import undo
from campaigns.models import Change, Person
from django.apps import apps
from rules.engine.refusal import Refusal

referee, results = Person.objects.get(user__username="keeper"), []
for change in Change.objects.filter(undoable=True, undone=False).order_by("-id"):
    with transaction.atomic():
        try:
            undo(referee, change)
        except Refusal as refusal:
            results.append({"refused": str(refusal)})
            continue
        first_edits = {(edit.table, edit.row): edit for edit in change.edits.order_by("-id")}
        for edit in first_edits.values():
            row = apps.get_model("campaigns", edit.table).objects.filter(pk=edit.row).first()
            results.append({"was": edit.before, "now": row and facts_of(row)})
print(json.dumps(results))
"""


@every("site.sqlite3.gz")
@pytest.mark.sweep
def test_a_released_databases_changes_are_undone_or_refused(file, tmp_path):
    """Newest first, so that each finds what it wrote, unless something that stands came after."""
    (old := tmp_path / "old").write_bytes(gzip.decompress(file.read_bytes()))
    server = Server(tmp_path)
    server.run("restore", old)
    done = server.run("shell", "--no-imports", "--command", UNDO_EACH)
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    undone = [result for result in results if "refused" not in result]
    assert len(undone) > 10
    assert [result for result in undone if not within(result["was"], result["now"])] == []
    assert [result for result in results if "doesn't store" in result.get("refused", "")] == []


@pytest.mark.sweep
def test_a_key_that_a_release_used_stays_used(tmp_path):
    old = tmp_path / "old"
    old.write_bytes(gzip.decompress((RELEASES / "0.2.0" / "site.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(old)) as database, database:
        [(roll,)] = database.execute("SELECT min(id) FROM campaigns_roll")
        [(change, character)] = database.execute(
            "SELECT min(id), character_id FROM campaigns_change WHERE kind = 'character.create'"
        )
        database.execute("UPDATE campaigns_roll SET key = 'rolled' WHERE id = ?", [roll])
        database.execute("UPDATE campaigns_change SET key = 'made' WHERE id = ?", [change])
    server = Server(tmp_path)
    server.run("restore", old)
    server.run("backup", tmp_path / "new")
    receipts = users_rows(tmp_path / "new")["campaigns_receipt"]
    assert {receipt["key"]: receipt["result"] for receipt in receipts} == {
        "rolled": {"table": "roll", "row": roll},
        "made": {"table": "character", "row": character},
    }


RESTS_BEFORE_AND_AFTER_A_FOLD = """
import json
from campaigns.actions.roster import refold
from campaigns.models import Campaign, Rest

rests = Rest.objects.order_by("character", "first").values_list("character", "first", "last")
migrated = list(rests.all())
Rest.objects.all().delete()
for campaign in Campaign.objects.all():
    refold(campaign)
print(json.dumps([migrated, list(rests.all())]))
"""


def check_rests_are_those_of_the_log(server):
    done = server.run("shell", "--no-imports", "--command", RESTS_BEFORE_AND_AFTER_A_FOLD)
    migrated, folded = json.loads(done.stdout)
    assert migrated == folded != []
