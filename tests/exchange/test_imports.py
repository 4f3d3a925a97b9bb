"""Importing spreadsheets through the pages, and exporting them."""

import io

import pytest
from django.urls import reverse
from openpyxl import load_workbook

from campaigns import access
from campaigns.actions import adjustments, campaigns, imports, session_states
from campaigns.actions.attendance import Part
from campaigns.exchange import reading
from campaigns.models import Campaign, Character, Session

from ..factories import PersonFactory
from ..helpers import AWKWARD_NAME, client_for, fresh, import_file, preview, text_of
from .test_spreadsheets import HEAD, LOG, ROSTER


def sheet_of(client, campaign, table, format="csv"):
    return client.get(
        reverse("campaign_spreadsheet", args=[campaign.uid, table, format])
    ).getvalue()


def roster_of(client, campaign):
    """Return the roster as it is stored, which is what the pages show."""
    rows = Character.objects.filter(player__campaign=campaign, deleted=None)
    return sorted(
        (c.player.name, c.name, c.level, c.standing.status, c.streak, c.rest, c.adventures)
        for c in rows
    )


def expected(text):
    rows = (line.split(",") for line in text.splitlines()[1:])
    return sorted(
        (p, c, int(level), s, int(k), int(r), int(a)) for p, c, level, s, k, r, a, _ in rows
    )


def onto(table):
    return reverse("campaign_import", args=[table.campaign.uid])


def test_a_log_is_previewed_and_then_imported(db):
    client = client_for(PersonFactory())
    shown = text_of(preview(client, LOG + ",,,,,,,,,,\n", name="Ninth.csv"))
    assert "Ninth: 4 players, 7 characters, 8 sessions and 20 sanity checks." in shown
    assert "Sanity roll Sanity roll 17" in shown
    assert "Ka'Reth Mara · Warrior 2 Sits out 2" in shown
    assert not Campaign.objects.exists()
    upload, said = import_file(client, LOG)
    assert "It is all in." in said
    assert roster_of(client, upload.campaign) == expected(ROSTER)
    assert "Warrior 2 · name only" in text_of(client.get(upload.result_url))
    assert not any(
        check.disputed for session in Session.objects.all() for check in session.checks.all()
    )
    assert "imported already" in import_file(client, LOG)[1]
    assert Campaign.objects.count() == 1


def test_one_bad_row_imports_nothing(table):
    upload, said = import_file(table.client, LOG + "9,,,success,Mara,Zed,,7,,,\n", onto(table))
    assert "Row 27: Level “7”" in said
    assert (upload.done, table.campaign.players.count(), Session.objects.count()) == (False, 1, 0)


def test_an_import_that_is_stopped_half_way_leaves_nothing(db):
    person = PersonFactory()
    found = reading.read(LOG.encode(), reading.Options(owner="Ref"))
    steps = imports.import_upload(
        person, imports.keep_upload(person, "", b"", None), found.campaigns
    )
    next(steps), next(steps)
    assert Character.objects.count() == 7
    steps.close()
    assert (Campaign.objects.count(), Character.objects.count()) == (0, 0)


@pytest.mark.parametrize("overlap", [True, False])
def test_a_log_that_has_grown_adds_only_its_new_sessions(table, overlap):
    lines = LOG.splitlines(keepends=True)
    import_file(table.client, "".join(lines[:10]), onto(table))  # which ends in mid-adventure
    rest = LOG if overlap else "".join(lines[:1] + lines[10:])
    assert import_file(table.client, rest, onto(table))[0].done
    assert [s.number for s in table.campaign.sessions.order_by("position")] == list(range(1, 9))
    ilsa = Character.objects.get(name="Ilsa Varn")
    # Her dice for session 4 are on her row for session 3.
    assert ilsa.checks.get(session__number=4).state == ("rolled" if overlap else "owed")
    if overlap:
        assert roster_of(table.client, table.campaign) == expected(ROSTER)
    assert "There is nothing new in it" in text_of(preview(table.client, LOG + "\n", onto(table)))


def test_numbers_that_clash_are_refused_unless_numbered_on(table):
    table.play(table.add("Mara", "Rook"), outcome="failure")
    second_book = HEAD + "1,won,mara,ROOK,2,5\n"
    assert "has none like this one" in import_file(table.client, second_book, onto(table))[1]
    assert import_file(table.client, second_book, onto(table), renumber="on")[0].done
    assert roster_of(table.client, table.campaign) == [("Mara", "Rook", 1, "ready", 2, 0, 1)]


def test_skipped_numbers_are_kept_and_can_be_filled_in(table):
    import_file(table.client, HEAD + "3,lost,A,B\n7,lost,A,B\n8,lost,A,B\n", onto(table))
    character = Character.objects.get()
    table.play(character, past=True, place=5)
    table.play(character)
    assert [s.number for s in table.campaign.sessions.order_by("position")] == [3, 5, 7, 8, 9]


def test_the_page_asks_which_way_round_a_date_is(table):
    text = "Session,Date,Outcome,Player,Character\n1,2/3/2026,lost,A,B"
    assert "Say whether the day or the month" in import_file(table.client, text, onto(table))[1]
    import_file(table.client, text, onto(table), date_order="month-first")
    assert str(Session.objects.get().date) == "2026-02-03"


def test_a_guest_previews_pasted_cells_and_imports_them_after_signing_up(db, client):
    cells = 'Player\tCharacter\tLevel\n"Big" Al\tRook\tWarrior 2\n'
    page = client.post("/import/", {"cells": cells}, follow=True)
    assert "Make an account to import it" in text_of(page)
    client.post(reverse("account_signup"), {"username": "ref", "password1": "open the pod bay"})
    client.post(page.request["PATH_INFO"], {"import": ""})
    rook = Character.objects.get()
    assert (rook.player.name, rook.level, rook.intended_class) == ('"Big" Al', 2, "warrior")
    assert client.get(reverse("character_edit", args=[rook.uid])).status_code == 200


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize("kind", ["roster", "log"])
def test_exported_spreadsheets_keep_text_as_text_and_import_again(table, kind, format):
    names = ["=1+1", AWKWARD_NAME, "'=SUM(A1)", "-", "@home", "007", 'a "b", c; d']
    cast = [table.add("+Mara" if n % 2 else "Theo", name) for n, name in enumerate(names)]
    first = table.play(*cast[:3], outcome="continues", title="=Hull")
    table.play(cast[3], outcome="continues", title="=Hull")
    parts = Part(cast[1].player, cast[1], "dead"), Part(cast[4].player, cast[4], left_out=True)
    ended = table.play(*parts, cast[5], adventure=first.adventure.uid)
    for character, dice in ((cast[0], (20, 4)), (cast[2], (3,)), (cast[5], (2,))):
        table.roll(ended, character, *dice)
    table.play(cast[6], outcome="failure", same_evening=True)

    content = sheet_of(table.client, table.campaign, kind, format)
    if format == "xlsx":
        cells = [c for row in load_workbook(io.BytesIO(content)).active.iter_rows() for c in row]
        assert {cell.data_type for cell in cells if cell.value in names} == {"s"}
    else:
        assert b",'=1+1," in content
    copy = import_file(table.client, content)[0].campaign
    assert roster_of(table.client, copy) == roster_of(table.client, table.campaign)
    assert "nothing new" in text_of(preview(table.client, content, onto(table)))


def test_a_change_while_the_file_was_being_read_stops_the_import(table):
    upload = imports.keep_upload(table.referee, "", b"", fresh(table.campaign))
    table.seat("Mara")
    with pytest.raises(Exception, match="changed just now"):
        list(imports.import_upload(table.referee, upload, []))
    assert access.upload(table.referee, upload.uid)[0].done is False


def numbers(table):
    counted = table.campaign.sessions.filter(state="closed").order_by("position")
    return [session.number for session in counted]


def test_a_deleted_session_takes_its_gap_with_it(table):
    rows = HEAD + "1,lost,A,B\n2,lost,A,B\n5,lost,A,B\n"
    import_file(table.client, rows, onto(table))
    character, fifth = Character.objects.get(), Session.objects.get(number=5)
    table.play(character, session=fifth, past=True, place=4, number=5, outcome="failure")
    assert numbers(table) == [1, 2, 4]
    session_states.cancel_session(table.referee, fifth)
    import_file(table.client, rows + "6,lost,A,B\n", onto(table))
    table.play(character, past=True, place=3)
    assert numbers(table) == [1, 2, 3, 5, 6]


def test_rows_that_differ_from_the_log_are_named_and_change_nothing(table):
    import_file(table.client, HEAD + "1,won,A,B,1,owed\n2,lost,A,B\n", onto(table))
    grown = HEAD + "1,won,A,B,1,20,3\n2,won,A,B\n3,lost,A,B\n"
    assert "Rows 2 and 3: This isn't what" in text_of(preview(table.client, grown, onto(table)))
    import_file(table.client, grown, onto(table))
    assert roster_of(table.client, table.campaign) == [("A", "B", 1, "owed", 3, 0, 1)]
    again = preview(table.client, HEAD + "1,lost,A,B\n2,won,A,B\n", onto(table), renumber="on")
    assert "Row 2: The log already ends with" in text_of(again)


def test_a_later_file_carries_on_a_named_adventure(table):
    head = "Session,Title,Adventure,Outcome,Player,Character\n"
    for rows in ("1,Arrival,Hull,continues,A,Early", "2,Rats,hull,success,B,Late"):
        import_file(table.client, head + rows, onto(table))
    assert [c.adventures for c in Character.objects.all()] == [1, 1]


def test_a_check_that_held_after_an_adjustment_imports_again(table):
    rook = table.add("Mara", "Rook")
    table.roll(table.play(rook), rook, 1)
    adjustments.adjust(table.referee, rook, {"streak": 0}, "A holiday")
    table.roll(table.play(rook), rook, 17)
    copy = import_file(table.client, sheet_of(table.client, table.campaign, "log"))[0].campaign
    assert roster_of(table.client, copy) == [("Mara", "Rook", 1, "ready", 2, 0, 2)]


def test_everything_keeps_a_character_whose_campaign_was_deleted(table):
    table.add("Mara", "Rook")
    client = client_for(table.holder("Mara"))
    campaigns.set_state(table.referee, table.campaign, "deleted")
    download = client.get(reverse("export_everything")).getvalue()
    assert import_file(client, download)[0].character.name == "Rook"


def test_an_attendance_grid_is_imported_with_the_outcome_that_is_chosen(table):
    grid = "Player,Character,Notes,S1,S2\nInes,Odile,Hums,x,x\nTam,Quill,,x,\n"
    assert "doesn't say how a session ended" in text_of(preview(table.client, grid, onto(table)))
    import_file(table.client, grid, onto(table), outcome="failure")
    assert [s.outcome for s in table.campaign.sessions.all()] == ["failure", "failure"]
    assert Character.objects.get(name="Odile").notes == "Hums"
    grown = "Player,Character,S1,S2,S3\nInes,Odile,x,x,\nTam,Quill,x,,won\n"
    import_file(table.client, grown, onto(table), outcome="failure")
    assert numbers(table) == [1, 2, 3]
    assert Character.objects.get(name="Quill").adventures == 1
