import pytest
from django.apps import apps
from django.urls import reverse

from campaigns.actions import accounts, characters, people, players, profile
from campaigns.actions.undo import undo
from campaigns.exchange import campaign_file
from campaigns.models import Campaign, Change, Character, Edit

from ..factories import PersonFactory
from ..helpers import AWKWARD_NAME, client_for, fresh, import_file, text_of
from ..lived_in import live_in

PASSWORD = {"password": "open the pod bay"}


def test_a_player_who_deletes_their_account_leaves_the_history_readable(table):
    mara = live_in(table)
    profile.edit_profile(mara, Character.objects.get(name=AWKWARD_NAME), {"private_notes": "plugh"})
    characters.roll_character(mara)
    client = client_for(mara)
    assert "isn't your password" in text_of(client.post("/accounts/delete/", {"password": "no"}))
    assert "is deleted" in text_of(client.post("/accounts/delete/", PASSWORD, follow=True))
    assert not type(mara.user).objects.filter(pk=mara.user.pk).exists()
    assert not Character.objects.filter(owner__isnull=False).exists()
    uid = table.campaign.uid
    log = text_of(table.client.get(reverse("sessions", args=[uid])))
    assert AWKWARD_NAME in log
    assert "sits out 5 sessions" in log
    for route in ("roster", "activity", "journal", "rolls", "ship"):
        assert table.client.get(reverse(route, args=[uid]), follow=True).status_code == 200
    kept = [*Character.objects.values(), *Change.objects.values(), *Edit.objects.values()]
    assert "plugh" not in str(kept)


def test_an_owners_campaign_passes_to_a_co_referee_or_else_is_archived(table):
    mara, idris = live_in(table), table.holder("Cy", "referee")
    accounts.erase(table.referee)
    assert (fresh(table.campaign).state, idris.seats.get().role) == ("active", "owner")
    accounts.erase(idris)
    assert fresh(table.campaign).state == "archived"
    client = client_for(mara)
    exported = client.get(reverse("campaign_export", args=[table.campaign.uid])).content
    assert campaign_file.FORMAT.encode() in exported
    assert import_file(client, exported)[0].done


def test_when_the_last_member_goes_nothing_is_left(table):
    mara = live_in(table)
    for person in (mara, *type(mara).objects.exclude(pk=mara.pk)):
        accounts.erase(person)
    left = [
        model for model in apps.get_app_config("campaigns").get_models() if model.objects.exists()
    ]
    assert left == []


def test_deleting_an_account_takes_its_characters_from_its_other_devices_too(table):
    rook, mara, phone = table.add("Mara", "Rook"), table.holder("Mara"), people.new_guest()
    players.take_seat(phone, table.seat("Mara").token)
    profile.edit_profile(mara, rook, {"private_notes": "plugh"})
    undo(mara, Change.objects.latest("id"))
    profile.edit_profile(mara, rook, {"private_notes": "plugh again"})
    client = client_for(mara)
    assert "Your 1 character goes, with all notes: Rook." in text_of(
        client.get("/accounts/delete/")
    )
    client.post("/accounts/delete/", PASSWORD)
    assert (phone.seats.count(), Character.objects.filter(pk=rook.pk).count()) == (0, 0)
    kept = [*Character.objects.values(), *Change.objects.values(), *Edit.objects.values()]
    assert "plugh" not in str(kept)


def test_a_seat_that_is_another_accounts_keeps_its_characters(table):
    rook, mara, borrower = table.add("Mara", "Rook"), table.holder("Mara"), table.holder("Mara")
    page = text_of(client_for(borrower).get("/accounts/delete/"))
    assert "Mara's seat in The Ninth Colossus belongs to another account" in page
    assert "Rook" not in page
    accounts.erase(borrower)
    assert list(mara.seats.get().characters.all()) == [rook]


def test_an_owners_other_device_does_not_keep_their_campaign_alive(table):
    players.take_seat(people.new_guest(), table.campaign.players.get().token)
    accounts.erase(table.referee)
    assert not Campaign.objects.exists()


@pytest.fixture
def guests_phone(table, client):
    """Return the client of a guest who has a character of their own, and Mara's seat."""
    client.post(reverse("roll_character"))
    Character.objects.update(name="Pim")
    table.add("Mara", "Rook")
    client.post(reverse("personal_link", args=[table.seat("Mara").token]))
    return client


def sign_in(client, person, **query):
    sent = {"login": person.name} | PASSWORD
    return client.post(reverse("account_login", query=query), sent, follow=True)


def test_signing_in_on_a_guests_phone_asks_and_names_their_things(table, guests_phone):
    theo = PersonFactory()
    question = sign_in(guests_phone, theo, next="/rules/")
    assert "The character Pim Mara's seat in The Ninth Colossus, with Rook" in text_of(question)
    assert (theo.characters.count(), theo.seats.count()) == (0, 0)
    answered = guests_phone.post(question.redirect_chain[-1][0], {"mine": ""})
    assert (answered.url, theo.characters.count(), theo.seats.count()) == ("/rules/", 1, 1)


@pytest.mark.parametrize("leaving", ["account_logout", "account_delete"])
def test_a_guest_has_their_things_again_when_the_visitor_has_gone(guests_phone, leaving):
    sign_in(guests_phone, PersonFactory())
    assert "Pim" not in text_of(signed_in := guests_phone.get(reverse("characters")))
    assert "Are they yours?" in text_of(signed_in)
    guests_phone.post(reverse(leaving), PASSWORD)
    again = text_of(guests_phone.get(reverse("characters")))
    assert ("Pim" in again, "Rook" in again, "You are a guest" in again) == (True, True, True)


@pytest.mark.parametrize(("ticked", "moved"), [({}, 1), ({"not_mine": "on"}, 0)])
def test_signing_up_on_a_guests_phone_names_their_things(guests_phone, ticked, moved):
    assert "The character Pim" in text_of(guests_phone.get(reverse("account_signup")))
    sent = {"username": "theo", "password1": PASSWORD["password"]} | ticked
    guests_phone.post(reverse("account_signup"), sent)
    assert Character.objects.filter(owner__user__username="theo").count() == moved
