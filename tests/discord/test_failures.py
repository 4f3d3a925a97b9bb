"""Discord at its worst."""

import datetime
from unittest.mock import Mock

import httpx
import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import adjustments, posting
from campaigns.actions import discord as actions
from campaigns.jobs import discord_api
from campaigns.jobs.posting import take_turn
from campaigns.models import Notice, Webhook
from campaigns.queries.discord import webhooks_with_work
from starlite.worker.posting import _take_turn

from ..helpers import text_of
from .conftest import choose, work
from .stand_in import HANG, Discord


@pytest.fixture
def rook(table, discord):
    """A check and then a recap are waiting."""
    rook = table.add("Mara", "Rook")
    table.roll(table.play(rook), rook, 3)
    return rook


def page(table, route="discord"):
    return text_of(table.client.get(reverse(route, args=[table.campaign.uid])))


def seconds_to_wait():
    return round((Webhook.objects.get().retry_at - timezone.now()).total_seconds())


def has_both_in_order(discord):
    return [text[:9] for text in discord.texts] == ["**Sanity ", "**Session"]


def test_errors_are_waited_out_for_longer_each_time_and_nothing_is_lost(table, discord, rook):
    discord.mishaps = [(500, "", {}), (502, "<html>Bad gateway", {}), (404, "<html>Proxy", {})]
    for least in (5, 10, 20):
        work()
        assert least / 2 < seconds_to_wait() <= least
    assert len(discord.requests) == 3
    assert "Discord is answering with errors (HTTP 404). Nothing is lost" in page(table)
    assert "answering with errors" in page(table, "manage")
    work()
    assert has_both_in_order(discord)
    assert "All is well." in page(table)


@pytest.mark.parametrize(
    "mishap",
    [
        (429, {"message": "You are being rate limited.", "retry_after": 600.5}, {}),
        (429, "<html>Slow down", {"Retry-After": "600"}),
        (200, {"id": "7"}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "600"}),
    ],
)
def test_discords_own_wait_is_kept(discord, rook, mishap):
    discord.mishaps = [mishap]
    work()
    work(after_seconds=500)
    assert len(discord.requests) == 1
    work(after_seconds=101)
    assert discord.texts[-1].startswith("**Session 1")


def test_a_test_cuts_our_own_wait_short_but_not_discords(table, discord, rook):
    discord.mishaps = [(500, "", {}), (429, {"retry_after": 600}, {})]
    work()
    for _ in range(3):
        actions.send_test(table.referee, table.campaign)
        work(after_seconds=0)
    assert len(discord.requests) == 2
    work(after_seconds=601)
    assert sum("This is a test" in text for text in discord.texts) == 1


def test_a_hang_times_out_and_the_message_is_sent_again(table, discord, rook, monkeypatch):
    discord.mishaps = [HANG]
    with monkeypatch.context() as impatient:
        impatient.setattr(discord_api, "TIMEOUT", httpx.Timeout(5, read=0.05))
        work()
    assert "Discord isn't answering (no answer in time)." in page(table)
    work()
    assert has_both_in_order(discord)


def test_a_claim_outlasts_a_requests_time_outs():
    limits = discord_api.TIMEOUT
    assert datetime.timedelta(seconds=limits.connect + limits.write + limits.read) < posting.CLAIM


def test_a_deleted_webhook_stops_for_good_and_a_new_one_gets_what_waited(table, discord, rook):
    discord.mishaps = [(404, {"message": "Unknown Webhook", "code": 10015}, {})]
    work()
    table.play(rook, outcome="failure")
    work(after_seconds=10_000)
    assert len(discord.requests) == 1
    for route in ("discord", "roster"):
        assert "won't be posted. Discord no longer knows this webhook." in page(table, route)
    actions.connect(table.referee, table.campaign, discord.address.replace("1122", "9988"))
    work()
    assert has_both_in_order(discord)


def test_a_wrong_token_or_a_forum_stops_with_its_remedy(table, discord, rook):
    actions.connect(table.referee, table.campaign, discord.address[:-3])
    work()
    assert "Make a new one, and paste its address." in page(table)
    actions.connect(table.referee, table.campaign, discord.address)
    discord.mishaps = [(400, {"code": 220001}, {})]
    work()
    assert "with ?thread_id=" in page(table)
    actions.connect(table.referee, table.campaign, f"{discord.address}?thread_id=55")
    work()
    assert has_both_in_order(discord)
    assert discord.requests[-1].query == {"thread_id": "55", "wait": "true"}


def test_a_message_that_is_turned_down_holds_up_no_other(table, discord, rook):
    discord.mishaps = [(400, {"message": "Invalid Form Body", "code": 50035}, {})]
    work()
    assert [text[:9] for text in discord.texts] == ["**Session"]
    assert "turned a message down, so that one was left out (HTTP 400, code 50035)" in page(table)
    actions.send_test(table.referee, table.campaign)
    work()
    assert "All is well." in page(table)


def test_a_fault_of_our_own_is_shown_and_loses_nothing(table, discord, rook, monkeypatch):
    Notice.objects.update(due=timezone.now())
    with monkeypatch.context() as faulty:
        faulty.setattr("campaigns.jobs.posting.word_notices", None)
        faulty.setattr("starlite.worker.posting.connection", Mock())  # which the test still needs
        _take_turn(posting.claim(webhooks_with_work()[0]))
    assert "Something went wrong on this server" in page(table)
    work()
    assert len(discord.texts) == 2


def test_a_site_whose_name_is_not_ascii_can_post(discord, rook, settings):
    settings.PUBLIC_URL = "https://würfel.example"
    work()
    assert has_both_in_order(discord)


def test_a_cap_on_edits_holds_up_only_the_edit(table, discord):
    rook = table.add("Mara", "Rook")
    choose(table, "roster")
    work()
    adjustments.adjust(table.referee, rook, {"rest": 2}, "Flu")
    discord.mishaps = [(429, {"code": 30046, "retry_after": 3_000}, {})]
    work()
    actions.send_test(table.referee, table.campaign)
    work()
    assert ("Nobody sits out." in discord.texts[0], len(discord.texts)) == (True, 2)
    work(after_seconds=1_800)
    assert "sits out 2 more" in discord.texts[0]


def test_a_redirect_is_not_followed(table, discord, rook, settings):
    with Discord() as elsewhere:
        settings.WEBHOOK_HOSTS = [discord.host, elsewhere.host]
        discord.mishaps = [(307, "", {"Location": elsewhere.address})]
        work()
    assert elsewhere.requests == []
    assert "redirect, which is never followed" in page(table)


def test_a_host_that_is_no_longer_allowed_gets_nothing(table, discord, rook, settings):
    settings.WEBHOOK_HOSTS = []
    work()
    assert discord.requests == []
    assert "STARLITE_WEBHOOK_HOSTS" in page(table)


def test_only_one_worker_gets_a_webhook_and_a_lapsed_claim_writes_nothing(table, discord):
    actions.send_test(table.referee, table.campaign)
    [seen_by_one], [seen_by_another] = webhooks_with_work(), webhooks_with_work()
    stalled = posting.claim(seen_by_one)
    assert (posting.claim(seen_by_another), webhooks_with_work()) == (None, [])
    work(after_seconds=31)
    posting.note_failure(stalled, Webhook.Fault.GONE)
    take_turn(stalled)
    assert (len(discord.texts), Webhook.objects.get().fault) == (1, "")


def test_the_referee_is_told_when_no_worker_is_running(table, discord):
    actions.send_test(table.referee, table.campaign)
    assert "Something is waiting to be posted." in page(table)
    earlier = timezone.now() - datetime.timedelta(minutes=1)
    Notice.objects.update(due=earlier)
    Webhook.objects.update(retry_at=earlier, claimed_until=earlier)
    assert "needs to start its worker" in page(table)
