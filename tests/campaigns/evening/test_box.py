import pytest
from django.urls import reverse

from campaigns.models import Note, Roll
from campaigns.models.notes import MAX_NOTE

from ...helpers import client_for, every_form, text_of


@pytest.fixture
def send(table):
    url = reverse("rolls", args=[table.campaign.uid])
    referee = table.client
    return lambda client=referee, **sent: client.post(url, sent, follow=True)


def box_on(page):
    return next(form for form in every_form(page) if {"text", "faces"} <= form.keys())


def rolled():
    return [roll.lines[0]["headline"] for roll in Roll.objects.order_by("id")]


def test_the_box_tells_dice_tables_and_notes_apart(table, send):
    table.own_table("Loot", "A bolt")
    table.own_table("Loot of kings", "A crown")
    table.own_table("2d6 omens", "Crows")
    for text in ("2d6+1 sneak past", "LOOT", "2d6 omens", "urban surprise"):
        send(text=text)
    assert "Rolled “Loot of kings”" in text_of(send(text="loot o"))
    assert rolled() == ["sneak past", "Loot", "2d6 omens", "Urban surprise", "Loot of kings"]
    sentences = ["3 guards at the door", "Loot the bodies later", "3d printer found", "40"]
    for text in [*sentences, "note: d20 is the room's name"]:
        send(text=text)
    written = list(Note.objects.order_by("id").values_list("text", flat=True))
    assert written == [*sentences, "d20 is the room's name"]


def test_what_the_box_refuses_stays_in_it_with_the_reason(table, send):
    table.own_table("Loot", "A bolt")
    table.own_table("Locks", "Rusted")
    refusals = {
        "1d0": "A die has from 1 to 1,000 sides.",
        "9999999d6": "At most 100 dice",
        "2d6+": "can't be read as dice",
        "d": "can't be read as dice",
        "lo": "“lo” could be Locks or Loot.",
        "Morale": "A referee rolls morale under More, in a fight.",
        "": "Type dice such as 2d6+1",
        "a" * (MAX_NOTE + 1): "at most 2,000 characters",
    }
    for text, reason in refusals.items():
        page = send(text=text)
        assert reason in text_of(page)
        assert box_on(page)["text"] == [text]
    assert "A d6 shows 1 to 6, not 7." in text_of(send(text="2d6", faces="3 7"))
    assert "takes no real dice" in text_of(send(text="Hello", faces="3"))
    assert (Roll.objects.count(), Note.objects.count()) == (0, 0)


def test_a_quick_die_leaves_a_half_typed_note_and_the_secret_switch_stays(table, send):
    page = send(quick="d20", text="The door is", faces="17", secret="on")
    box = box_on(page)
    assert (box["text"], box["faces"], box["secret"]) == (["The door is"], [""], ["on"])
    roll = Roll.objects.get()
    assert (roll.lines[0]["total"], roll.typed, roll.secret) == (17, True, True)
    send(**box)
    assert Note.objects.get().secret


def test_the_old_fields_are_only_ever_dice(table, send):
    send(expression="d6", label="Loot")
    assert "can't be read as dice" in text_of(send(expression="hello"))
    assert (rolled(), Note.objects.count()) == (["Loot"], 0)


def test_a_player_has_no_secrets_and_a_spectator_no_box(table, send):
    table.own_table("Xyzzy plot", "Treason", secret=True)
    player, spectator = client_for(table.holder("Mara")), table.holder("Gran", "spectator")
    assert send(player, text="Mine", secret="on").status_code == 404
    assert "Xyzzy" not in send(player, text="xyz").text
    assert (Note.objects.get().text, rolled()) == ("xyz", [])
    assert send(client_for(spectator), text="Hello").status_code == 404
    tonight = reverse("tonight", args=[table.campaign.uid])
    assert "box-form" not in client_for(spectator).get(tonight).text
    send(text="xyz")
    assert Roll.objects.get().secret
