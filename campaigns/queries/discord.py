"""What is waiting to be posted to Discord, and in which order."""

import datetime
from collections.abc import Iterator
from itertools import takewhile

from django.db.models import Q, QuerySet
from django.utils import timezone

from ..models import Campaign, DiscordMessage, Notice, Session, Webhook
from ..models.compiled import compiled
from ..models.kinds import Kind
from ..models.topics import ReminderHours, Topic

MOST_GATHERED = 500  # notices, for one message
# A session that was played longer ago than this is being written up, and is no news.
NEWS_FOR = datetime.timedelta(days=7)


def webhook_of(campaign: Campaign) -> Webhook | None:
    return _webhook.first(campaign)


def working_webhook(campaign: Campaign) -> Webhook | None:
    webhook = webhook_of(campaign)
    return webhook if webhook and not webhook.has_stopped else None


@compiled
def _webhook(campaign: Campaign) -> QuerySet[Webhook]:
    return Webhook.objects.filter(campaign=campaign)


def webhooks_with_work() -> list[Webhook]:
    """Return those that have something due, and that no worker holds. The longest idle is first."""
    return _with_work(timezone.now())


@compiled
def _with_work(now: datetime.datetime) -> QuerySet[Webhook]:
    has_notice = Q(pk__in=Notice.objects.filter(due__lte=now).values("webhook"))
    has_message = Q(pk__in=DiscordMessage.objects.filter(due__lte=now).values("webhook"))
    free = _usable().filter(retry_at__lte=now, claimed_until__lte=now)
    return free.filter(has_notice | has_message).order_by("claimed_until")[:20]


def _usable() -> QuerySet[Webhook]:
    shown = Webhook.objects.exclude(campaign__state=Campaign.State.DELETED)
    return shown.exclude(fault__in=Webhook.FINAL_FAULTS)


def next_message(webhook: Webhook) -> DiscordMessage | None:
    return webhook.messages.filter(due__lte=timezone.now()).order_by("due", "id").first()


def next_notices(webhook: Webhook) -> list[Notice]:
    """Return the first notice that is due, with the later ones that belong in its message."""
    waiting = webhook.notices.order_by("due", "id")
    first = waiting.filter(due__lte=timezone.now()).first()
    if first is None:
        return []
    if first.topic in (Topic.ROLLS, Topic.CHECKS):
        # These are told in the order in which they happened, so a run ends at the other kind.
        both = waiting.filter(topic__in=(Topic.ROLLS, Topic.CHECKS))[:MOST_GATHERED]
        return list(takewhile(lambda notice: notice.topic == first.topic, both))
    alike = waiting.filter(topic=first.topic)
    if first.topic != Topic.ROSTER:
        alike = alike.filter(about=first.about)
    return list(alike[:MOST_GATHERED])


def posted_about(webhook: Webhook, topic: Topic, uid: str) -> set[str]:
    """Return the subjects of the messages about this session that Discord has."""
    posted = webhook.messages.filter(topic=topic, subject__startswith=uid).exclude(discord_id="")
    return set(posted.values_list("subject", flat=True))


def is_anything_waiting(webhook: Webhook) -> bool:
    """Return whether there is news to post. Most changes leave the roster's message as it is."""
    unsent = webhook.messages.exclude(due=None)
    quiet = Q(topic=Topic.ROSTER, due__gt=timezone.now())
    return unsent.exists() or webhook.notices.exclude(quiet).exists()


def is_unattended(webhook: Webhook) -> bool:
    """Return whether something has been due for long enough to show that no worker is running."""
    since = timezone.now() - datetime.timedelta(seconds=30)
    if max(webhook.retry_at, webhook.claimed_until) > since:
        return False
    return any(rows.filter(due__lt=since).exists() for rows in (webhook.notices, webhook.messages))


def is_recap_news(session: Session) -> bool:
    """Return whether a closed session was lately played and ended here, and so gets a recap."""
    since = timezone.now() - NEWS_FOR
    if (session.date or session.created.date()) < since.date():
        return False
    endings = session.changes.filter(kind=Kind.SESSION_CLOSE, created__gt=since)
    return any(not after.get("forgotten") for after in endings.values_list("after", flat=True))


def reminder_subject(plan: Session) -> str:
    """Return the name of a plan's reminder. A game that is moved gets a new one."""
    assert plan.starts
    return f"{plan.uid} {plan.starts.timestamp():.0f}"


def is_time_to_remind(plan: Session, campaign: Campaign) -> bool:
    assert plan.starts
    left = plan.starts - timezone.now()
    return datetime.timedelta() < left <= datetime.timedelta(hours=campaign.reminder_hours)


def plans_to_remind_of() -> Iterator[tuple[Webhook, Session]]:
    """Yield each game, in any campaign, that is near and has had no reminder."""
    now = timezone.now()
    near = Session.objects.filter(
        state=Session.State.PLANNED,
        starts__range=(now, now + datetime.timedelta(hours=max(ReminderHours.values))),
        campaign__state=Campaign.State.ACTIVE,
        campaign__webhook__in=_usable(),
    )
    for plan in near.select_related("campaign__webhook").defer("notes").order_by("starts"):
        campaign, webhook = plan.campaign, plan.campaign.webhook
        if Topic.REMINDERS in campaign.discord_topics and is_time_to_remind(plan, campaign):
            posted = webhook.messages.filter(subject=reminder_subject(plan))
            noted = webhook.notices.filter(topic=Topic.REMINDERS, about=plan.uid)
            if not (posted.exists() or noted.exists()):
                yield webhook, plan
