import datetime
import hashlib
import inspect
import io
import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from allauth.account.adapter import DefaultAccountAdapter
from django.apps import apps
from django.core.cache import cache
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import accounts, limits, players
from campaigns.models import Campaign, Character, Person
from starlite import admin
from starlite.accounts.adapter import AccountAdapter
from starlite.accounts.models import Invitation, User

from ..factories import PersonFactory, UserFactory
from ..helpers import client_for, fresh, text_of

NEW = {"password1": "a different horse", "password2": "a different horse"}


def printed(*command):
    call_command(*command, stdout=(out := io.StringIO()))
    return out.getvalue().strip()


def reset_by(link):
    client = Client()
    return text_of(client.post(client.get(link).get("Location", link), NEW, follow=True))


def test_a_reset_link_works_once(db):
    user = UserFactory(username="Mara")
    link = printed("reset_link", "mara")
    assert "Your password is changed" in reset_by(link)
    assert fresh(user).check_password(NEW["password1"])
    assert "no longer works" in reset_by(link)
    with pytest.raises(CommandError, match="no account called “Theo”"):
        printed("reset_link", "Theo")


def test_with_mail_a_password_is_reset_by_a_link_to_the_public_address(
    db, settings, mailoutbox, client
):
    assert "/accounts/reset/" not in client.get("/accounts/login/").text
    change = client_for(PersonFactory()).get(reverse("account_change_password"))
    assert "Current Password" in text_of(change)
    assert "/accounts/reset/" not in change.text
    settings.HAS_MAIL, settings.PUBLIC_URL = True, "https://games.example"
    assert client.get("/accounts/login/").text.count("/accounts/reset/") == 1
    person = PersonFactory()
    client_for(person).post(
        "/accounts/email/", {"email": "M@example.com", "password": "open the pod bay"}
    )
    for address in ("nobody@example.com", "m@example.com"):
        assert "Check your mail" in text_of(
            client.post("/accounts/reset/", {"email": address}, follow=True)
        )
    [mail] = mailoutbox
    assert "is changed" in reset_by(re.search(r"https://games.example(\S+)", mail.body)[1])


def signs_up(client, name, link="/accounts/signup/"):
    client.get(link)
    client.post("/accounts/signup/", {"username": name, "password1": "open the pod bay"})
    return Person.objects.filter(user__username=name).exists() or "_auth_user_id" in client.session


def test_invite_only_takes_a_seat_or_a_one_use_link(table, settings):
    settings.INVITE_ONLY, link = True, printed("signup_link")
    guest, joiner = Client(), Client()
    guest.post(reverse("campaign_sample"))
    joiner.post(reverse("join", args=[table.campaign.invite_token]), {"name": "Mara"})
    assert "by invitation" in text_of(guest.get("/accounts/signup/"))
    assert not signs_up(guest, "sampler")
    assert signs_up(joiner, "mara")
    assert [signs_up(Client(), name, link) for name in ("first", "second")] == [True, False]


def test_an_invitation_outlasts_the_cache_but_not_a_week(db, settings):
    settings.INVITE_ONLY, early, late = True, printed("signup_link"), printed("signup_link")
    cache.clear()
    assert signs_up(Client(), "early", early)
    Invitation.objects.update(expires=F("expires") - datetime.timedelta(days=7))
    assert not signs_up(Client(), "late", late)


def test_an_invitation_from_release_0_2_is_moved_out_of_the_cache(db, settings):
    settings.INVITE_ONLY = True
    cache.set(f"invitation:{hashlib.sha256(b'old').hexdigest()}", True, 600)
    migration = import_module("starlite.accounts.migrations.0003_invitations")
    migration.move_out_of_the_cache(apps, SimpleNamespace(connection=connection))
    assert signs_up(Client(), "invited", "/accounts/signup/?invitation=old")


def test_an_allowance_that_is_taken_in_portions_ends_exactly(db, monkeypatch):
    monkeypatch.setattr(limits, "time", SimpleNamespace(time=lambda: 0))
    for cost in [1] * 30 + [100] + [1] * 370:
        limits.spend("portions", 500, 600, "Enough.", cost)
    with pytest.raises(limits.TooOften):
        limits.spend("portions", 500, 600, "Enough.")


def test_wrong_passwords_are_limited_until_a_reset(db, client):
    UserFactory(username="mara")
    for _ in range(5):
        client.post("/accounts/login/", {"login": "mara", "password": "wrong"})
    page = client.post("/accounts/login/", {"login": "mara", "password": "open the pod bay"})
    assert "Wait five minutes" in text_of(page)
    reset_by(printed("reset_link", "mara"))
    page = client.post("/accounts/login/", {"login": "mara", "password": NEW["password1"]})
    assert page.status_code == 302


def test_guests_writes_are_limited_by_address_and_accounts_are_not(db, settings, monkeypatch):
    monkeypatch.setattr(limits, "time", type("Clock", (), {"time": lambda: 0}))
    settings.GUEST_RATE = 10  # two random characters
    pages = [Client().post("/build/random/") for _ in range(3)]
    assert [page.status_code for page in pages] == [302, 302, 429]
    assert "Signing in lifts this limit" in text_of(pages[-1])
    assert Client(REMOTE_ADDR="192.0.2.1").post("/build/random/").status_code == 302
    assert client_for(PersonFactory()).post("/build/random/").status_code == 302
    assert Character.objects.count() == 4
    assert limits.address_of("2001:db8::1") == limits.address_of("2001:db8::2")


def test_only_guests_who_were_told_and_stayed_away_a_year_are_erased(table):
    rook, guests = table.add("Mara", "Rook"), {}
    for name, days, was_told in (
        ("gone", 367, True),
        ("recent", 365, True),
        ("untold", 900, False),
    ):
        client = Client()
        assert "After a year with no visit" in text_of(client.post("/build/random/", follow=True))
        guests[name] = guest = Person.objects.latest("id")
        players.take_seat(guest, table.seat("Mara").token)
        if name == "gone":
            client.post(reverse("campaign_sample"))
        away = {"last_seen": timezone.localdate() - datetime.timedelta(days), "was_told": was_told}
        Person.objects.filter(pk__in=[guest.pk, table.referee.pk]).update(**away)
    Person.objects.filter(pk=table.referee.pk).update(was_told=True)
    assert accounts.clear_away() == 1
    assert set(Person.objects.all()) == {table.referee, guests["recent"], guests["untold"]}
    assert (list(Campaign.objects.all()), Character.objects.count()) == ([table.campaign], 3)
    assert fresh(rook).player.name == "Mara"


def test_the_admin_shows_no_token_and_changes_nothing_of_a_campaign(table):
    client = client_for(PersonFactory(user__is_superuser=True, user__is_staff=True))
    assert table.client.get("/admin/", follow=True).status_code == 403
    assert not set(admin.site._registry) & set(apps.get_app_config("campaigns").get_models()) - {
        Campaign
    }
    base = "/admin/campaigns/campaign/"
    page = client.get(f"{base}{table.campaign.pk}/change/")
    assert table.campaign.name in page.text + client.get(base).text
    assert table.campaign.invite_token not in page.text
    for base, row in ((base, table.campaign), ("/admin/accounts/user/", table.referee.user)):  # noqa: B020
        for path in ("add/", f"{row.pk}/change/", f"{row.pk}/delete/"):
            assert client.post(base + path, {"name": "X", "post": "yes"}).status_code == 403
    client.post(base, {"action": "switch_off", "_selected_action": table.referee.user.pk})
    assert table.client.get(table.campaign.get_absolute_url()).status_code == 404


def test_an_admin_cannot_take_another_accounts_name_in_another_case(db):
    UserFactory(username="Boss")
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", "--noinput", "--username", "boss", "--email", "")


DECOMPOSED = "E\u0301mile"


def signs_in_as(name, password="open the pod bay"):
    client = Client()
    client.post("/accounts/login/", {"login": name, "password": password})
    user = User.objects.filter(pk=client.session.get("_auth_user_id")).first()
    return user.username if user else None


@pytest.mark.parametrize("typed", ["émile", "ÉMILE", DECOMPOSED, DECOMPOSED.lower()])
def test_a_name_is_the_same_in_any_case_and_composition(db, typed):
    user = UserFactory(username="Émile")
    assert signs_in_as(typed) == "Émile"
    again = Client().post("/accounts/signup/", {"username": typed, "password1": "open the pod bay"})
    assert "already exists" in text_of(again)
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", "--noinput", "--username", typed, "--email", "")
    reset_by(printed("reset_link", typed))
    assert fresh(user).check_password(NEW["password1"])


def test_a_name_is_stored_composed_and_an_accent_still_tells_names_apart(db):
    assert signs_up(Client(), DECOMPOSED)
    assert signs_up(Client(), "Emile")
    assert [signs_in_as(name) for name in ("émile", "emile")] == ["Émile", "Emile"]


def test_twins_from_an_older_release_each_keep_their_account(db):
    UserFactory(username="Émile")
    UserFactory(username="émile")
    assert [signs_in_as(name) for name in ("Émile", "émile")] == ["Émile", "émile"]
    reset_by(printed("reset_link", "émile"))
    assert signs_in_as("ÉMILE") == "Émile"
    assert signs_in_as("ÉMILE", NEW["password1"]) == "émile"
    with pytest.raises(CommandError, match="could be Émile or émile"):
        printed("reset_link", "ÉMILE")


def test_another_spelling_gets_no_more_tries_at_a_password(db):
    UserFactory(username="Émile")
    for name in ("émile", "ÉMILE", DECOMPOSED, "Émile", "Éｍｉｌｅ"):
        assert signs_in_as(name, "wrong") is None
    assert signs_in_as("Émile") is None


def test_an_account_that_is_switched_off_is_told_so(db, client):
    UserFactory(username="Émile", is_active=False)
    page = client.post("/accounts/login/", {"login": "émile", "password": "open the pod bay"})
    assert page["Location"] == reverse("account_inactive")
    assert "_auth_user_id" not in client.session


def test_nothing_private_of_allauth_is_called():
    private = [name for name in vars(DefaultAccountAdapter) if re.match("_[a-z]", name)]
    source = inspect.getsource(AccountAdapter)
    assert private
    assert [name for name in private if f".{name}(" in source] == []
