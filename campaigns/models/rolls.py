from django.db import models
from django.utils import timezone

from .base import MAX_NAME, Addressed
from .campaigns import Campaign
from .characters import Character
from .log import Session
from .people import Person


class Roll(Addressed):
    """A roll as it was told at the table. It is never changed."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="rolls")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="rolls")
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="rolls")
    author = models.CharField(max_length=MAX_NAME)
    character_name = models.CharField(max_length=MAX_NAME)
    lines = models.JSONField()  # of `rules.engine.resolve.Line`
    typed = models.BooleanField(default=False)
    made_offline = models.DateTimeField(null=True)  # when, by the phone's own clock
    healing = models.PositiveIntegerField(default=0)
    # The monsters that a table's result named, each as its `name` and a `count`.
    monsters = models.JSONField(default=list, db_default=[])
    during = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="rolls")
    secret = models.BooleanField(default=False)
    key = models.CharField(max_length=32)  # of the request that made it, if that had one
    created = models.DateTimeField(default=timezone.now)

    @property
    def hits(self) -> int:
        return sum(line["amount"] > 0 for line in self.lines)

    @property
    def damage(self) -> int:
        return sum(line["amount"] for line in self.lines)
