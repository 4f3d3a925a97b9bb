"""What people write down in the middle of a game."""

from django.db import models
from django.utils import timezone

from .base import MAX_NAME
from .campaigns import Campaign, Player
from .log import Session

MAX_NOTE = 2_000


class Note(models.Model):
    """A line that someone typed into the feed. Undoing it marks it as withdrawn."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="notes")
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="feed_notes")
    author = models.CharField(max_length=MAX_NAME)  # their name at the time
    text = models.TextField()
    secret = models.BooleanField(default=False)  # for referees only
    withdrawn = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)


class Scratchpad(models.Model):
    """A referee's private page. It is apart from the seat, which every request reads."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="scratchpad")
    text = models.TextField()
