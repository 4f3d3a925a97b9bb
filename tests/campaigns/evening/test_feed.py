import datetime
import re
from html import unescape
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from campaigns.actions import checks, hit_points, notes, rolls, steps, undo
from campaigns.actions.writing import in_campaign
from campaigns.models import Change, Roll, Session
from campaigns.models.kinds import Kind
from campaigns.views.evening.feed import PAGE_SIZE
from rules.engine.attempts import Situation
from rules.engine.combat.state import news
from rules.engine.dice import parse

from ...helpers import client_for, fresh, scripted


class OpenFeed:
    """The feed on one person's Tonight, which asks for news as a browser does."""

    def __init__(self, table, client=None, **picks):
        self.client = client or table.client
        query = urlencode({"stage": "tables"} | picks)
        self.url = f"{reverse('tonight', args=[table.campaign.uid])}?{query}"
        self.show(self.client.get(self.url))
        self.live = re.search(r'id="live"[^>]*data-seen="(\d+)"', self.page.text)[1]

    def show(self, page):
        self.page, self.html = page, page.text
        if root := re.search(
            r'id="feed" [^>]*data-seen="(\d+)"[^>]*data-cursor="(.*?)"', page.text
        ):
            self.seen, self.cursor = root.groups()
            self.html = re.search(
                r'<section id="feed".*?</section>(\s*<ol hx-swap.*</ol>)?', page.text, re.S
            )[0]
        self.text = " ".join(unescape(strip_tags(self.html)).split())

    def refresh(self, **more):
        held = {"live": self.live, "feed": self.seen, "feed.cursor": self.cursor} | more
        headers = {"HX-Request": "true", "HX-Trigger": "live", "X-Panels": urlencode(held)}
        self.show(self.client.get(self.url, headers=headers | {"HX-Current-URL": self.url}))
        return self.text

    def earlier(self):
        link = re.search(r'href="([^"]*/earlier/[^"]*)"', self.html)
        if link:
            url = link[1].replace("&amp;", "&")
            self.show(self.client.get(url, headers={"HX-Request": "true"}))
        return bool(link)


def roll(table, label, **more):
    return rolls.roll_dice(table.referee, table.campaign, parse("d6"), label=label, **more)


def record(table, kind, character=None, **facts):
    with in_campaign(table.referee, table.campaign) as (writer, _):
        writer.record(kind, "The summary", character=character, **facts)


def test_rolls_wounds_and_notes_are_one_list_with_the_newest_first(table):
    rook = table.add("Mara", "Rook")
    rolls.roll_attempt(table.referee, rook, "space", Situation(), d20s=[14])
    hit_points.change_hit_points(table.referee, rook, -5)
    notes.write_note(table.holder("Mara"), table.campaign, "A <b>warm</b> door")
    rolls.roll_dice(table.referee, table.campaign, parse("2d6+1"), dice=scripted(3, 4))
    feed = OpenFeed(table)
    told = (
        "2d6\\+1: 8 .* Mara A <b>warm</b> door .* Rook loses 5 2 left .* 14 \\+ 9 = 23 typed dice"
    )
    assert re.search(told, feed.text)
    drawn = re.findall(r'aria-label="(d\d+ showing \d+)"', feed.html)
    assert drawn == ["d6 showing 3", "d6 showing 4", "d20 showing 14"]


def test_a_page_is_sent_only_the_lines_that_it_lacks(table):
    roll(table, "First")
    feed = OpenFeed(table)
    roll(table, "Second")
    with CaptureQueriesContext(connection) as queries:
        assert "Second" in feed.refresh()
    assert "First" not in feed.text
    assert 'hx-swap-oob="afterbegin:#feed-lines"' in feed.html
    assert sum('FROM "campaigns_roll"' in query["sql"] for query in queries) == 1
    assert sum('FROM "campaigns_change"' in query["sql"] for query in queries) == 1
    notes.write_note(table.referee, table.campaign, "Third")
    assert re.findall("First|Second|Third", feed.refresh()) == ["Third"]
    assert feed.refresh() == ""


@pytest.mark.parametrize("cursor", ["", "x", "1-1 another-session 2020-01-01", "9" * 40 + "-1  x"])
def test_a_cursor_that_means_nothing_gets_the_whole_list(table, cursor):
    roll(table, "First")
    feed = OpenFeed(table)
    roll(table, "Second")
    assert re.findall("First|Second", feed.refresh(**{"feed.cursor": cursor})) == [
        "Second",
        "First",
    ]


def test_no_secret_reaches_a_player_or_stirs_their_page(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    player = client_for(table.holder("Mara"))
    feed = OpenFeed(table, player)
    roll(table, "xyzzy", secret=True)
    notes.write_note(table.referee, table.campaign, "xyzzy", secret=True)
    assert feed.refresh() == ""
    with in_campaign(table.referee, table.campaign) as (writer, _):
        steps.log_step(writer, fight, [news("It roars."), news("xyzzy", "")])
    with CaptureQueriesContext(connection) as queries:
        assert "It roars." in feed.refresh()
    assert not [query for query in queries if '"campaigns_step"."lines"' in query["sql"]]
    assert "xyzzy" not in feed.html + OpenFeed(table, player).html
    assert (
        len(re.findall(r"xyzzy(?:: \d 1d6 \(\d\))? only you see this", OpenFeed(table).text)) == 3
    )


def test_an_undone_note_is_struck_out_and_players_lose_it(table):
    mara, theo = table.holder("Mara"), client_for(table.holder("Theo"))
    note = notes.write_note(mara, table.campaign, "xyzzy")
    assert "Undo" in OpenFeed(table, client_for(mara)).text
    assert "Undo" not in OpenFeed(table, theo).text
    undo.undo(mara, note.changes.get())
    assert "xyzzy" not in OpenFeed(table, theo).html
    assert "xyzzy" not in theo.get(reverse("campaign_export", args=[table.campaign.uid])).text
    assert re.search("xyzzy undone", OpenFeed(table).text)
    undo.undo(table.referee, Change.objects.get(kind=Kind.UNDO))
    assert "xyzzy" in OpenFeed(table, theo).text


def test_checks_rolled_together_each_get_a_line_and_healing_gets_none(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    hit_points.change_hit_points(table.referee, rook, -1)
    table.house_rules(quirks=False)
    checks.roll_checks(table.referee, table.play(rook, quill), dice=scripted(17, 18, 3))
    text = OpenFeed(table).text
    assert "sanity check holds 17 + 1 + 1 = 19" in text
    assert "sanity check breaks 18 + 1 + 1 = 20 · sits out 3 sessions" in text
    assert "heals" not in text


TOLD = [
    (Kind.CHARACTER_CREDITS, {"credits": 9}, {"credits": 4}, "Rook spends 5 credits Has 4"),
    (Kind.CHARACTER_LEVEL, {"level": 1}, {"level": 2}, "Rook reaches level 2"),
    (Kind.LOG_FATE, {}, {"fate": "dead"}, "Rook dies"),
    (Kind.PARTY_CHANGE, {}, {"event": "left", "character": "", "player": "Mara"}, "Rook leaves"),
    (Kind.PARTY_PURSE, {}, {"purse": 1480, "amount": 480}, "480 credits to the purse 1,480 in"),
    (
        Kind.PARTY_PURSE,
        {},
        {"purse": 1, "amount": -240, "share": 120, "to": ["Rook", "Quill"]},
        "120 credits each to Rook and Quill",
    ),
    (
        Kind.SESSION_CLOCK,
        {"minutes": 90},
        {"minutes": 100, "ended": [{"character": "Rook", "effect": "Screen"}]},
        "10 min later 1 h 40 in all · Rook's Screen ends",
    ),
]


def test_each_kind_is_told_from_its_values_or_else_by_its_summary(table):
    rook = table.add("Mara", "Rook")
    for kind, before, after, _ in TOLD:
        record(table, kind, rook, before=before, after=after)
        record(table, kind, rook, after={name: [None] for name in after})
    text = OpenFeed(table).text
    assert [told for *_, told in TOLD if told not in text] == []
    assert len(re.findall("(?<!: )The summary", text)) == len(TOLD)


def test_a_sessions_feed_begins_with_it_and_never_has_another_tables_lines(table):
    roll(table, "Last week")
    Roll.objects.update(created=timezone.now() - datetime.timedelta(days=7))
    ours = table.play(table.add("Mara", "Rook"), outcome="")
    theirs = fresh(ours)
    theirs.pk, theirs.uid, theirs.table, theirs.position = None, "theirs", 2, ours.position + 1
    theirs.save()
    assert Session.objects.filter(state=Session.State.LIVE).count() == 2
    roll(table, "Ours", session=ours)
    roll(table, "Theirs", session=theirs)
    feed, labels = OpenFeed(table, session=ours.uid), "Last week|Ours|Theirs"
    assert re.findall(labels, feed.text) == ["Ours"]
    assert feed.earlier()
    assert re.findall(labels, feed.text) == ["Last week"]
    day = timezone.localdate() - datetime.timedelta(days=7)
    assert feed.text.startswith(f"{day:%A} {day.day} {day:%B}")
    assert re.findall(labels, OpenFeed(table, session="theirs").text) == ["Theirs"]


def test_earlier_pages_back_through_everything_and_a_reader_keeps_it_all(table):
    count = PAGE_SIZE + 5
    for number in range(count):
        if number % 3:
            roll(table, f"#{number}#")
        else:
            notes.write_note(table.referee, table.campaign, f"#{number}#")
    feed, expected = OpenFeed(table), [str(number) for number in reversed(range(count))]
    first_page = re.findall(r"#(\d+)#", feed.text)
    assert feed.earlier()
    assert first_page + re.findall(r"#(\d+)#", feed.text) == expected
    assert not feed.earlier()
    assert re.findall(r"#(\d+)#", feed.refresh(live="0", **{"feed.end": "0-0"})) == expected
