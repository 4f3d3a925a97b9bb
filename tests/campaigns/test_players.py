import pytest
from django.test import Client
from django.urls import reverse

from campaigns.actions import campaigns, players
from campaigns.models import Campaign, Person, Player
from rules.engine.refusal import Refusal

from ..factories import PersonFactory
from ..helpers import client_for, form_data, fresh, text_of


def can_open(client, thing):
    return client.get(thing.get_absolute_url()).status_code == 200


def use_link(seat):
    client = Client()
    client.post(reverse("personal_link", args=[fresh(seat).token]))
    return client


def test_joining_takes_only_a_name_and_never_someone_elses(table, client):
    table.seat("Mara")
    url = reverse("join", args=[table.campaign.invite_token])
    assert "ask the referee for your personal link" in text_of(client.post(url, {"name": " mara"}))
    assert not can_open(client, table.campaign)
    client.post(url, {"name": "Theo"})
    client.post(url, {"name": "Theo again"})
    assert can_open(client, table.campaign)
    assert table.campaign.players.count() == 3


@pytest.mark.parametrize(("link", "route"), [("invite", "join"), ("roster", "shared_roster")])
@pytest.mark.parametrize("on", [True, False])
def test_links_are_revocable(table, client, link, route, on):
    campaigns.set_link(table.referee, table.campaign, link, on=True)
    url = reverse(route, args=[getattr(fresh(table.campaign), f"{link}_token")])
    assert client.get(url).status_code == 200
    campaigns.set_link(table.referee, table.campaign, link, on=on)
    assert client.get(url).status_code == 404


def test_a_new_personal_link_locks_out_a_lost_phone(table):
    seat = table.seat("Mara")
    lost, account = use_link(seat), client_for(table.holder("Mara"))
    lost.post(reverse("player_roll", args=[seat.uid]))
    players.reissue_link(table.referee, seat)
    character = seat.characters.get()
    assert not can_open(lost, character)
    assert lost.get(reverse("personal_link", args=[seat.token])).status_code == 404
    assert can_open(use_link(seat), character)
    assert can_open(account, character)
    players.reissue_link(table.referee, seat, detach_account=True)
    assert not can_open(account, character)


def test_a_personal_link_opens_the_seat_and_not_the_account(table):
    account = client_for(table.holder("Mara"))
    private = account.post(reverse("roll_character")).url
    holder = use_link(table.seat("Mara"))
    assert holder.get(private).status_code == 404
    holder.post(reverse("player_reissue", args=[table.seat("Mara").uid]), {"detach": "on"})
    assert can_open(account, table.campaign)


def test_signing_up_attaches_the_seat_and_lands_on_the_roster(table):
    table.add("Ana", "Rook")
    client = use_link(table.add("Zoë", "Ilsa").player)
    details = {"username": "zoe", "password1": "open the pod bay"}
    page = client.post("/accounts/signup/", details, follow=True)
    assert [stable.name for stable in page.context["roster"].stables] == ["Zoë", "Ana"]
    assert table.seat("Zoë").holders.get().name == "zoe"


def test_a_full_table_names_the_limit(table):
    Player.objects.bulk_create(Player(campaign=table.campaign, name=str(n)) for n in range(199))
    with pytest.raises(Refusal, match="at most 200 players"):
        table.seat("One more")


def test_an_open_table_counts_sessions_attended(db):
    client_for(PersonFactory()).post("/campaigns/new/", {"name": "West Marches", "kind": "open"})
    assert Campaign.objects.get().rules.rest_counts == "sessions-attended"


def test_settings_are_checked_and_saved(table):
    url = reverse("house_rules_edit", args=[table.campaign.uid])
    shown = form_data(table.client.get(url), "rest_die") | {"save": ""}
    refused = table.client.post(url, shown | {"level_3_at": 1})
    assert refused.context["form"].errors == {
        "level_3_at": ["Level 3 can't come sooner than level 2."]
    }
    table.client.post(url, shown | {"rest_die": 6})
    assert (fresh(table.campaign).house_rules, fresh(table.campaign).quirk_table) == (
        {"rest_die": 6},
        [],
    )


def test_each_visitor_gets_a_private_sample(db):
    first, second = Client(), Client()
    page = first.post(reverse("campaign_sample"), follow=True)
    assert "Sitting out session 6: Korrin Tusk and Echo-in-Amber" in text_of(page)
    own = second.post(reverse("campaign_sample")).url
    assert first.get(own).status_code == 404
    assert second.post(reverse("campaign_sample")).url == own


def test_a_leaked_link_cannot_take_a_seat_from_its_account(table):
    own = table.campaign.players.get()
    intruder = PersonFactory()
    players.take_seat(intruder, own.token)
    players.reissue_link(intruder, own, detach_account=True)
    assert can_open(table.client, table.campaign)
    players.reissue_link(table.referee, own)
    assert not can_open(client_for(intruder), table.campaign)


def test_a_returning_guests_cookie_is_renewed(db, client, settings):
    client.post(reverse("roll_character"))
    assert settings.SESSION_COOKIE_NAME not in client.get("/").cookies
    Person.objects.update(last_seen="2020-01-01")
    assert settings.SESSION_COOKIE_NAME in client.get("/").cookies
