"""What every page of a campaign has, and what can be reached from it."""

import re

import pytest
from django.urls import reverse

from campaigns.actions import campaigns

from ..helpers import text_of
from .test_access import RULES

TABS = ["Roster", "Tonight", "Sessions", "Journal", "Manage"]
OUTSIDE_THE_CAMPAIGN = ("token", "free_character", "upload", "level link")
WITHOUT_THE_TABS = ("discord_status", "guide_page", "offline_sheet", "offline_roster")


def pages_of_the_campaign(world):
    for route, (allowed, arguments) in RULES.items():
        is_inside = arguments and not any(word in arguments for word in OUTSIDE_THE_CAMPAIGN)
        if is_inside and "owner" in allowed and route not in WITHOUT_THE_TABS:
            url = reverse(route, args=[world.things[name] for name in arguments.split()])
            page = world.clients["owner"].get(url, follow=True)
            if page.status_code == 200 and page["Content-Type"].startswith("text/html"):
                yield route, page


def tabs_of(page):
    """Return each tab's name, address and whether it is the current one."""
    bar = re.search(r'<nav class="tabs".*?</nav>', page.text, re.S)
    found = re.findall(r'<a href="(.*?)"(.*?)>.*?</svg>\s*(\w+)', bar[0] if bar else "", re.S)
    return [(name, url, "aria-current" in more) for url, more, name in found]


@pytest.mark.sweep
def test_every_page_has_a_title_and_the_tabs_and_says_which_it_is_in(world):
    faults, current = [], {}
    for route, page in pages_of_the_campaign(world):
        tabs = tabs_of(page)
        title = " ".join(re.search(r"<title>(.*?)</title>", page.text, re.S)[1].split())
        current[route] = [name for name, _, is_current in tabs if is_current]
        if [name for name, _, _ in tabs] != TABS or len(current[route]) != 1:
            faults.append(f"{route} lacks its tabs")
        if not re.fullmatch(r"[^·].* · The Ninth Colossus · Star Lite", title):
            faults.append(f"{route} is titled {title}")
        if len(re.findall(r"<h1\b", page.text)) != 1:
            faults.append(f"{route} needs one main heading")
    assert faults == []
    some = ("sheet", "fight", "stash", "plan", "entry", "player", "activity")
    assert [current[route][0] for route in some] == [
        *("Roster", "Tonight", "Tonight", "Sessions", "Journal", "Manage", "Manage")
    ]


@pytest.mark.parametrize("role", ["owner", "player"])
def test_everything_is_at_most_two_taps_away(world, role):
    client, campaign = world.clients[role], world.things["campaign"]
    tabs = {url for _, url, _ in tabs_of(client.get(reverse("roster", args=[campaign])))}
    reached = tabs | {
        link for url in tabs for link in re.findall(r'href="(.*?)"', client.get(url).text)
    }
    routes = ["journal", "campaign_search", "stash"]
    routes += ["schedule", "activity", "house_rules", "party", "discord", "campaign_exports"]
    if role == "owner":
        routes += ["players", "invite", "settings", "monsters"]
    tonight = client.get(reverse("tonight", args=[campaign]) + "?stage=fight").text
    assert {"feed", "fight", "ship", "tables"} <= set(re.findall(r'id="(\w+)" data-panel', tonight))
    assert [route for route in routes if reverse(route, args=[campaign]) not in reached] == []
    manage = client.get(reverse("manage", args=[campaign])).text
    people = client.get(re.search(r'href="([^"]*/players/[^"]*)"', manage)[1])
    assert "Your seat:" in text_of(people)
    assert ("Invitation link" in text_of(people)) == (role == "owner")


def test_a_player_sees_the_others_but_not_their_accounts_or_links(world):
    page = world.clients["player"].get(reverse("player", args=[world.things["seat"]]))
    assert "Theo" in text_of(page)
    assert "Account:" not in text_of(page)
    assert re.findall(r"/(?:seat|join|roster)/([\w-]+)/", page.text) == [world.things["seat_token"]]


def test_the_components_are_shown_in_development(db, client, settings):
    settings.DEBUG = True
    assert "A blank_slate" in text_of(client.get(reverse("gallery")))


def test_an_archived_campaigns_players_page_offers_no_changes(table):
    table.add("Mara", "Rook")
    campaigns.set_state(table.referee, table.campaign, "archived")
    text = text_of(table.client.get(table.seat("Mara").get_absolute_url()))
    assert [offer for offer in ("Add player", "Build one", "Rename") if offer in text] == []
    assert "This campaign is archived" in text
