"""A referee's say over what goes to Discord. The address never enters a change's record."""

from collections.abc import Collection

from django.utils import timezone

from rules.engine.refusal import Refusal

from ..models import Campaign, Person, Webhook
from ..models.discord import TEST
from ..models.kinds import Kind
from ..models.topics import Topic
from ..queries.discord import webhook_of
from ..queries.versions import Facts, Version, merge
from ..queries.webhook_addresses import read_address
from .edits import update
from .notices import leave_notice
from .writing import in_campaign

FIRST_TOPICS = [Topic.CHECKS.value, Topic.RECAPS.value]


def connect(person: Person, campaign: Campaign, address: str, *, site: str = "") -> None:
    """Post to this address from now on. Whatever was still waiting goes there too."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        whole, webhook = read_address(address).whole, _locked_webhook(campaign)
        if webhook is None:
            webhook = Webhook(campaign=campaign)
            update(
                viewer.campaign, {"discord_topics": viewer.campaign.discord_topics or FIRST_TOPICS}
            )
        elif webhook.address != whole:
            # One webhook can't edit another's messages.
            webhook.messages.filter(due=None).delete()
            webhook.messages.update(discord_id="")
            webhook.claimed_until = timezone.now()  # A worker in mid-post loses its claim.
        webhook.address, webhook.site = whole, site
        webhook.fault, webhook.failures, webhook.retry_at = "", 0, timezone.now()
        webhook.save()
        _post_roster_if_chosen(webhook, viewer.campaign)
        writer.record(Kind.DISCORD_WEBHOOK, "Gave a webhook for posting to Discord")


def disconnect(person: Person, campaign: Campaign) -> None:
    """Forget the address, and with it whatever was still waiting."""
    with in_campaign(person, campaign, referee=True, archived=True) as (writer, _):
        if webhook := _locked_webhook(campaign):
            webhook.delete()
            writer.record(Kind.DISCORD_WEBHOOK, "Stopped posting to Discord")


def choices_of(campaign: Campaign) -> Facts:
    return {"topics": campaign.discord_topics, "reminder_hours": campaign.reminder_hours}


def choose_topics(
    person: Person,
    campaign: Campaign,
    topics: Collection[str],
    reminder_hours: int,
    seen: Version | None = None,
) -> None:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        campaign, stored = viewer.campaign, choices_of(viewer.campaign)
        in_order = [topic for topic in Topic.values if topic in topics]
        facts = merge(seen, {"topics": in_order, "reminder_hours": reminder_hours}, stored)
        if facts != stored:
            values = {"discord_topics": facts["topics"], "reminder_hours": facts["reminder_hours"]}
            update(campaign, values)
            writer.record(Kind.DISCORD_TOPICS, "Chose what is posted to Discord")
        if webhook := _locked_webhook(campaign):
            _post_roster_if_chosen(webhook, campaign)


def send_test(person: Person, campaign: Campaign) -> None:
    """Queue a test, and cut short any wait after a failure. Discord's own wait still holds."""
    with in_campaign(person, campaign, referee=True):
        webhook = webhook_of(campaign)
        if webhook is None or webhook.has_stopped:
            raise Refusal("There is nowhere to send a test. Paste a webhook's address first.")
        if not any(rows.filter(topic=TEST) for rows in (webhook.notices, webhook.messages)):
            leave_notice(webhook, TEST)
        if webhook.fault != Webhook.Fault.BUSY:
            Webhook.objects.filter(pk=webhook.pk).update(retry_at=timezone.now())


def _locked_webhook(campaign: Campaign) -> Webhook | None:
    """Return the webhook, locked before its messages are touched, as the worker locks it."""
    return Webhook.objects.select_for_update(no_key=True).filter(campaign=campaign).first()


def _post_roster_if_chosen(webhook: Webhook, campaign: Campaign) -> None:
    if Topic.ROSTER in campaign.discord_topics:
        leave_notice(webhook, Topic.ROSTER)
        # Sending it again is the only way to learn that someone has deleted it in Discord.
        webhook.messages.filter(subject=Topic.ROSTER).update(due=timezone.now())
