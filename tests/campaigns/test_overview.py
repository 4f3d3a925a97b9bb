from fractions import Fraction
from itertools import product

import pytest
from django.urls import reverse

from campaigns.actions import adjustments, characters
from rules.engine import fold
from rules.engine.fold import Standing
from rules.engine.forecast import chance_of_nobody_ready
from rules.engine.house_rules import DEFAULT_RULES

from ..helpers import form_data, fresh, text_of
from .test_cases import play, rows_of


def get(table, route, **query):
    return table.client.get(reverse(route, args=[table.campaign.uid]), query)


def test_the_timeline_of_the_worked_log(table):
    play(table, rows_of("log.csv"))
    letters = {
        "": ".",
        "played": "p",
        "failed": "f",
        "broke": "B",
        "resting": "r",
        "coming": "c",
        "dead": "X",
    }
    rows = get(table, "timeline").context["timeline"].rows
    assert {row.name: "".join(letters[cell.mark] for cell in row.cells) for row in rows} == {
        "Ka'Reth": "ppppfBrrcc.",
        "Sister Oyelaran": "......pp...",
        "Brother Anselm": "Brrp.ppp...",
        "Quill": ".pX........",
        "Ilsa Varn": "pppBrrrp...",
        "Dax Orrery": "....fpp....",
        "Nine-of-Glass": "...pf.Brc..",
    }


def test_the_timeline_comes_in_windows(table):
    rook = table.add("Mara", "Rook")
    for _ in range(14):
        table.play(rook, outcome="failure")
    latest = get(table, "timeline").context["timeline"]
    assert [column.number for column in latest.columns] == list(range(3, 18))
    earlier = get(table, "timeline", until=latest.earlier).context["timeline"]
    assert ([column.number for column in earlier.columns], earlier.earlier, earlier.later) == (
        [1, 2],
        None,
        14,
    )


@pytest.mark.parametrize(
    ("level", "streak", "other_rest"), list(product((1, 3), (0, 4, 19), (0, 1, 2)))
)
def test_the_forecast_equals_playing_out_every_roll(level, streak, other_rest):
    start = [fold.Adjustment(1, streak=streak), fold.Adjustment(2, rest=other_rest)]
    stranded = 0
    for face, rest in product(range(1, 21), range(1, 5)):
        verdict = fold.Verdict(1, rest if face + level + streak + 1 >= 20 else 0)
        night = fold.Session(1, 1, "success", (fold.Played(1, 1, level),), (verdict,))
        stranded += all(s.rest for s in fold.fold({1: 1, 2: 1}, [*start, night]).standings.values())
    stable = [(level, Standing(streak=streak)), (1, Standing(rest=other_rest))]
    assert chance_of_nobody_ready(stable, DEFAULT_RULES) == Fraction(stranded, 80)


def test_the_forecast_of_the_worked_log(table):
    play(table, rows_of("log.csv"))
    page = get(table, "forecast")
    assert {f.player: f.chance for f in page.context["forecasts"]} == {
        "Idris": 0,
        "Mara": 25,
        "Theo": 40,
        "Zoë": 0,
    }
    assert "Ka'Reth sits out 2 more · back for 11" in text_of(page)


def test_the_table_searches_filters_and_changes_hit_points_in_place(table):
    rook, quill = table.add("Zoë", "Rook"), table.add("Theo", "Quill")
    adjustments.adjust(table.referee, quill, {"rest": 1}, "Flu")
    for query, found in (({"q": "ZOË warrior"}, [rook]), ({"status": "resting"}, [quill])):
        assert [row[1] for row in get(table, "table", **query).context["page"]] == found
    here = reverse("table", args=[table.campaign.uid]) + "?q=rook"
    sent = form_data(table.client.get(here), "stay") | {"direction": -1}
    assert (
        table.client.post(
            reverse("character_hp", args=[rook.uid]), sent, headers={"Referer": here}
        ).url
        == here
    )
    assert fresh(rook).hp == 6


def test_the_hall_keeps_epitaphs(table):
    rook = table.add("Mara", "Rook")
    table.play(rook, outcome="failure")
    adjustments.set_fate(table.referee, rook, "retired")
    page = table.client.post(
        reverse("character_epitaph", args=[rook.uid]), {"epitaph": "Got out."}, follow=True
    )
    assert "Retired since session 1 · 0 successful adventures Got out." in text_of(page)


def test_the_discord_text_fits_one_message_and_pings_nobody(table):
    for number in range(40):
        last = characters.add_name_only(
            table.referee, table.seat(f"Player {number:02}"), "@everyone <@&1> **🚀** " * 3
        )
    adjustments.adjust(table.referee, last, {"rest": 2}, "Flu")
    text = get(table, "discord").context["text"]
    assert 1800 < len(text.encode("utf-16-le")) // 2 <= 2000
    assert text.count("@") == text.count("@\u200b")
    assert "Player 39" in text.splitlines()[1]
    assert "sits out 2 more · back for 3" in text
    assert text.endswith("more on the roster.")


def test_house_rules_are_previewed_without_being_saved(table):
    url = reverse("house_rules_edit", args=[table.campaign.uid])
    page = table.client.post(
        url, form_data(table.client.get(url), "armor") | {"sanity_threshold": 18, "armor": "−4"}
    )
    assert page.context["effects"].risks[1][:3] == [25, 30, 35]
    assert ("Defense in armor, with a shield", "−1", "+1") in page.context["effects"].examples
    assert fresh(table.campaign).house_rules == {}
