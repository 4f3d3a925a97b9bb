"""A campaign's way into Discord, and what is waiting to go there.

An action leaves a `Notice` in its own transaction, so a preview or a refusal leaves none. The
worker later words the notices as `DiscordMessage`s, and sends those.
"""

from django.db import models
from django.utils import timezone

from .campaigns import Campaign

TEST = "test"  # stands in a topic's place, on the message that "Send a test" posts
NO_SUBJECT = ""  # of a message that is never edited, and so is forgotten once it is sent
Wording = dict[str, list[str]]  # the text of each message, by subject


class Webhook(models.Model):
    class Fault(models.TextChoices):
        SILENT = "silent", "Discord isn't answering."
        FAILING = "failing", "Discord is answering with errors."
        BUSY = "busy", "Discord has asked us to slow down."
        REDIRECTED = "redirected", "The address answers with a redirect, which is never followed."
        REJECTED = "rejected", "Discord turned a message down, so that one was left out."
        BROKEN = "broken", "Something went wrong on this server, whose log says what."
        GONE = "gone", "Discord no longer knows this webhook. It may have been deleted."
        NO_THREAD = "no-thread", "The webhook's channel is a forum, or its thread is gone."
        HOST = "host", "This site no longer allows posting to that address's host."

    # Trying again can't mend these, so nothing is sent until a referee gives another address.
    FINAL_FAULTS = (Fault.GONE, Fault.NO_THREAD, Fault.HOST)

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    # Whoever has this can post to the channel, so it is never shown, logged or exported.
    address = models.TextField()
    site = models.TextField()  # where the referee reached this site, for the links in messages
    fault = models.CharField(max_length=10, choices=Fault)
    fault_detail = models.CharField(max_length=40)  # such as "HTTP 502"
    failures = models.PositiveIntegerField(default=0)  # in a row
    retry_at = models.DateTimeField(default=timezone.now)
    claimed_until = models.DateTimeField(default=timezone.now)  # by the worker that is posting
    last_posted = models.DateTimeField(null=True)

    @property
    def has_stopped(self) -> bool:
        return self.fault in self.FINAL_FAULTS


class Notice(models.Model):
    """Word that there may be something to post. It holds no text."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="notices")
    topic = models.CharField(max_length=10)  # a `Topic`, or `TEST`
    about = models.CharField(max_length=16)  # the uid of a roll, a change or a session
    due = models.DateTimeField(db_index=True)


class DiscordMessage(models.Model):
    """A message that is waiting to be sent, or one that was sent and may need editing."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="messages")
    topic = models.CharField(max_length=10)
    # What it is kept up to date with. This begins with the `about` of the notices that alter it.
    subject = models.CharField(max_length=40)
    text = models.TextField()  # empty if it is to be deleted
    discord_id = models.CharField(max_length=30)  # once Discord has it
    due = models.DateTimeField(null=True, db_index=True)  # null while Discord's copy is current

    def as_notice(self) -> Notice:
        """Return an unsaved notice from which this message can be worded again."""
        return Notice(topic=self.topic, about=self.subject.partition(" ")[0])
