import pytest
from django.urls import reverse

from campaigns.actions import campaigns, journal, ships, undo
from campaigns.models import Change, Entry, Item, OwnMonster, Person, ShipCombat
from campaigns.views.evening.whereabouts import tonight_address

from ...helpers import client_for, every_form, form_data, text_of
from ..test_access import everything


class Card:
    """The quick rolls in one referee's browser, without scripts."""

    def __init__(self, table, kind):
        self.client, self.uid = table.client, table.campaign.uid
        self.send("quick_roll", {"kind": kind})

    def send(self, route, values):
        self.page = self.client.post(reverse(route, args=[self.uid]), values, follow=True)
        self.text = text_of(self.page)

    @property
    def address(self):
        return self.page.wsgi_request.get_full_path()

    @property
    def result(self):
        return self.page.context["quick"].roll.result

    def form(self, place):
        return next(form for form in every_form(self.page) if form.get("place") == [place])

    def keep(self, place):
        self.send("quick_roll_keep", self.form(place))


@pytest.mark.parametrize(
    ("kind", "entry_kind"),
    [
        ("person", "person"),
        ("job", "thing"),
        ("rumour", "thing"),
        ("port", "place"),
        ("ship", "thing"),
    ],
)
def test_the_journal_gets_what_was_shown_and_players_get_nothing(table, kind, entry_kind):
    player, before = client_for(table.holder("Mara")), everything()
    card = Card(table, kind)
    assert everything() == before
    result, shown = card.result, card.text
    card.keep("journal")
    entry = Entry.objects.get()
    assert (entry.title, entry.kind, entry.secret) == (result.name, entry_kind, True)
    kept = text_of(card.client.get(entry.get_absolute_url()))
    for text in (result.lead, *(detail.text for detail in result.details)):
        assert text in shown
        assert text in kept
    assert f'<a href="{entry.get_absolute_url()}">in the journal</a>' in card.page.text
    for address in (card.address, f"{card.address}&panel=quick-rolls"):
        assert result.lead not in text_of(player.get(address))
    assert "Quick rolls" not in text_of(player.get(card.address))


@pytest.mark.parametrize("kind", ["person", "monster"])
def test_what_is_kept_in_the_bestiary_can_be_fought_and_edited(table, kind):
    table.add("Mara", "Rook")
    card = Card(table, kind)
    rolled = card.result.monster
    card.keep("bestiary")
    own = OwnMonster.objects.get()
    assert vars(own.monster) == vars(rolled) | {"slug": own.uid}
    fight_these = next(f for f in every_form(card.page) if f.get("monster") == [own.uid])
    card.send("fight_these", fight_these)
    assert table.campaign.fights.get().combatants.filter(name__startswith=rolled.name).exists()
    form = form_data(card.client.get(own.get_absolute_url()), "bab")
    assert card.client.post(own.get_absolute_url(), form).status_code == 302


def test_salvage_is_stashed_once_whoever_asks_and_again_after_an_undo(table):
    card, other = Card(table, "salvage"), client_for(table.holder("Idris", "referee"))
    result, form = card.result, card.form("stash")
    for key in ("one tap", "one tap", "another tap"):
        card.send("quick_roll_keep", form | {"key": key})
    other.post(reverse("quick_roll_keep", args=[card.uid]), form)
    item = table.campaign.stash.get()
    assert (item.name, item.note, item.quantity) == (result.name, result.lead, 1)
    assert "It is kept in the stash" in card.text

    undo.undo(table.referee, Change.objects.latest("id"))
    assert not Item.objects.exists()
    assert "Keep puts it in the stash" in text_of(card.client.get(card.address))
    card.keep("stash")
    assert table.campaign.stash.get().quantity == 1


def test_a_rumour_that_is_made_public_keeps_its_truth_secret(table):
    card = Card(table, "rumour")
    card.keep("journal")
    entry, (heard, truth) = Entry.objects.get(), card.result.details
    journal.edit_entry(table.referee, entry, {"secret": False})
    read = text_of(client_for(table.holder("Mara")).get(entry.get_absolute_url()))
    assert heard.text in read
    assert truth.text not in read


def test_a_deleted_entry_can_be_kept_again(table):
    card = Card(table, "port")
    card.keep("journal")
    journal.delete_entry(table.referee, Entry.objects.get())
    card.keep("journal")
    assert Entry.objects.filter(deleted=None).count() == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mark": "of another result"}, "The rules have changed"),
        ({"place": "bestiary"}, "can't be kept there"),
        ({"ticket": "dragon-1-1"}, "Roll something first"),
        ({"ticket": f"job-{'9' * 5000}-1"}, "Roll something first"),
    ],
)
def test_nothing_but_what_was_shown_is_kept(table, change, message):
    card, before = Card(table, "job"), everything()
    card.send("quick_roll_keep", card.form("journal") | change)
    assert message in card.text
    assert everything() == before


def test_a_rival_ship_starts_a_combat_with_its_numbers(table):
    rook, card = table.add("Mara", "Rook"), Card(table, "ship")
    result, form = card.result, card.form("journal")
    card.send("quick_roll_ship_combat", form)
    assert "The party has no ship yet" in card.text
    ships.save_ship(table.referee, table.campaign, {"name": "Kestrel", "pilot_id": rook.pk})
    card.send("quick_roll_ship_combat", form)
    combat = ShipCombat.objects.get()
    assert (combat.foe_name, combat.foe_bonus, combat.foe_crew) == (
        result.name,
        result.hull.bonus,
        result.hull.repairs,
    )
    assert card.page.context["open_stage"] == "ship"

    card.send("quick_roll", {"kind": "ship", "ticket": form["ticket"]})
    card.send("quick_roll_ship_combat", card.form("journal"))
    assert f"End the ship combat against {result.name} first" in card.text


def test_an_archived_campaign_rolls_but_keeps_nothing(table):
    form = Card(table, "rumour").form("journal")
    campaigns.set_state(table.referee, table.campaign, "archived")
    card = Card(table, "rumour")
    assert "The truth" in card.text
    assert not [each for each in every_form(card.page) if "place" in each]
    card.send("quick_roll_keep", form)
    assert not Entry.objects.exists()


def test_an_address_with_no_such_result_shows_the_buttons(table):
    page = table.client.get(tonight_address(table.campaign, stage="tables", quick="port-x"))
    assert "Caught short?" in text_of(page)


def test_anyone_can_roll_and_the_result_outlasts_another_tool(db, client):
    page = client.post("/tools/", {"kind": "rumour"}, follow=True)
    result = page.context["quick"].roll.result
    assert result.lead in text_of(page)
    assert not [form for form in every_form(page) if "place" in form]
    after = client.post(page.context["tools_address"], {"tool": "relic", "roll": ""})
    assert result.lead in text_of(after)
    assert f'href="{reverse("colossus")}"' in page.text
    assert not Person.objects.exists()
