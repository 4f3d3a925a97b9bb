import zlib

import pytest
from django.urls import reverse

from campaigns import access
from campaigns.actions import accounts, members, players
from campaigns.actions.scratchpad import save_scratchpad
from campaigns.models import Change, Receipt, Scratchpad
from campaigns.models.base import MAX_NOTES
from campaigns.queries.records import dump

from ...helpers import client_for, form_data, fresh, text_of


def tonight(table):
    return f"{reverse('tonight', args=[table.campaign.uid])}?stage=prep"


def send(table, text, *grew_from):
    """Save as the script does."""
    sent = {"text": text, "seen": " ".join(str(zlib.crc32(old.encode())) for old in grew_from)}
    address = reverse("tonight_scratchpad", args=[table.campaign.uid])
    return table.client.post(address, sent, headers={"Accept": "application/json"})


def stored():
    return Scratchpad.objects.get().text


def test_saving_keeps_the_text_as_typed_and_moves_only_the_referees_scratchpads(table):
    before, changes = fresh(table.campaign).counters, Change.objects.count()
    answer = send(table, "\n  Door 5 \r\n\r\n", "").json()
    after = fresh(table.campaign).counters
    assert stored() == "\n  Door 5 \n\n"
    assert after == before | {"referee.scratchpad": answer["revision"]}
    assert (Change.objects.count(), Receipt.objects.count()) == (changes, 0)


def test_two_devices_lose_no_line_and_a_lost_answer_repeats_none(table):
    send(table, "Door 5", "")
    send(table, "Door 5\nFrom the phone", "Door 5")
    assert send(table, "Door 5\nFrom the laptop", "Door 5").json()["added"] == "\nFrom the phone"
    both = "Door 5\nFrom the laptop\nFrom the phone"
    assert stored() == both
    send(table, "Half a thou", both)
    send(table, "Half a thought", both, "Half a thou")
    assert stored() == "Half a thought"


def test_without_scripts_it_is_a_form_and_too_much_text_is_handed_back(table):
    address = reverse("tonight_scratchpad", args=[table.campaign.uid])
    here = {"Referer": tonight(table)}
    panel = table.client.get(f"{tonight(table)}&panel=scratchpad")
    form = form_data(panel, "text") | {"text": "Door 5"}
    assert table.client.post(address, form, headers=here).url == tonight(table)
    too_much = "x" * (MAX_NOTES + 1)
    assert "They have 50,001" in send(table, too_much, "Door 5").json()["refusal"]
    page = table.client.post(address, form | {"text": too_much}, headers=here)
    assert "Your notes can hold 50,000 characters" in text_of(page)
    assert too_much in page.text
    assert stored() == "Door 5"


def test_nobody_else_sees_it_nor_its_writer_once_demoted(table):
    idris, mara = table.holder("Idris", "referee"), table.holder("Mara")
    save_scratchpad(idris, table.campaign, "MARKER")

    def is_shown_to(person):
        return "MARKER" in client_for(person).get(tonight(table)).text

    assert [is_shown_to(person) for person in (idris, table.referee, mara)] == [True, False, False]
    members.set_role(table.referee, table.seat("Idris"), "player")
    assert not is_shown_to(idris)
    assert not dump(access.member(idris, table.campaign))["scratchpads"]
    members.set_role(table.referee, table.seat("Idris"), "referee")
    assert is_shown_to(idris)


def hand_the_seat_on(table, idris):
    members.set_role(table.referee, table.seat("Idris"), "player")
    players.reissue_link(table.referee, table.seat("Idris"), detach_account=True)


@pytest.mark.parametrize(
    "lose_the_seat",
    [
        hand_the_seat_on,
        lambda table, idris: members.remove_player(table.referee, table.seat("Idris")),
        lambda table, idris: accounts.erase(idris),
    ],
)
def test_it_goes_when_its_referee_loses_the_seat(table, lose_the_seat):
    idris = table.holder("Idris", "referee")
    save_scratchpad(idris, table.campaign, "MARKER")
    players.reissue_link(table.referee, table.seat("Idris"))  # which their account keeps
    assert stored() == "MARKER"
    lose_the_seat(table, idris)
    assert not Scratchpad.objects.exists()
