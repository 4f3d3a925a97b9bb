"""The worker's writes, as it posts to Discord.

A worker claims a webhook by a conditional update, and holds it for one message. So messages go in
order however many workers there are. A claim lapses by itself, and a message is marked as sent only
after Discord has answered, so a worker that is killed may repeat one but can't lose one.
"""

import datetime
from collections.abc import Sequence
from itertools import zip_longest

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ..models import DiscordMessage, Notice, Webhook
from ..models.discord import TEST, Wording
from ..models.topics import Topic
from ..queries.discord import plans_to_remind_of
from .notices import ABOUT_A_SESSION, SECOND_THOUGHTS, leave_notice

CLAIM = datetime.timedelta(seconds=30)  # which is longer than a request's time-outs together
FIRST_WAIT = datetime.timedelta(seconds=5)
LONGEST_WAIT = datetime.timedelta(minutes=30)


def claim(webhook: Webhook) -> Webhook | None:
    """Return the webhook as it now stands, unless another worker was first."""
    until = timezone.now() + CLAIM
    if not _still_held(webhook).update(claimed_until=until):
        return None
    return Webhook.objects.select_related("campaign").filter(pk=webhook.pk).first()


def release(webhook: Webhook) -> None:
    _still_held(webhook).update(claimed_until=timezone.now())


def _still_held(webhook: Webhook) -> QuerySet[Webhook]:
    return Webhook.objects.filter(pk=webhook.pk, claimed_until=webhook.claimed_until)


def _lock_if_held(webhook: Webhook) -> bool:
    return bool(_still_held(webhook).select_for_update(no_key=True).values_list("id"))


@transaction.atomic
def replace_notices(webhook: Webhook, notices: Sequence[Notice], wording: Wording) -> None:
    """Store the messages that these notices came to. Earlier ones on a subject are edited."""
    if not _lock_if_held(webhook):
        return
    topic, about = notices[0].topic, notices[0].about
    said = {subject: texts for subject, texts in wording.items() if texts}
    if topic in ABOUT_A_SESSION:  # What is no longer true, and hasn't gone out yet, never does.
        unsent = webhook.messages.filter(topic=topic, subject__startswith=about, discord_id="")
        unsent.exclude(subject__in=said).delete()
    for subject, texts in said.items():
        _store(webhook, topic, subject, texts)
    webhook.notices.filter(pk__in=[notice.pk for notice in notices]).delete()


def _store(webhook: Webhook, topic: str, subject: str, texts: Sequence[str]) -> None:
    earlier = webhook.messages.filter(subject=subject).order_by("id") if subject else ()
    for message, text in zip_longest(earlier, texts):
        if message is None:
            webhook.messages.create(topic=topic, subject=subject, text=text, due=timezone.now())
        elif message.text != text:
            message.text, message.due = text or "", message.due or timezone.now()
            message.save()


@transaction.atomic
def note_sent(webhook: Webhook, message: DiscordMessage, discord_id: str, wait: float = 0) -> None:
    """Note that Discord has a message, and wants `wait` seconds before the next."""
    now = timezone.now()
    retry_at = now + datetime.timedelta(seconds=wait)
    # A message that was left out stays on show until the referee has sent a test.
    is_unread = webhook.fault == Webhook.Fault.REJECTED and message.topic != TEST
    fault = webhook.fault if is_unread else ""
    if _still_held(webhook).update(fault=fault, failures=0, last_posted=now, retry_at=retry_at):
        _settle(message, discord_id)


@transaction.atomic
def note_rejected(webhook: Webhook, message: DiscordMessage, detail: str) -> None:
    """Give up on a message that Discord will never take, so that it holds up no other."""
    if _still_held(webhook).update(fault=Webhook.Fault.REJECTED, fault_detail=detail, failures=0):
        _settle(message, message.discord_id)


@transaction.atomic
def note_lost(webhook: Webhook, message: DiscordMessage) -> None:
    """Note that someone deleted a message in Discord. Only the roster's is posted again."""
    if not _lock_if_held(webhook):
        return
    if message.topic == Topic.ROSTER:
        DiscordMessage.objects.filter(pk=message.pk).update(discord_id="")
    else:
        _settle(message, message.discord_id)


def drop(message: DiscordMessage) -> None:
    message.delete()


def postpone(message: DiscordMessage) -> None:
    """Let the other messages go first, while Discord takes no more edits of old ones."""
    DiscordMessage.objects.filter(pk=message.pk).update(due=timezone.now() + LONGEST_WAIT)


def note_failure(webhook: Webhook, fault: str, detail: str = "", wait: float = 0) -> None:
    """Keep the message, and wait as long as Discord asked, or else twice as long as last time."""
    doubled = FIRST_WAIT * 2 ** min(webhook.failures, 20)
    pause = datetime.timedelta(seconds=wait) if wait else min(doubled, LONGEST_WAIT)
    _still_held(webhook).update(
        fault=fault,
        fault_detail=detail,
        failures=webhook.failures + 1,
        retry_at=timezone.now() + pause,
    )


def _settle(message: DiscordMessage, discord_id: str) -> None:
    row = DiscordMessage.objects.filter(pk=message.pk)
    if message.subject and message.text:
        row.update(due=None, discord_id=discord_id)
    else:
        row.delete()


def note_reminders() -> None:
    """Leave a notice of each game that has come near. No action does, since only time passes."""
    for webhook, plan in plans_to_remind_of():
        leave_notice(webhook, Topic.REMINDERS, plan.uid, SECOND_THOUGHTS)
