import pytest
from django.urls import reverse

from campaigns.actions import adjustments, checks
from campaigns.models import Check
from rules.engine.refusal import Refusal

from ..helpers import client_for, confirm, fresh, scripted, text_of


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


def type_dice(table, check, **dice):
    return table.client.post(reverse("check_enter", args=[check.uid]), dice, follow=True)


def test_a_broken_check_shows_its_sum_rest_and_quirk_and_offers_a_character(table, rook):
    session = table.play(rook)
    checks.roll_checks(table.referee, session, dice=scripted(18, 2, 1))
    text = text_of(client_for(table.holder("Mara")).get(session.get_absolute_url()))
    assert "20 Rook (Mara) · Saw too much, and sits out 2 sessions" in text
    assert "d20 (18) + level 1 + streak 1, against 20. Rest: d4 (2)." in text
    assert "New quirk: counts the doors." in text
    assert "Mara needs a character for session 2 Build one" in text


def test_a_player_rolls_their_own_and_the_referee_the_rest(table, rook):
    quill = table.add("Theo", "Quill")
    session = table.play(rook, quill)
    checks.roll_checks(table.holder("Mara"), session, dice=scripted(17))
    assert [fresh(c).standing.status for c in (rook, quill)] == ["ready", "owed"]
    checks.roll_checks(table.referee, session, dice=scripted(3))
    assert [check.face for check in session.checks.all()] == [17, 3]


def test_a_typed_rest_roll_is_exact(table, rook):
    type_dice(table, table.play(rook).checks.get(), face=18, rest=3)
    assert fresh(rook).rest == 3


@pytest.mark.parametrize(
    ("dice", "field", "message"),
    [
        ({"face": 21}, "face", "A d20 shows 1 to 20, not 21."),
        ({"face": ""}, "face", "Type what the d20 shows."),
        ({"face": 18}, "rest", "That makes 20, which breaks. Type the d4 for rest."),
        ({"face": 18, "rest": 5}, "rest", "A d4 shows 1 to 4, not 5."),
        ({"face": 17, "rest": 2}, "rest", "That makes 19, which holds. Leave the rest roll empty."),
    ],
)
def test_bad_dice_are_refused_beside_their_field(table, rook, dice, field, message):
    page = type_dice(table, table.play(rook).checks.get(), **dice)
    assert page.context["checks"][0][1].errors == {field: [message]}
    assert Check.objects.get().state == "owed"


def test_the_rest_die_is_rolled_on_request_and_can_be_the_characters_own(table, rook):
    adjustments.adjust(table.referee, rook, {"rest_die": 8}, "")
    check = table.play(rook).checks.get()
    checks.enter_check(table.referee, check, 18, roll_rest=True, dice=scripted(7, 1))
    assert fresh(rook).rest == 7


def test_a_settled_check_stands_unless_the_referee_corrects_it(table, rook):
    check, mara = table.roll(table.play(rook), rook, 18, 4), table.holder("Mara")
    with pytest.raises(Refusal, match="already settled"):
        checks.enter_check(mara, check, 1)
    url = reverse("check_enter", args=[check.uid])
    assert client_for(mara).post(url, {"face": 1, "correct": "yes"}).status_code == 404
    assert "Rook no longer sits out." in confirm(table.client, url, face=8, correct="yes")
    assert (fresh(rook).rest, fresh(rook).streak, fresh(rook).quirks) == (0, 1, [])


def test_a_waived_check_leaves_the_streak(table, rook):
    checks.waive_check(table.referee, table.play(rook).checks.get())
    assert (fresh(rook).standing.status, fresh(rook).streak) == ("ready", 1)


def test_a_late_check_belongs_to_its_own_session(table, rook):
    first = table.play(rook)
    table.play(table.add("Theo", "Quill"))
    table.roll(first, rook, 20, 3)
    assert fresh(rook).rest == 2


def test_a_verdict_that_would_now_differ_stands_until_re_judged(table, rook):
    first, second = table.play(rook), table.play(rook)
    later = table.roll(second, rook, 17, 2)  # 17 + level 1 + streak 2 breaks
    table.roll(first, rook, 20, 1)  # so its streak was really 1
    assert fresh(rook).rest == 3
    assert "this roll would hold" in text_of(table.client.get(second.get_absolute_url()))
    assert checks.enter_check(table.referee, later, 17, 1, correct=True).streak == 2
    checks.rejudge_check(table.referee, later, dice=scripted())
    assert (fresh(later).face, fresh(later).broke, fresh(rook).rest) == (17, False, 1)


def test_quirks_can_be_replaced_or_switched_off(table, rook):
    table.house_rules(quirk_table=["fears spoons"])
    assert table.roll(table.play(rook), rook, 20, 1).quirk == "fears spoons"
    table.house_rules(quirks=False)
    quill = table.add("Theo", "Quill")
    assert table.roll(table.play(quill), quill, 20, 1).quirk == ""
