import datetime

import pytest
from django.db.models import F

from campaigns.actions import discord as actions
from campaigns.actions import posting
from campaigns.jobs.posting import take_turn
from campaigns.models import DiscordMessage, Notice, Webhook
from campaigns.queries.discord import webhooks_with_work

from .stand_in import Discord


@pytest.fixture
def stand_in(settings):
    with Discord() as running:
        settings.WEBHOOK_HOSTS = [running.host]
        yield running


@pytest.fixture
def discord(stand_in, table):
    """The stand-in, with the table's campaign posting to it."""
    actions.connect(table.referee, table.campaign, stand_in.address, site="https://games.example")
    return stand_in


def choose(table, *topics, hours=24):
    actions.choose_topics(table.referee, table.campaign, topics, hours)
    table.campaign.refresh_from_db()


def work(after_seconds=180):
    """Let this long pass for everything that waits, and then do all that the worker would."""
    posting.note_reminders()
    passed = datetime.timedelta(seconds=after_seconds)
    for model in (Notice, DiscordMessage):
        model.objects.update(due=F("due") - passed)
    Webhook.objects.update(
        retry_at=F("retry_at") - passed, claimed_until=F("claimed_until") - passed
    )
    while due := webhooks_with_work():
        take_turn(posting.claim(due[0]))
