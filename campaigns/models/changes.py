from django.db import models

from .base import MAX_NAME
from .campaigns import Campaign
from .characters import Character
from .log import Session
from .people import Person


class Change(models.Model):
    """Who changed what, with the facts before and after."""

    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="changes")
    author = models.CharField(max_length=MAX_NAME)  # their name at the time
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="changes")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="changes")
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="changes")
    kind = models.CharField(max_length=30)
    summary = models.TextField()
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    secret = models.BooleanField(default=False)  # from all but referees and its author
    key = models.CharField(max_length=32)  # the one-use key it spent, if any
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="key_is_used_once", fields=["person", "key"], condition=~models.Q(key="")
            )
        ]
