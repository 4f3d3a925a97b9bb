from django.db import models

from .base import MAX_NAME, Addressed
from .campaigns import Player
from .characters import Character
from .log import Session


class Answer(models.Model):
    """Whether a player is coming to a planned session."""

    class Reply(models.TextChoices):
        YES = "yes"
        MAYBE = "maybe"
        NO = "no"

    session = models.ForeignKey(Session, models.CASCADE, related_name="answers")
    player = models.ForeignKey(Player, models.CASCADE, related_name="answers")
    reply = models.CharField(max_length=5, choices=Reply)
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="answers")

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
