"""The referee's page, and the secrecy of the address. Nothing here makes a request."""

import io
import zipfile

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from campaigns.actions import undo
from campaigns.models import Campaign, Webhook
from campaigns.queries.webhook_addresses import read_address
from rules.engine.refusal import Refusal

from ..helpers import client_for, form_data, fresh, import_file, text_of
from .conftest import choose
from .stand_in import TOKEN

PATH = f"/api/webhooks/112233445566/{TOKEN}"
ADDRESS = f"https://discord.com{PATH}"


def url(table, route="discord"):
    return reverse(route, args=[table.campaign.uid])


@pytest.mark.parametrize(
    ("pasted", "stored"),
    [
        (f"  <{ADDRESS}/>\n", ADDRESS),
        (f"HTTPS://Discord.com:443{PATH}?wait=false", ADDRESS),
        (f"https://discordapp.com{PATH}?thread_id=7", f"https://discordapp.com{PATH}?thread_id=7"),
        (ADDRESS.replace("/api/", "/api/v10/"), ADDRESS.replace("/api/", "/api/v10/")),
    ],
)
def test_an_address_is_read_as_people_paste_it(pasted, stored):
    assert read_address(pasted).whole == stored


@pytest.mark.parametrize(
    ("pasted", "reason"),
    [
        (f"discord.com{PATH}", "isn't a whole web address"),
        (f"https://discord.com@other.example{PATH}", "isn't a whole web address"),
        (f"https://other.example\\.discord.com{PATH}", "isn't a whole web address"),
        (f"https://discord.com.other.example{PATH}", "This site posts only to discord.com"),
        (f"https://discord.com:8443{PATH}", "To allow discord.com:8443"),
        (f"http://127.0.0.1:9{PATH}", "STARLITE_WEBHOOK_HOSTS"),
        (f"http://discord.com{PATH}", "must begin with https"),
        ("https://discord.com/channels/1/2", "isn't a webhook's"),
        (f"{ADDRESS}/slack", "isn't a webhook's"),
        (f"{ADDRESS}/../../users", "isn't a webhook's"),
        (f"{ADDRESS}?thread_id=x", "should be a number"),
    ],
)
def test_any_other_address_is_refused_with_its_reason(pasted, reason):
    with pytest.raises(Refusal, match=reason) as refusal:
        read_address(pasted)
    assert TOKEN not in str(refusal.value)


def test_plain_http_is_only_for_a_loopback_address_that_is_named(settings):
    settings.WEBHOOK_HOSTS = ["127.0.0.1:9000", "chat.example:9000"]
    assert read_address(f"http://127.0.0.1:9000{PATH}").host == "127.0.0.1:9000"
    assert read_address(f"https://chat.example:9000{PATH}").host == "chat.example:9000"
    for refused in ("http://127.0.0.1:9001", "http://chat.example:9000", "https://discord.com"):
        with pytest.raises(Refusal):
            read_address(refused + PATH)


def test_the_address_is_stored_in_one_place_and_never_shown_or_exported(table):
    client = table.client
    refused = client.post(url(table), {"webhook": f"{ADDRESS}/slack", "key": "a"})
    saved = client.post(url(table), {"webhook": ADDRESS, "key": "b"}, follow=True)
    assert "To discord.com, webhook …5566." in text_of(saved)
    expired = Client(enforce_csrf_checks=True).post(url(table), {"webhook": ADDRESS, "key": "c"})
    pages = [refused, saved, expired, client.get(url(table, "activity"))]
    files = [client.get(url(table, "campaign_export")).getvalue()]
    with zipfile.ZipFile(io.BytesIO(client.get(reverse("export_everything")).getvalue())) as every:
        files += map(every.read, every.namelist())
    assert not any(TOKEN.encode() in shown for shown in [*files, *(p.content for p in pages)])
    holders = [model for model in apps.get_models() if TOKEN in str(list(model.objects.values()))]
    assert holders == [Webhook]
    client.post(url(table, "discord_stop"))
    assert not Webhook.objects.exists()


def test_a_player_can_copy_the_roster_but_has_no_say_in_posting(table):
    player = client_for(table.holder("Mara"))
    assert player.post(url(table), {"webhook": ADDRESS}).status_code == 404
    table.client.post(url(table), {"webhook": ADDRESS})
    for route in ("discord", "activity"):
        assert "webhook" not in text_of(player.get(url(table, route))).lower()


def test_the_choice_of_topics_is_saved_undone_and_exported(table):
    client = table.client
    sent = form_data(client.post(url(table), {"webhook": ADDRESS}, follow=True), "reminder_hours")
    assert sent["topics"] == ["checks", "recaps"]
    client.post(url(table, "discord_topics"), sent | {"topics": "rolls", "reminder_hours": 3})
    file = client.get(url(table, "campaign_export")).getvalue()
    import_file(client, file, name="campaign.json")
    copy = Campaign.objects.latest("id")
    assert (copy != table.campaign, copy.discord_topics, copy.reminder_hours) == (
        True,
        ["rolls"],
        3,
    )
    assert Webhook.objects.count() == 1
    undo.undo(table.referee, table.campaign.changes.latest("id"))
    assert fresh(table.campaign).discord_topics == ["checks", "recaps"]


def test_two_referees_who_choose_at_once_are_told(table):
    client = table.client
    sent = form_data(client.post(url(table), {"webhook": ADDRESS}, follow=True), "reminder_hours")
    choose(table, "roster")
    page = client.post(url(table, "discord_topics"), sent | {"topics": "rolls"})
    assert "someone else made this" in text_of(page)
    assert fresh(table.campaign).discord_topics == ["roster"]
