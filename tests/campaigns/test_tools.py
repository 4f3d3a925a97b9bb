import io

import pytest
from django.urls import reverse
from pypdf import PdfReader

from campaigns.actions import tables
from campaigns.models import Person, Roll
from campaigns.models.counters import Counter
from campaigns.queries.tables import table_facts
from rules.engine import book

from ..helpers import client_for, every_form, fresh, text_of

EXAMPLE = {"tool": "d6", "level": 1, "characteristic": 1, "challenge": 3}


def test_anyone_can_use_the_tools_and_nothing_is_stored(db, client):
    assert "Reaches 633%" in text_of(client.get("/tools/"))
    assert "Reaches 550%" in text_of(client.post("/tools/", EXAMPLE | {"level": 2}))
    assert "D6 succeeds" in text_of(client.post("/tools/", EXAMPLE | {"roll": "", "faces": "5"}))
    refused = client.post("/tools/", EXAMPLE | {"roll": "", "faces": "5 5"})
    assert "This takes 1 die, not 2." in text_of(refused)
    assert (Person.objects.count(), Roll.objects.count()) == (0, 0)


def test_in_a_campaign_a_roll_is_logged_once_and_a_secret_table_stays_secret(table):
    uid, player = table.campaign.uid, client_for(table.holder("Mara"))
    url, log = (reverse(name, args=[uid]) for name in ("campaign_tools", "rolls"))
    loot = table.own_table("Loot", "1-5 Scrap", "6 A bolt")
    plot = table.own_table("Plot", "xyzzy", secret=True)
    for _ in range(2):
        player.post(url, {"tool": loot.uid, "roll": "", "faces": "6", "key": "k"})
    player.post(url, {"tool": plot.uid, "roll": ""})
    table.client.post(url, {"tool": plot.uid, "roll": ""})
    assert [roll.lines[0]["consequence"] for roll in Roll.objects.order_by("id")] == [
        "A bolt",
        "xyzzy",
    ]
    assert "xyzzy" not in player.get(url, follow=True).text + player.get(log, follow=True).text
    assert "1–5: Scrap83%" in text_of(player.get(url, follow=True))


def test_a_result_shows_under_its_table_and_players_never_learn_of_own_monsters(table):
    uid, player = table.campaign.uid, client_for(table.holder("Mara"))
    url = reverse("campaign_tools", args=[uid])
    vermin = table.own_table("Vermin", "1-6. 4d1 Sand Rat and 2d1 grues")
    sent = {"tool": vermin.uid, "roll": "", "faces": "1"}
    player.post(url, sent)
    table.own_monster("Grue")
    page = player.post(url, sent)
    result = page.text.partition(f'id="rolled-{vermin.uid}"')[2].partition("</li>")[0]
    assert "4 Sand Rats and 2 grues" in result
    before, after = Roll.objects.order_by("id")
    assert before.lines == after.lines
    assert after.monsters == [{"name": "Sand Rat", "count": 4}, {"name": "Grue", "count": 2}]
    assert "Grue" not in page.text + player.get(reverse("campaign_export", args=[uid])).text
    assert "Grue" in table.client.get(url, follow=True).text


def test_players_hear_of_a_table_only_if_they_can_or_could_see_it(table):
    def heard():
        return fresh(table.campaign).counters.get(Counter.TABLES, 0)

    plot = table.own_table("Plot", "A", secret=True)
    moments = [heard()]
    for secret in (True, False, True):
        facts = table_facts(plot) | {"secret": secret}
        tables.save_table(table.referee, table.campaign, facts, table=plot)
        moments.append(heard())
    tables.delete_table(table.referee, plot)
    assert 0 == moments[0] == moments[1] < moments[2] < moments[3] == heard()


def test_any_campaign_has_wandering_monsters_until_it_has_its_own(table):
    url = reverse("campaign_tools", args=[table.campaign.uid])
    page = table.client.post(url, {"tool": "wandering", "roll": "", "faces": "19"})
    assert "Wandering monsters ruling" in text_of(page)
    assert Roll.objects.get().monsters == [{"name": "Shadow Beast", "count": 1}]
    table.own_table("Wandering monsters", "A ghost")
    assert "wandering" not in tool_forms(table.client.get(url, follow=True))


def pages_of(response):
    pages = PdfReader(io.BytesIO(response.content)).pages
    return [" ".join(page.extract_text().split()) for page in pages]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_screen_is_four_pages_drawn_from_the_fixtures(db, client, paper):
    pages = pages_of(client.get(f"/rules/screen.pdf?paper={paper}"))
    assert len(pages) == 4
    for page, table in zip(
        pages, (book.WEAPONS, book.POWERS, book.MONSTERS, book.SHIP_DAMAGE), strict=True
    ):
        assert [entry.name for entry in table.values() if entry.name not in page] == []
    assert "Sits out d4" in pages[3]
    assert "counts the doors" in pages[3]


@pytest.mark.parametrize("quirks", [20, 100])
@pytest.mark.sweep
def test_a_campaigns_screen_has_its_house_rules_and_still_four_pages(table, quirks):
    changed = {slug: s.maximum for slug, s in book.SETTINGS.items() if type(s.default) is int}
    long_table = [f"#panic() {n} {'WM ' * 29}" for n in range(quirks)]
    table.house_rules(**changed, ammo=True, rest_counts="sessions-attended", quirk_table=long_table)
    pages = pages_of(table.client.get(reverse("campaign_screen", args=[table.campaign.uid])))
    assert len(pages) == 4
    assert "Unarmored +20" in pages[0]
    assert "40 or more Sits out d100" in pages[3]
    assert ("#panic() 19" in pages[3]) == (quirks == 20)


def tool_forms(response):
    """Return what a browser would send from each tool's form, by the tool."""
    return {values["tool"][0]: values for values in every_form(response) if "tool" in values}


def test_in_secret_is_one_switch_for_every_tool_and_the_box(table):
    client, uid = table.client, table.campaign.uid
    url, plot = reverse("campaign_tools", args=[uid]), table.own_table("Plot", "A", secret=True)
    page = client.post(
        url, tool_forms(client.get(url, follow=True))["urban"] | {"secret": "on", "roll": ""}
    )
    assert "only you see this" in text_of(page)
    for tool in (plot.uid, "d6", "relic"):
        page = client.post(url, tool_forms(page)[tool] | {"roll": ""})
    assert "secret" in next(form for form in every_form(page) if {"text", "faces"} <= form.keys())
    assert list(Roll.objects.values_list("secret", flat=True)) == [True] * 4

    unticked = {name: value for name, value in tool_forms(page)["d6"].items() if name != "secret"}
    page = client.post(url, unticked | {"roll": ""})
    assert not Roll.objects.latest("id").secret
    assert not [values for values in tool_forms(page).values() if "secret" in values]


def test_real_dice_last_for_one_roll_and_every_tool_keeps_its_numbers(client, db):
    forms = tool_forms(client.get("/tools/"))
    client.post("/tools/", forms["pool"] | {"shots": "3", "faces": "1 2"})
    page = client.post("/tools/", forms["d6"] | {"challenge": "5", "faces": "4", "roll": ""})
    after = tool_forms(page)
    assert (after["d6"]["challenge"], after["d6"]["faces"]) == (["5"], [""])
    assert (after["pool"]["shots"], after["pool"]["faces"]) == (["3"], ["1 2"])


def test_one_chance_in_a_hundred_is_not_under_one_percent(table):
    table.own_table("Loot", "01-99 Scrap", "00 A relic")
    page = table.client.get(reverse("campaign_tools", args=[table.campaign.uid]), follow=True)
    assert "A relic1%" in text_of(page)
