"""Whatever is exported imports again, as the person who exported it would expect."""

import io
import json
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from campaigns.actions import characters, inventory, profile
from campaigns.exchange import files, portraits
from campaigns.models import Change, Character, Entry, Roll
from campaigns.queries.characters import characters_of

from ..factories import PersonFactory
from ..helpers import Table, client_for, import_file, preview, text_of
from .test_imports import roster_of


def url_of(table):
    return reverse("campaign_export", args=[table.campaign.uid])


def imported_by_a_newcomer(content, **options):
    person = PersonFactory()
    upload, said = import_file(client_for(person), content, **options)
    assert "It is all in." in said
    return person, upload.campaign


def on_another_connection(job):
    def run():
        try:
            job()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(run).result()


@pytest.mark.parametrize("kind", ["campaign", "log", "roster", "everything", "character"])
def test_a_download_made_during_play_is_of_one_moment(transactional_db, kind):
    table = Table()
    rook, client = table.add("Mara", "Rook"), client_for(table.holder("Mara"))
    table.play(rook)
    url = {
        "campaign": url_of(table),
        "everything": reverse("export_everything"),
        "character": reverse("character_export", args=[rook.uid]),
    }.get(kind) or reverse("campaign_spreadsheet", args=[table.campaign.uid, kind, "csv"])
    has_played = []

    def play():
        table.play(rook, table.add("Theo", "Latecomer"), outcome="failure")
        inventory.add_item(table.referee, rook, {"name": "Latecomer's axe"})

    def play_after_the_characters_are_read(execute, sql, *rest):
        result = execute(sql, *rest)
        if 'FROM "campaigns_character"' in sql and connection.in_atomic_block and not has_played:
            has_played.append(True)
            on_another_connection(play)  # It would time out if the download held the write lock.
        return result

    def contents(response):
        if kind != "everything":
            return response.getvalue()
        archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
        return [archive.read(name) for name in archive.namelist()]

    before = contents(client.get(url))
    with connection.execute_wrapper(play_after_the_characters_are_read):
        during = contents(client.get(url))
    assert before == during != contents(client.get(url))


@pytest.fixture
def mara(table):
    table.add("Theo", "Quill")
    table.add("Mara", "Rook")
    return table.holder("Mara")


def seat_and_characters(person):
    seat = person.seats.get()
    return seat.name, seat.role, [character.name for character in characters_of(person)]


@pytest.mark.parametrize("kind", ["campaign", "everything"])
def test_a_player_gets_their_own_seat_and_owns_their_copy(table, mara, kind):
    url = url_of(table) if kind == "campaign" else reverse("export_everything")
    person, copy = imported_by_a_newcomer(client_for(mara).get(url).getvalue())
    assert seat_and_characters(person) == ("Mara", "owner", ["Rook"])
    referee = copy.players.get(name=table.referee.name)
    assert (referee.role, referee.holders.count()) == ("referee", 0)


def test_a_referee_who_also_holds_a_players_seat_keeps_their_own(table, mara):
    table.seat("Theo").holders.add(table.referee)
    person, _ = imported_by_a_newcomer(table.client.get(reverse("export_everything")).getvalue())
    assert seat_and_characters(person) == (table.referee.name, "owner", [])


def test_another_seat_can_be_chosen(table, mara):
    content = client_for(mara).get(url_of(table)).getvalue()
    page = preview(client_for(PersonFactory()), content)
    assert "Your seat in The Ninth Colossus" in text_of(page)
    assert '<option value="3" selected>Mara</option>' in page.text
    person, _ = imported_by_a_newcomer(content, seat_0="2")
    assert seat_and_characters(person) == ("Theo", "owner", ["Quill"])


def test_a_download_too_old_to_name_its_seat_shows_it_by_its_characters(table, mara):
    archive = zipfile.ZipFile(
        io.BytesIO(client_for(mara).get(reverse("export_everything")).getvalue())
    )
    members = {name: archive.read(name) for name in archive.namelist()}
    data = json.loads(members[name := "campaigns/The Ninth Colossus.json"])
    del data["seat"]
    person, _ = imported_by_a_newcomer(files.write_zip(members | {name: files.write_json(data)}))
    assert seat_and_characters(person) == ("Mara", "owner", ["Rook"])


@pytest.fixture
def small_limits(monkeypatch):
    """Cut the limits on files to a tenth, so that a campaign passes them quickly."""
    monkeypatch.setattr(files, "MAX_BYTES", 2 * files.MEGABYTE)
    monkeypatch.setattr(files, "MAX_UNPACKED", 10 * files.MEGABYTE)


def noise(seed, length=50_000):
    """Return text that doesn't compress much."""
    return random.Random(seed).randbytes(length // 2).hex()


def saved_many_times(table, rook):
    """Store 120 saves of Rook's notes as an earlier release did, with both versions whole."""
    Change.objects.bulk_create(
        Change(
            campaign=table.campaign,
            character=rook,
            kind="character.profile",
            summary="Edited Rook's notes",
            before={"notes": noise(n)},
            after={"notes": noise(n + 1)},
        )
        for n in range(120)
    )


def rolled_many_times(table, rook):
    line = dict.fromkeys(("headline", "verdict", "consequence"), "")
    line |= {"total": 3, "amount": 0, "faces": [3]}
    Roll.objects.bulk_create(
        Roll(campaign=table.campaign, lines=[line | {"working": noise(n, 5_000)}])
        for n in range(1_000)
    )


def given_many_portraits(table, rook):
    for n in range(25):
        picture = Image.frombytes("RGB", (400, 400), random.Random(n).randbytes(480_000))
        picture.save(file := io.BytesIO(), "PNG")
        hero = characters.add_name_only(table.referee, rook.player, f"Hero {n}", 1)
        profile.set_portrait(table.referee, hero, portraits.shrink(io.BytesIO(file.getvalue())))


def written_about_at_length(table, rook, text=noise):
    Entry.objects.bulk_create(
        Entry(campaign=table.campaign, author=rook.player, kind="recap", title="A", body=text(n))
        for n in range(120)
    )


@pytest.mark.parametrize("kind", ["campaign", "everything"])
@pytest.mark.parametrize(
    ("grow", "left_out"),
    [
        (saved_many_times, "the earlier versions of long notes"),
        (rolled_many_times, "the oldest activity, rolls and fight logs"),
        (given_many_portraits, "some of the portraits' sharpness"),
        (written_about_at_length, "the ends of the longest notes"),
    ],
)
@pytest.mark.sweep
def test_a_campaign_past_the_limits_is_shortened_to_import_and_says_so(
    table, small_limits, kind, grow, left_out
):
    rook, client = table.add("Mara", "Rook"), table.client
    table.play(rook)
    profile.edit_profile(table.referee, rook, {"notes": noise(0, 20_000)})
    grow(table, rook)
    response = client.get(url_of(table) if kind == "campaign" else reverse("export_everything"))
    assert "(shortened)" in response["Content-Disposition"]
    notice = f"leaves out {left_out}."
    assert notice in text_of(client.get(table.campaign.get_absolute_url()))
    content = response.getvalue()
    assert notice in text_of(preview(client, content))
    _, copy = imported_by_a_newcomer(content)
    assert roster_of(client, copy) == roster_of(client, table.campaign)
    assert copy.entries.count() == table.campaign.entries.count()
    assert Character.objects.get(player__campaign=copy, name="Rook").notes == noise(0, 20_000)


def test_a_campaign_that_fits_when_zipped_loses_nothing(table, small_limits):
    """Brackets in a note are no part of the file's structure, however many there are."""
    written_about_at_length(table, table.add("Mara", "Rook"), lambda n: f"🚀{n}" + "[{," * 10_000)
    response = table.client.get(url_of(table))
    assert response["Content-Disposition"].endswith('Colossus.zip"')
    _, copy = imported_by_a_newcomer(response.getvalue())
    bodies = [list(c.entries.order_by("id").values_list("body")) for c in (copy, table.campaign)]
    assert bodies[0] == bodies[1]


def test_a_host_can_load_a_complete_copy_of_any_size(table, small_limits, tmp_path):
    saved_many_times(table, table.add("Mara", "Rook"))
    (file := tmp_path / "copy.zip").write_bytes(
        table.client.get(url_of(table) + "?complete").getvalue()
    )
    assert file.stat().st_size > files.MAX_BYTES
    person = PersonFactory()
    call_command("load", file, user=person.name)
    assert person.seats.get().campaign.changes.filter(before__notes=noise(0)).count() == 1
    with pytest.raises(CommandError, match="imported already"):
        call_command("load", file, user=person.name)
    with pytest.raises(CommandError, match="no account called “nobody”"):
        call_command("load", file, user="nobody")


def test_a_log_past_the_limit_of_rows_comes_in_parts_that_import(table, monkeypatch):
    monkeypatch.setattr(files, "MAX_ROWS", 5)
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    table.play(rook, quill, outcome="failure")
    table.play(rook, outcome="failure")
    first = table.play(rook, quill, outcome="continues", title="Hull")
    table.roll(table.play(rook, adventure=first.adventure.uid), quill, 20, 3)
    url = reverse("campaign_spreadsheet", args=[table.campaign.uid, "log", "csv"])
    archive = zipfile.ZipFile(io.BytesIO(table.client.get(url).getvalue()))
    assert archive.namelist() == ["log 1.csv", "log 2.csv"]
    copy = import_file(table.client, archive.read("log 1.csv"))[0].campaign
    import_file(
        table.client, archive.read("log 2.csv"), reverse("campaign_import", args=[copy.uid])
    )
    assert roster_of(table.client, copy) == roster_of(table.client, table.campaign)


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize("kind", ["roster", "log"])
def test_names_that_look_like_something_else_come_back(table, kind, format):
    names = ["Total", "Graveyard", "—", '"', "#REF!", "**Bo**", "Quill (dead)", "_x0041_", "n/a"]
    cast = [table.add(name, name) for name in names]
    table.play(*cast, outcome="failure", title="#N/A", date=timezone.localdate())
    url = reverse("campaign_spreadsheet", args=[table.campaign.uid, kind, format])
    _, copy = imported_by_a_newcomer(table.client.get(url).getvalue())
    assert roster_of(table.client, copy) == roster_of(table.client, table.campaign)
