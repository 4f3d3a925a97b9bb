"""Places to explore. The columns that describe one are named as in `rules.engine.sites.site`."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from .base import FIRST_TABLE, MAX_NAME, Addressed
from .campaigns import Campaign
from .fights import Fight
from .log import Session

MAX_SITES = 500  # in a campaign


class Site(Addressed):
    class Kind(models.TextChoices):
        SHIP = "ship", "A ship"
        ROBOT = "robot", "A giant robot"
        OTHER = "other", "A site"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sites")
    name = models.CharField(max_length=MAX_NAME)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.OTHER)
    danger = models.CharField(max_length=10, default="fair")
    guarded = models.TextField()
    went_wrong = models.TextField()
    reason = models.TextField()
    occupants = models.TextField()
    factions = models.JSONField(default=list)  # by name, for rolling a room again
    wanderers = models.JSONField(default=list)  # the lines of a random table
    hull = models.JSONField(default=list)  # outlines, each a list of points
    markings = models.JSONField(default=list)  # and those of the eyes, engines and the like
    # These two are the numbers of rooms, or 0.
    entrance = models.PositiveSmallIntegerField(default=0)
    heart = models.PositiveSmallIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)
    deleted = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("site", args=[self.uid])


class SitePicture(models.Model):
    """A referee's own map. It shows every room at once, so players never get it."""

    site = models.OneToOneField(Site, models.CASCADE, related_name="picture")
    jpeg = models.BinaryField()
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()


class Room(Addressed):
    site = models.ForeignKey(Site, models.CASCADE, related_name="rooms")
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=MAX_NAME)
    x = models.SmallIntegerField()
    y = models.SmallIntegerField()
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    zone = models.CharField(max_length=10)
    text = models.TextField()
    monsters = models.JSONField(default=list)  # each a `slug`, a `name` and a `count`
    doing = models.TextField()
    odds = models.PositiveSmallIntegerField(null=True)  # that the party wins, in percent
    hazard = models.TextField()
    wonder = models.TextField()
    hiding_place = models.TextField()
    salvage = models.JSONField(default=list)  # each a `name`, a `quantity` and a `note`
    credits = models.PositiveIntegerField(default=0)

    # What play has done to it.
    seen = models.BooleanField(default=False)
    cleared = models.BooleanField(default=False)
    taken = models.BooleanField(default=False)
    note = models.TextField()  # the referee's
    fight = models.ForeignKey(Fight, models.SET_NULL, null=True, related_name="rooms")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="room_number", fields=["site", "number"])]


class Door(Addressed):
    class Kind(models.TextChoices):
        OPEN = "open"
        LOCKED = "locked"
        HIDDEN = "hidden"

    site = models.ForeignKey(Site, models.CASCADE, related_name="doors")
    number = models.PositiveSmallIntegerField()
    start = models.ForeignKey(Room, models.CASCADE, related_name="+")
    end = models.ForeignKey(Room, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.OPEN)
    text = models.TextField()
    key = models.CharField(max_length=MAX_NAME)
    key_room = models.ForeignKey(Room, models.SET_NULL, null=True, related_name="+")
    key_place = models.TextField()

    # What play has done to it.
    key_taken = models.BooleanField(default=False)
    opened = models.BooleanField(default=False)  # unlocked or, if it is hidden, found

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="door_number", fields=["site", "number"])]


class Expedition(models.Model):
    """The place of a party in a site.

    Like a fight, it belongs to a table, so that it can go on next week.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="expeditions")
    table = models.PositiveSmallIntegerField(default=FIRST_TABLE)
    room = models.ForeignKey(Room, models.SET_NULL, null=True, related_name="expeditions")
    # Wanderers have been checked for up to this minute of this session's clock.
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="+")
    checked_at = models.PositiveIntegerField(default=0)
    wanderers = models.TextField()  # what a check has brought since the party last moved

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_expedition_at_a_table", fields=["campaign", "table"])
        ]
