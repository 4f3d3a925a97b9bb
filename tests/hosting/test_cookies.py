"""A browser sends a host's cookies to every port, so other sites see ours, and we see theirs."""

import re

from django.conf import settings
from django.test import Client
from django.urls import reverse

from ..factories import UserFactory
from ..server import Browser, Server

THEIRS = {"sessionid": "x" * 32, "csrftoken": "y" * 32, "messages": "of-another-site"}


def as_in_release_0_2(client):
    """Return a browser that holds this one's cookies under Django's usual names."""
    old = Client(enforce_csrf_checks=True)
    old.cookies["sessionid"] = client.cookies[settings.SESSION_COOKIE_NAME].value
    if token := client.cookies.get(settings.CSRF_COOKIE_NAME):
        old.cookies["csrftoken"] = token.value
    return old


def test_another_sites_cookies_are_neither_changed_nor_taken_for_ours(db, client):
    client.cookies.load(THEIRS)
    assert settings.SESSION_COOKIE_NAME not in client.get("/").cookies
    client.post("/build/random/", follow=True)
    sent = {"username": "mara", "password1": "open the pod bay"}
    client.post("/accounts/signup/", sent, follow=True)
    client.post("/accounts/logout/", follow=True)
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    assert {name: cookies.pop(name) for name in THEIRS} == THEIRS
    assert [name.rpartition("_")[2] for name in sorted(cookies)] == ["csrf", "messages", "session"]
    assert not set(cookies.values()) & set(THEIRS.values())


def test_a_guest_from_release_0_2_keeps_their_character_and_their_open_form(db, client):
    page = client.post("/build/random/", follow=True)
    sheet = page.request["PATH_INFO"]
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    old = as_in_release_0_2(client)
    first = old.get(sheet)
    assert first.status_code == 200
    assert first.cookies[settings.SESSION_COOKIE_NAME]["max-age"] == 365 * 24 * 60 * 60
    old.cookies.load(THEIRS)  # another site has since taken the old names
    assert old.get(sheet).status_code == 200
    assert old.post("/theme/", {"csrfmiddlewaretoken": token}).status_code == 302


def test_a_form_from_release_0_2_works_as_a_visitors_first_request(db):
    old = Client(enforce_csrf_checks=True)
    old.cookies["csrftoken"] = "a" * 32
    assert old.post("/theme/", {"csrfmiddlewaretoken": "b" * 32}).status_code == 403
    assert old.post("/theme/", {"csrfmiddlewaretoken": "a" * 32}).status_code == 302


def test_an_account_from_release_0_2_stays_signed_in_until_it_signs_out(db, client):
    client.force_login(UserFactory(), "allauth.account.auth_backends.AuthenticationBackend")
    old, private = as_in_release_0_2(client), reverse("account_change_password")
    assert old.get(private).status_code == 200
    old.post(
        "/accounts/logout/", {"csrfmiddlewaretoken": old.cookies[settings.CSRF_COOKIE_NAME].value}
    )
    del old.cookies[settings.SESSION_COOKIE_NAME]  # as a browser does once it has expired
    assert old.get(private).status_code == 302


def test_two_sites_on_one_host_each_keep_their_guest(server, tmp_path):
    with Server(tmp_path) as other:
        here, there = Browser(server), Browser(other)
        sheets = [here.post("/build/random/").url, there.post("/build/random/").url]
        here.cookies.update(there.cookies)  # it is one browser
        assert [here.get(sheet).status_code for sheet in sheets * 2] == [200] * 4
