"""An entry's dice, and showing things to the table."""

import re

import pytest
from django.urls import reverse

from campaigns.actions import showing, undo
from campaigns.models import Campaign, Roll, Showing
from campaigns.queries.entry_marks import dice_in, picture_mark
from campaigns.queries.showings import is_anything_on_show

from ...helpers import client_for, form_data, fresh, text_of


def buttons(client, entry):
    page = client.get(entry.get_absolute_url()).text
    return re.findall(r'name="((?:secret_)?dice)" value="([^"]+)"', page)


def tap(client, entry, **sent):
    page = {"Referer": entry.get_absolute_url()}
    return client.post(reverse("entry_tap", args=[entry.uid]), sent, headers=page, follow=True)


def on_screen(client, url):
    """Return the words of what is being shown on a screen."""
    return text_of(client.get(url, {"panel": "shown"}))


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("Take 2d6+1, or d20.", ["2d6+1", "d20"]),
        ("1d6*10 credits and 4d6kh3", ["1d6*10", "4d6kh3"]),
        ("1d6 - 3 of them flee; 1d8-1 stay", ["1d6", "1d8-1"]),
        ("R2D2, 3d printers, x.org/d20, d0, 999d6, 2d6ish", []),
        ("R2-D2, D4-K, d66, 1d66+1, 3d6x10ft", []),
        ("3d6x10, 2d4 x 1,000 or 1d8-1d4 xenos", ["3d6x10", "2d4 x 1,000", "1d8-1d4"]),
    ],
)
def test_dice_are_found_in_prose(text, dice):
    assert [found[0] for found in dice_in(text)] == dice


def test_dice_roll_into_the_log_and_secret_ones_in_secret(desk):
    entry = desk.write("Trap", "Take 2d1+3. `d4` [d8](/rules/)\n:::secret\n7d1 more\n:::")
    assert buttons(desk.maras, entry) == [("dice", "2d1+3")]
    assert buttons(desk.referees, entry) == [("dice", "2d1+3"), ("secret_dice", "7d1")]
    assert buttons(client_for(desk.table.holder("Gran", "spectator")), entry) == []
    for _ in range(2):
        assert "You rolled 5:" in text_of(tap(desk.maras, entry, dice="2d1+3", key="once"))
    assert "You rolled 7 in secret" in text_of(tap(desk.referees, entry, secret_dice="7d1"))
    desk.edit(entry, secret=True)
    tap(desk.referees, entry, dice="2d1+3")  # from a page that was drawn while it was public
    assert list(Roll.objects.order_by("id").values_list("secret", flat=True)) == [False, True, True]
    feed = text_of(desk.maras.get(desk.url("tonight_earlier")))
    assert "2d1+3 from the journal: 5" in feed
    assert "Trap" not in feed


def test_only_300_dice_in_an_entry_become_buttons(desk):
    assert len(buttons(desk.maras, desk.write("Many", "d6, d8\n" * 200))) == 300


def test_an_archived_campaign_offers_no_buttons(desk):
    entry = desk.write("Trap", "2d6")
    Campaign.objects.update(state=Campaign.State.ARCHIVED)
    assert buttons(desk.referees, entry) == []
    pages = "".join(
        desk.referees.get(url).text for url in (entry.get_absolute_url(), desk.url("journal"))
    )
    offers = ("Show to the table", ">Edit<", ">Delete<", "Write an entry")
    assert [offer for offer in offers if offer in pages] == []
    assert "is archived" in text_of(tap(desk.referees, entry, dice="2d6"))
    assert not Roll.objects.exists()


def test_an_entry_is_shown_put_away_and_opened_again(desk):
    entry = desk.write("Summons", "Come at once.\n:::secret\nForged.\n:::")
    screens = desk.url("tonight"), desk.rook.get_absolute_url()
    desk.referees.post(reverse("entry_show", args=[entry.uid]))
    tag = Showing.objects.get().tag
    assert {on_screen(desk.maras, url) for url in screens} == {
        "From the referee Summons Come at once."
    }
    desk.maras.post(desk.url("tonight_shown"), {"close": tag})
    assert on_screen(desk.maras, screens[1]) == ""
    desk.referees.post(desk.url("tonight_shown_stop"), {"showing": tag})
    assert on_screen(client_for(desk.table.holder("Theo")), screens[0]) == ""

    assert "shows Summons" in text_of(desk.maras.get(desk.url("tonight_earlier")))
    desk.maras.post(desk.url("tonight_shown"), {"open": tag})
    assert "Come at once." in on_screen(desk.maras, screens[1])
    showing.show_picture(desk.referee, desk.upload(), reveal=True)
    assert "A picture" in on_screen(desk.maras, screens[1])


def test_an_entry_that_is_made_secret_leaves_the_screens_and_the_feed(desk):
    entry = desk.write("Summons", "Come at once.")
    showing.show_entry(desk.referee, entry)
    counter = fresh(desk.campaign).counters["shown"]
    desk.edit(entry, secret=True)
    assert fresh(desk.campaign).counters["shown"] > counter
    desk.maras.post(desk.url("tonight_shown"), {"open": Showing.objects.get().tag})
    assert "Summons" not in desk.maras.get(desk.url("tonight")).text


def test_showing_a_secret_asks_first_and_can_be_undone(desk):
    picture = desk.upload()
    entry = desk.write("Summons", picture_mark(picture.tag), secret=True)
    for route, thing in (("entry_show", entry), ("entry_picture_show", picture)):
        url, page = reverse(route, args=[thing.uid]), {"Referer": desk.url("tonight")}
        question = desk.referees.post(url, headers=page, follow=True)
        assert desk.maras.get(picture.get_absolute_url()).status_code == 404
        assert desk.referees.post(url, form_data(question, "reveal")).url == desk.url("tonight")
        assert desk.maras.get(picture.get_absolute_url()).status_code == 200
        assert fresh(entry).secret == (thing is picture)
        undo.undo(desk.referee, desk.latest_change())
        assert fresh(entry).secret
        assert on_screen(desk.maras, desk.url("tonight")) == ""


def test_only_its_own_table_is_shown_a_thing(desk):
    showing.show_entry(desk.referee, desk.write("Summons"))
    assert "Summons" in on_screen(desk.maras, desk.url("tonight"))
    Showing.objects.update(table=2)
    assert on_screen(desk.maras, desk.url("tonight")) == ""


def test_a_notice_on_other_pages_leads_to_what_is_shown(desk, django_assert_num_queries):
    def noticed(client):
        pages = map(desk.url, ("roster", "journal", "market", "stash"))
        return {"is showing Summons" in text_of(client.get(page)) for page in pages}

    showing.show_entry(desk.referee, desk.write("Summons"))
    theos, shown = (
        client_for(desk.table.holder("Theo")),
        desk.campaign.changes.filter(kind="journal.show").get(),
    )
    assert (noticed(desk.maras), noticed(desk.referees)) == ({True}, {False})
    sent = form_data(desk.maras.get(desk.url("stash")), "stay") | {
        "close": Showing.objects.get().tag
    }
    answer = desk.maras.post(
        desk.url("tonight_shown"), sent, headers={"Referer": desk.url("stash")}
    )
    assert (answer.url, noticed(desk.maras), noticed(theos)) == (desk.url("stash"), {False}, {True})
    undo.undo(desk.referee, shown)
    assert noticed(theos) == {False}
    campaign = fresh(desk.campaign)
    with django_assert_num_queries(0):
        assert not is_anything_on_show(campaign)
