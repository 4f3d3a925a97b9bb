"""A webhook's turn in the worker: word what is due, and send one message."""

from django.conf import settings

from rules.engine.refusal import Refusal

from ..actions import posting
from ..models import DiscordMessage, Notice, Webhook
from ..models.discord import TEST
from ..presenters.discord_posts import word_notices
from ..queries.discord import next_message, next_notices
from ..queries.snapshot import snapshot
from ..queries.webhook_addresses import read_address
from . import discord_api
from .discord_api import Outcome


def take_turn(webhook: Webhook) -> None:
    """Do the next thing that is due for a webhook that this worker has claimed."""
    site = settings.PUBLIC_URL or webhook.site
    message = next_message(webhook)
    # Notices wait behind an unsent message, so that an outage ends in a few messages and no flood.
    if message is None:
        _word(webhook, next_notices(webhook), site)
    elif message.subject:  # It may have waited for long enough to be out of date.
        _word(webhook, [message.as_notice()], site)
    if message := next_message(webhook):
        _send(webhook, message, site)
    posting.release(webhook)


def _word(webhook: Webhook, notices: list[Notice], site: str) -> None:
    if notices:
        with snapshot():
            wording = word_notices(webhook, notices, site)
        posting.replace_notices(webhook, notices, wording)


def _send(webhook: Webhook, message: DiscordMessage, site: str) -> None:
    is_wanted = message.topic in (*webhook.campaign.discord_topics, TEST)
    if not message.discord_id and not (is_wanted and message.text):
        posting.drop(message)
        return
    try:
        address = read_address(webhook.address)  # The allowed hosts may have changed since.
    except Refusal:
        posting.note_failure(webhook, Webhook.Fault.HOST)
        return
    answer = discord_api.send(address, message.text, message.discord_id, site)
    match answer.outcome:
        case Outcome.SENT:
            discord_id = message.discord_id or answer.message_id
            posting.note_sent(webhook, message, discord_id, answer.wait)
        case Outcome.FAILED:
            posting.note_failure(webhook, answer.fault, answer.detail, answer.wait)
        case Outcome.REJECTED:
            posting.note_rejected(webhook, message, answer.detail)
        case Outcome.MESSAGE_LOST:
            posting.note_lost(webhook, message)
        case Outcome.EDITS_CAPPED:
            posting.postpone(message)
