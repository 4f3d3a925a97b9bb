"""How posting to Discord is going, for the referee."""

import datetime
from dataclasses import dataclass

from ..access import Viewer
from ..models import Campaign, Webhook
from ..queries.discord import is_anything_waiting, is_unattended, webhook_of
from ..queries.webhook_addresses import hint_of

REMEDIES = {
    Webhook.Fault.GONE.value: "Make a new one, and paste its address.",
    Webhook.Fault.NO_THREAD.value: (
        "Paste the address again, with ?thread_id= and a post's or a thread's ID after it."
    ),
    Webhook.Fault.HOST.value: "Ask whoever hosts it about STARLITE_WEBHOOK_HOSTS.",
}
STOPPED = "Posting has stopped, and what happens meanwhile won't be posted."
NO_WORKER = (
    "Messages are waiting, but nothing is sending them. "
    "Whoever hosts this site needs to start its worker."
)


@dataclass(frozen=True)
class Status:
    hint: str  # which tells this webhook from another
    trouble: str  # empty while all is well
    has_stopped: bool
    is_waiting: bool
    retry_at: datetime.datetime | None
    last_posted: datetime.datetime | None


def status_of(campaign: Campaign) -> Status | None:
    """Return how posting is going, or None if the campaign has no webhook."""
    webhook = webhook_of(campaign)
    if webhook is None:
        return None
    is_waiting = not webhook.has_stopped and is_anything_waiting(webhook)
    return Status(
        hint=hint_of(webhook.address),
        trouble=NO_WORKER if is_waiting and is_unattended(webhook) else _tell_fault(webhook),
        has_stopped=webhook.has_stopped,
        is_waiting=is_waiting,
        retry_at=webhook.retry_at if is_waiting and webhook.failures else None,
        last_posted=webhook.last_posted,
    )


def _tell_fault(webhook: Webhook) -> str:
    if not webhook.fault:
        return ""
    text = webhook.get_fault_display()
    if webhook.has_stopped:
        return f"{STOPPED} {text} {REMEDIES[webhook.fault]}"
    if webhook.fault_detail:
        text = f"{text.rstrip('.')} ({webhook.fault_detail})."
    if webhook.fault == Webhook.Fault.REJECTED:
        return f"{text} Send a test to clear this."
    return text


def discord_trouble(viewer: Viewer) -> str:
    """Return what a referee should know about posting that isn't working, if anything."""
    is_concerned = viewer.can_run and viewer.campaign.discord_topics
    status = status_of(viewer.campaign) if is_concerned else None
    return status.trouble if status else ""
