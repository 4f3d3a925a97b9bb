"""Leaving word for the worker that there may be something to post to Discord."""

import datetime

from django.utils import timezone

from ..models import Campaign, Change, Notice, Webhook
from ..models.kinds import traits_of
from ..models.topics import Topic
from ..queries.discord import working_webhook

# Whatever follows within this time goes into the same message.
GATHERING = datetime.timedelta(seconds=20)
# A recap or a reminder waits longer, so that there is time to mend a slip first.
SECOND_THOUGHTS = datetime.timedelta(minutes=2)
ABOUT_A_SESSION = (Topic.RECAPS, Topic.REMINDERS)


def post_about_change(change: Change) -> None:
    if change.campaign is None or change.secret:
        return
    for topic in traits_of(change.kind).topics:
        if topic not in ABOUT_A_SESSION:
            post_about(change.campaign, topic, change.uid)
        elif change.session:
            post_about(change.campaign, topic, change.session.uid)


def post_about(campaign: Campaign, topic: Topic, about: str = "") -> None:
    """Leave a notice, if the campaign posts on this topic. Call it inside the action."""
    if topic in campaign.discord_topics and (webhook := working_webhook(campaign)):
        wait = SECOND_THOUGHTS if topic in ABOUT_A_SESSION else GATHERING
        leave_notice(webhook, topic, about, wait)


def leave_notice(
    webhook: Webhook, topic: str, about: str = "", wait: datetime.timedelta = datetime.timedelta()
) -> None:
    Notice.objects.create(webhook=webhook, topic=topic, about=about, due=timezone.now() + wait)
