"""Being left out of the party holds until that adventure ends."""

import pytest

from campaigns.actions.attendance import Part
from campaigns.models import Check
from campaigns.queries.sessions import seat_key

from ...helpers import OpenForm
from .helpers import correction, credit


def leave_out(character):
    return {f"{seat_key(character.player)}-out": "on"}


def test_being_left_out_holds_through_to_be_continued(table, hesper, quill):
    OpenForm(table).send(leave_out(hesper), outcome="continues", date="")
    OpenForm(table).send(outcome="continues", date="")
    OpenForm(table).send(outcome="success")
    assert (credit(hesper, quill), Check.objects.get().character) == ([0, 1], quill)
    OpenForm(table).send(outcome="success", same_evening="on")
    assert credit(hesper, quill) == [1, 2]


def test_being_left_out_holds_through_a_second_character(table, hesper, quill):
    wren, seat, form = table.add("Bo", "Wren"), seat_key(hesper.player), OpenForm(table)
    form.send(leave_out(hesper) | {seat: hesper.uid}, another=seat)
    form.send({seat: wren.uid})
    OpenForm(table).send(outcome="success")
    assert credit(hesper, wren, quill) == [0, 1, 1]


@pytest.mark.parametrize("carries_on", [False, True])
def test_being_left_out_holds_from_start_to_end(table, hesper, quill, carries_on):
    unfinished = table.play(hesper, quill, outcome="continues").adventure
    OpenForm(table).send(leave_out(hesper), adventure=unfinished.uid if carries_on else "")
    OpenForm(table).send(outcome="success")
    assert credit(hesper, quill) == [0, 1]


def test_being_left_out_can_be_taken_back(table, hesper, quill):
    first = table.play(Part(hesper.player, hesper, left_out=True), quill, outcome="continues")
    OpenForm(table).send({f"left_out-{first.adventure.uid}": []}, outcome="success")
    assert credit(hesper, quill) == [1, 1]


def test_being_left_out_of_one_adventure_says_nothing_of_another(table, hesper, quill):
    table.play(Part(hesper.player, hesper, left_out=True), quill, outcome="continues")
    other = table.play(hesper, outcome="continues").adventure
    OpenForm(table).send(adventure=other.uid, outcome="success")
    assert credit(hesper) == [1]


def test_being_left_out_does_not_pass_to_the_next_pick(table, hesper, quill):
    table.play(Part(hesper.player, hesper, left_out=True), quill, outcome="")
    wren = table.add("Bo", "Wren")
    OpenForm(table).send({seat_key(wren.player): wren.uid}, outcome="success")
    assert credit(hesper, wren) == [0, 1]


@pytest.mark.parametrize("is_over", [False, True])
def test_a_correction_of_who_is_left_out_reaches_the_end(table, hesper, quill, is_over):
    first = table.play(hesper, quill, outcome="continues")
    table.play(quill, outcome="continues", adventure=first.adventure.uid)
    if is_over:
        OpenForm(table).send(outcome="success")
    form = correction(table, first)
    form.send(leave_out(hesper))
    if is_over:
        form.agree()
    else:
        OpenForm(table).send(outcome="success")
    assert credit(hesper, quill) == [0, 1]
    form = correction(table, first)
    form.send({f"{seat_key(hesper.player)}-out": []})
    form.agree()
    assert credit(hesper, quill) == [1, 1]


def test_being_left_out_holds_into_a_forgotten_ending(table, hesper, quill):
    first = table.play(Part(hesper.player, hesper, left_out=True), quill, outcome="continues")
    table.play(quill, adventure=first.adventure.uid, past=True, place=2)
    assert credit(hesper, quill) == [0, 1]


@pytest.mark.parametrize(("said", "adventures"), [({}, 0), ({"left_out": False}, 1)])
def test_the_api_holds_someone_out_until_it_is_unsaid(table, api, hesper, quill, said, adventures):
    log = f"/campaigns/{table.campaign.uid}/sessions"
    cast = [{"character": hesper.uid, "left_out": True}, {"character": quill.uid}]
    first = api("post", log, played=cast, outcome="continues")
    cast[0] = {"character": hesper.uid} | said
    api("post", log, played=cast, outcome="success", adventure=first["adventure"])
    assert credit(hesper, quill) == [adventures, 1]
