"""Which panels an answer holds, and what a secret must never reach."""

import io
import re
from html import unescape
from urllib.parse import urlencode
from zipfile import ZipFile

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import (
    clock,
    encounters,
    ending,
    fights,
    hit_points,
    journal,
    loot,
    notes,
    plans,
    rolls,
    scratchpad,
    tables,
    undo,
)
from campaigns.models.counters import Counter
from rules.engine.dice import parse
from rules.engine.loot import Stack

from ...helpers import client_for, fresh
from ...lived_in import SECRET


def panels_in(page):
    return set(re.findall(r'id="([\w-]+)" data-panel', page.text))


class OpenScreen:
    """A screen in a browser, which says what it holds as `panels.js` does."""

    def __init__(self, client, url):
        self.client, self.url, self.page = client, url, client.get(url)

    def headers(self, sender):
        held = dict.fromkeys(panels_in(self.page), "")
        held |= re.findall(r'<\w+\s+id="([\w-]+)"[^>]*data-seen="(\d+)"', self.page.text)
        return {
            "HX-Request": "true",
            "HX-Current-URL": f"http://testserver{self.url}",
            "X-Panels": urlencode(held | {"from": sender}),
        }

    def refresh(self):
        return self.client.get(self.url, headers=self.headers("") | {"HX-Trigger": "live"})


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


@pytest.fixture
def tonight(table):
    return reverse("tonight", args=[table.campaign.uid])


def players_counters(campaign):
    counters = fresh(campaign).counters
    return {counter: counters.get(counter.name_for(referee=False)) for counter in Counter}


def test_a_write_is_answered_with_what_it_changed(table, rook, tonight):
    session = table.play(rook, outcome="")
    screen = OpenScreen(table.client, tonight)
    assert panels_in(screen.refresh()) == set()
    url = reverse("tonight_pay", args=[table.campaign.uid])
    sent = {"amount": 5, "session": session.uid}
    answer = screen.client.post(url, sent, headers=screen.headers("purse"))
    assert (answer.status_code, answer["HX-Reswap"]) == (200, "none")
    assert panels_in(answer) == {"purse", "party", "feed", "undo"}


def test_a_rare_change_draws_the_whole_screen(table, rook, tonight):
    screen = OpenScreen(table.client, tonight)
    table.play(rook, outcome="")
    answer = screen.refresh()
    assert "HX-Reswap" not in answer
    assert panels_in(answer) == panels_in(screen.page)


def test_each_panel_has_an_address(table, tonight):
    assert panels_in(table.client.get(tonight, {"panel": "party"})) == {"party"}


def test_a_link_leaves_the_picks_that_were_made_after_it_was_drawn(table, rook, tonight):
    session = table.play(rook, outcome="")
    screen = OpenScreen(table.client, f"{tonight}?stage=fight")
    link = unescape(re.search(r'hx-get="([^"]*ending=[^"]*)"', screen.page.text)[1])
    screen.url = f"{tonight}?stage=prep"
    answer = screen.client.get(link, headers=screen.headers("end-button"))
    assert answer["X-Address"] == f"{tonight}?stage=prep&ending={session.uid}&column=stage"


def test_a_roll_moves_only_the_feed(table, rook):
    table.play(rook, outcome="")
    before = players_counters(table.campaign)
    rolls.roll_dice(table.referee, rook, parse("d6"))
    after = players_counters(table.campaign)
    assert [counter for counter in Counter if before[counter] != after[counter]] == [Counter.FEED]


def test_hiding_an_entry_reaches_players_though_its_record_is_secret(table):
    journal.write_entry(table.referee, table.campaign, {"kind": "place", "title": "Vault"})
    seen = [players_counters(table.campaign)[Counter.PAGE]]
    journal.edit_entry(table.referee, table.campaign.entries.get(), {"secret": True})
    seen.append(players_counters(table.campaign)[Counter.PAGE])
    undo.undo(table.referee, table.campaign.changes.last())
    seen.append(players_counters(table.campaign)[Counter.PAGE])
    assert seen[0] < seen[1] < seen[2]


def keep_secrets(table, session):
    """Do all that a referee does in secret, and return the monster whose notes are one."""
    referee, campaign = table.referee, table.campaign
    scratchpad.save_scratchpad(referee, campaign, SECRET)
    plans.save_scene(referee, session, {"title": SECRET, "wins": SECRET})
    journal.write_entry(referee, campaign, {"kind": "place", "title": SECRET, "secret": True})
    journal.pin_entry(referee, campaign.entries.get())
    rolls.roll_dice(referee, campaign, parse("d6"), label=SECRET, secret=True)
    notes.write_note(referee, campaign, SECRET, secret=True)
    undo.undo(referee, campaign.changes.last())
    notes.write_note(referee, campaign, SECRET, secret=True)
    tables.roll_on(
        referee, campaign, table.own_table("Plot", SECRET, secret=True).tool, secret=True
    )
    grue = table.own_monster("Grue", notes=SECRET)
    encounters.add_monsters(referee, encounters.prepare(referee, campaign, SECRET), grue.uid)
    return grue


def test_a_secret_moves_no_counter_of_the_players(table, rook):
    session = table.play(rook, outcome="")
    before = players_counters(table.campaign)
    keep_secrets(table, session)
    assert players_counters(table.campaign) == before


@pytest.mark.sweep
def test_a_secret_reaches_no_players_panel_feed_recap_or_export(table, rook, tonight):
    referee, uid = table.referee, table.campaign.uid
    readers = [client_for(table.holder("Mara")), client_for(table.holder("Gran", "spectator"))]
    plan = plans.plan_session(referee, table.campaign, {"starts": timezone.now()})
    session = table.play(rook, session=plan, outcome="")
    fight = table.fight(rook, foes=[keep_secrets(table, session).uid])
    loot.set_loot(referee, fight, [Stack(SECRET)], 0)
    hit_points.change_hit_points(referee, rook, -1)
    clock.advance_clock(referee, session, 10)
    queries = ("", "?stage=prep", "?stage=fight&fight=all", f"?stage=fight&fight={fight.uid}")
    queries += tuple(f"?stage=fight&panel={name}" for name in ("prep", "scratchpad", "loot"))
    urls = [tonight + query for query in queries]
    urls += [
        reverse(name, args=[uid]) for name in ("tonight_earlier", "activity", "campaign_export")
    ]
    urls += [rook.get_absolute_url(), session.get_absolute_url(), reverse("export_everything")]

    def leaks():
        return [url for url in urls for reader in readers if SECRET in text_in(reader.get(url))]

    for url in (tonight, reverse("campaign_export", args=[uid])):
        assert SECRET in text_in(table.client.get(url))
    assert leaks() == []
    fights.end(referee, fight)
    loot.add_loot(referee, fight, [Stack(SECRET, 1)])
    ending.end_as_it_stands(referee, session, "success")
    assert leaks() == []
    assert SECRET not in table.client.get(session.get_absolute_url()).text  # it is for copying


def text_in(response):
    assert response.status_code == 200
    if response["Content-Type"] != "application/zip":
        return response.text
    with ZipFile(io.BytesIO(response.content)) as archive:
        return "".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())
