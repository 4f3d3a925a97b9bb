from django.db import models
from django.urls import reverse
from django.utils import timezone

from .base import MAX_NAME, Addressed
from .campaigns import Campaign, Player
from .characters import Character
from .log import Session


class Entry(Addressed):
    class Kind(models.TextChoices):
        RECAP = "recap"
        PERSON = "person"
        PLACE = "place"
        THING = "thing"
        DOWNTIME = "downtime"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries")
    author = models.ForeignKey(Player, models.RESTRICT, related_name="entries")
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.CharField(max_length=MAX_NAME)
    body = models.TextField()  # Markdown
    secret = models.BooleanField(default=False)  # for referees only
    pinned = models.BooleanField(default=False, db_default=False)  # to Tonight's prep
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="entries")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="entries")
    created = models.DateTimeField(default=timezone.now)
    deleted = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.uid])
