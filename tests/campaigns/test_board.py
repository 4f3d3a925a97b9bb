import io
import re
from html import unescape

import pytest
from django.test import Client
from django.urls import reverse
from PIL import Image

from campaigns.actions import adjustments, campaigns, characters, members, session_states, undo
from campaigns.actions.attendance import Part
from campaigns.exchange import board_picture
from campaigns.presenters.history import MEANINGS
from rules.engine import fold

from ..helpers import AWKWARD_NAME, client_for, form_data, fresh, text_of
from .test_cases import play, rows_of

LETTERS = {
    "": ".",
    "played": "p",
    "failed": "f",
    "broke": "B",
    "resting": "r",
    "coming": "c",
    "awaited": "a",
    "playing": "N",
    "dead": "X",
}


def get(table, route="roster", **query):
    return table.client.get(reverse(route, args=[table.campaign.uid]), query)


def cards(page):
    return [card for group in page.context["groups"] for card in group.cards]


def names(page):
    return [card.name for card in cards(page)]


def strips(page):
    every = page.context["history"].strips
    return {
        card.name: "".join(LETTERS[cell.mark] for cell in every[card.uid].cells)
        for card in cards(page)
    }


def share(table):
    campaigns.set_link(table.referee, table.campaign, "roster", on=True)
    return reverse("shared_roster", args=[fresh(table.campaign).roster_token])


@pytest.mark.parametrize("route", ["roster", "timeline"])
def test_the_strips_of_the_worked_log_are_drawn_without_a_fold(table, monkeypatch, route):
    play(table, rows_of("log.csv"))
    monkeypatch.delattr(fold, "fold")
    page = get(table, route)
    assert strips(page) == {
        "Ka'Reth": "ppppfBrrcc..",
        "Sister Oyelaran": "......pp....",
        "Brother Anselm": "Brrp.ppp....",
        "Ilsa Varn": "pppBrrrp....",
        "Dax Orrery": "....fpp.....",
        "Nine-of-Glass": "...pf.Brc...",
    }
    assert strips(get(table, route, show="fallen")) == {"Quill": ".pX........."}
    told = "Session 1: saw too much. Sessions 2 to 3: sat out. Session 4: played."
    assert told in page.text


def test_a_strip_follows_a_deleted_session_and_an_undone_one(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    table.roll(table.play(rook), rook, 20, 2)
    second, _, last = (table.play(quill, outcome="failure") for _ in range(3))
    assert strips(get(table))["Rook"] == "Brr....."
    session_states.cancel_session(table.referee, second)
    assert strips(get(table))["Rook"] == "Brr...."
    undo.undo(table.referee, last.changes.get())
    assert strips(get(table))["Rook"] == "Brc..."


def test_a_running_session_shows_who_is_playing_and_who_is_not(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    table.roll(table.play(rook), rook, 20, 2)
    table.play(quill, outcome="")
    assert strips(get(table)) == {"Rook": "Bcc..", "Quill": ".N..."}


def test_at_an_open_table_a_strip_shows_only_rest_that_was_served_and_the_soonest_end(table):
    table.house_rules(rest_counts="sessions-attended")
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    table.roll(table.play(rook), rook, 20, 3)
    table.play(quill, outcome="failure")
    table.play(table.add("Mara", "Spare"), outcome="failure")
    assert strips(get(table))["Rook"] == "B.raa.."


@pytest.mark.parametrize(("width", "columns"), [("on_laptop", 12), ("on_phone", 7)])
def test_paging_back_and_forth_passes_over_no_session(table, width, columns):
    rook = table.add("Mara", "Rook")
    for _ in range(23):
        table.play(rook, outcome="failure")
    history = get(table).context["history"]
    for direction in ("earlier", "later"):
        seen = set()
        while True:
            # A phone leaves out the last of the sessions to come.
            hidden = 1 if history.is_latest and width == "on_phone" else 0
            seen |= set(history.numbers[: len(history.numbers) - hidden][-columns:])
            if not (until := getattr(getattr(history, width), direction)):
                break
            history = get(table, until=until).context["history"]
        assert seen >= set(range(1, 24))
    assert history.is_latest


def test_a_session_number_that_makes_no_sense_is_named_and_the_rest_still_applies(table):
    table.add("Mara", "Rook"), table.add("Theo", "Quill")
    page = get(table, until="soon", q="quill")
    assert names(page) == ["Quill"]
    assert list(page.context["form"].errors) == ["until"]
    assert "Enter a whole number." in text_of(page)


def test_the_forecast_of_the_worked_log(table):
    play(table, rows_of("log.csv"))
    page = get(table, "forecast")
    assert [(group.stable.name, group.forecast) for group in page.context["groups"]] == [
        ("Theo", 40),
        ("Mara", 25),
        ("Idris", 0),
        ("Zoë", 0),
    ]
    assert "Theo 40% likely to need a spare" in text_of(get(table))
    assert "Idris 0%" in text_of(page)
    assert "Idris 0%" not in text_of(get(table))


def test_the_board_searches_filters_and_sorts(table):
    rook, quill = table.add("Zoë", "Rook"), table.add("Theo", "Quill")
    ash, gone = table.add("Zoë", "Ash"), table.add("Theo", "Gone")
    adjustments.adjust(table.referee, quill, {"rest": 1}, "Flu")
    adjustments.adjust(table.referee, ash, {"rest": 3}, "Flu")
    adjustments.adjust(table.referee, rook, {"streak": 3}, "From paper")
    adjustments.set_fate(table.referee, gone, "dead")
    assert names(get(table)) == ["Quill", "Rook", "Ash"]
    assert names(get(table, q="ZOE warrior")) == ["Rook", "Ash"]
    assert names(get(table, "table", status="resting")) == ["Quill", "Ash"]
    assert names(get(table, "table", status="dead")) == ["Gone"]
    assert names(get(table, q="gone")) == ["Gone"]
    assert names(get(table, sort="name")) == ["Ash", "Quill", "Rook"]
    assert names(get(table, sort="rest")) == ["Ash", "Quill", "Rook"]
    assert names(get(table, sort="risk"))[0] == "Rook"
    assert "Nobody here matches that." in text_of(get(table, q="nobody"))


def test_hit_points_change_in_place_but_only_ones_own(table):
    rook, _ = table.add("Zoë", "Rook"), table.add("Theo", "Quill")
    client = client_for(table.holder("Zoë"))
    here = reverse("table", args=[table.campaign.uid]) + "?q=warrior"
    page = client.get(here)
    assert re.findall(r'aria-label="(\w+) loses', page.text) == ["Rook"]
    sent = form_data(page, "stay") | {"direction": -1}
    answer = client.post(reverse("character_hp", args=[rook.uid]), sent, headers={"Referer": here})
    assert (answer.url, fresh(rook).hp) == (here, 6)


def test_the_hall_keeps_epitaphs(table):
    rook = table.add("Mara", "Rook")
    table.play(rook, outcome="failure")
    adjustments.set_fate(table.referee, rook, "retired")
    page = table.client.post(
        reverse("character_epitaph", args=[rook.uid]), {"epitaph": "Got out."}, follow=True
    )
    assert "Retired since session 1 · 0 successful adventures Got out." in text_of(page)


def test_the_history_of_someone_who_left_is_kept_with_the_dormant(table):
    table.play(table.add("Mara", "Rook"), table.add("Theo", "Quill"), outcome="failure")
    members.remove_player(table.referee, table.seat("Theo"))
    assert names(get(table)) == ["Rook"]
    assert strips(get(table, show="dormant")) == {"Quill": "f...."}
    assert "Out of play · 0 adventures" in text_of(get(table, show="dormant"))


def test_a_death_in_the_running_session_is_counted_once_and_ends_what_was_on_offer(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    adjustments.adjust(table.referee, rook, {"adventures": 2}, "From paper")
    assert "level 2 waiting" in text_of(get(table))
    table.play(Part(rook.player, rook, fate="dead"), quill, outcome="")
    assert "Playing 1 Dormant 0 Fallen 1" in text_of(get(table))
    assert "level 2 waiting" not in text_of(get(table))
    assert re.findall(r'aria-label="(\w+) loses', get(table, "tonight").text) == ["Quill"]


def test_a_new_campaign_shows_its_next_step_until_a_session_is_logged(table):
    assert "Next, gather your players." in text_of(get(table))
    mara = client_for(table.holder("Mara"))
    assert "Next, find a character for Mara." in text_of(get(table))
    assert "Next, get a character." in text_of(mara.get(table.campaign.get_absolute_url()))
    rook = table.add("Mara", "Rook")
    assert "Next, play session 1." in text_of(get(table))
    table.play(rook)
    assert "Next, " not in text_of(get(table))


def test_a_large_table_is_named_in_part_in_the_headline(table):
    for name in "ABCDE":
        adjustments.adjust(table.referee, table.add(name, name * 3), {"rest": 1}, "Flu")
    assert "Sitting out session 1: AAA, BBB, CCC and 2 more" in text_of(get(table))


def test_the_shared_link_shows_the_same_board_and_nothing_private(table):
    rook, gone = table.add("Mara", "Rook"), table.add("Mara", "Gone")
    table.roll(table.play(rook, notes="The vault code is 4471."), rook, 20, 2)
    adjustments.set_fate(table.referee, gone, "dead")
    table.client.post(reverse("character_epitaph", args=[gone.uid]), {"epitaph": "Knew 4471."})
    link = share(table)
    assert strips(Client().get(link)) == strips(get(table)) == {"Rook": "Bcc.."}
    for query in ("", "timeline/", "?beside=hp", "?show=fallen"):
        page = Client().get(link + query)
        assert 'id="live"' in page.text
        assert "4471" not in text_of(page)
        assert "/characters/" + rook.uid not in page.text
        assert " hp" not in text_of(page)


def unfurled(link):
    tags = re.findall(r'property="og:([a-z:]+)"\s+content="([^"]*)"', Client().get(link).text)
    return {name: unescape(content) for name, content in tags}


def test_the_shared_link_unfurls_with_a_picture_that_follows_the_roster(table):
    rook = table.add("Mara", AWKWARD_NAME + ' #panic("x")')
    link = share(table)
    before = unfurled(link)
    first_picture = Client().get(before["image"]).content
    table.roll(table.play(rook), rook, 20, 2)
    after = unfurled(link)
    assert (after["title"], after["description"]) == (
        "The Ninth Colossus",
        f"Sitting out session 2: {rook.name}",
    )
    assert after["image"].startswith("http://testserver/")
    assert after["image"] != before["image"]
    picture = Client().get(after["image"]).content
    assert picture != first_picture
    assert Image.open(io.BytesIO(picture)).size == (1200, 630)
    campaigns.set_link(table.referee, table.campaign, "roster", on=False)
    assert Client().get(after["image"]).status_code == 404


def test_the_picture_of_a_large_roster_leads_with_those_who_sit_out(table):
    assert Client().get(share(table) + "board.png").status_code == 200  # with nobody on it
    for number in range(8):
        last = characters.add_name_only(table.referee, table.seat(f"P{number}"), f"C{number}")
    adjustments.adjust(table.referee, last, {"rest": 2}, "Flu")
    shown = board_picture.contents(fresh(table.campaign))
    assert [row["name"] for row in shown["rows"]] == ["C7", "C0", "C1", "C2", "C3", "C4"]
    assert (shown["rows"][0]["state"], shown["more"]) == ("Sits out 2 more", 2)


def test_the_picture_has_a_shape_for_every_mark_of_the_board():
    marks = re.search(r"#let marks = \((.*?)\n\)", board_picture.LAYOUT.read_text(), re.S)[1]
    assert set(re.findall(r"^  (\w+):", marks, re.M)) == set(MEANINGS)
