import datetime
from zoneinfo import ZoneInfo

from django.db import models

from .base import MAX_NAME, Addressed
from .campaigns import Campaign, Player
from .characters import Character
from .log import Session


class Series(models.Model):
    """A plan that repeats. Its dates are planned sessions, which start as copies of this."""

    class Rhythm(models.IntegerChoices):
        NEVER = 0, "Just once"  # or, of a stored series, stopped
        WEEKLY = 1, "Every week"
        FORTNIGHTLY = 2, "Every two weeks"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="series")
    weeks = models.PositiveSmallIntegerField(choices=Rhythm)
    starts = models.DateTimeField()  # the date that the others are counted from
    first_week = models.PositiveIntegerField(default=0)  # that date's `series_week`
    zone = models.CharField(max_length=MAX_NAME, default="UTC")  # whose clocks it follows
    title = models.CharField(max_length=MAX_NAME)
    notes = models.TextField()
    seat_cap = models.PositiveSmallIntegerField(null=True)

    def date_in(self, week: int) -> datetime.datetime:
        """Return that week's date, at the same local hour whatever the clocks have done."""
        local = self.starts.astimezone(ZoneInfo(self.zone))
        return (local + datetime.timedelta(weeks=week - self.first_week)).astimezone(datetime.UTC)


class Answer(models.Model):
    """A player's answer to whether they are coming to a planned session."""

    class Reply(models.TextChoices):
        YES = "yes"
        MAYBE = "maybe"
        NO = "no"

    session = models.ForeignKey(Session, models.CASCADE, related_name="answers")
    player = models.ForeignKey(Player, models.CASCADE, related_name="answers")
    reply = models.CharField(max_length=5, choices=Reply)
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="answers")
    # Each new yes gets a higher one, and the lowest get the seats.
    place_in_line = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="answers_once", fields=["session", "player"])]


class Scene(Addressed):
    """The referee's four-way prep: what follows, whatever the party does."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="scenes")
    title = models.CharField(max_length=MAX_NAME)
    wins = models.TextField()
    loses = models.TextField()
    runs = models.TextField()
    stays_out = models.TextField()

    class Meta:
        ordering = ["id"]
