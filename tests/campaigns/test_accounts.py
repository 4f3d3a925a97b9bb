from django.apps import apps
from django.urls import reverse

from campaigns.actions import accounts, characters, people, players, profile
from campaigns.exchange import campaign_file
from campaigns.models import Change, Character, Edit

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
        assert table.client.get(reverse(route, args=[uid])).status_code == 200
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


def test_a_seat_that_someone_else_holds_keeps_its_characters(table):
    rook, borrower, guest = table.add("Mara", "Rook"), table.holder("Mara"), people.new_guest()
    players.take_seat(guest, table.seat("Mara").token)
    accounts.erase(borrower)
    assert list(guest.seats.get().characters.all()) == [rook]
