from django.db import models
from django.utils import timezone

from .base import MAX_NAME, Addressed
from .campaigns import Campaign
from .characters import Character
from .kinds import UndoneBy, kinds_where
from .log import Session
from .notes import Note
from .people import Person
from .sites import Room
from .steps import Step


class Change(Addressed):
    """A record of who changed what, with the facts before and after."""

    FINAL_KINDS = kinds_where(lambda traits: traits.undone_by is UndoneBy.NOBODY)
    PLAYERS_KINDS = kinds_where(lambda traits: traits.undone_by is UndoneBy.REFEREES_OR_AUTHOR)

    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="changes")
    author = models.CharField(max_length=MAX_NAME)  # their name at the time
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="changes")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="changes")
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="changes")
    # The session whose feed it is in. `session` is the one that it is about.
    during = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="events")
    step = models.ForeignKey(Step, models.SET_NULL, null=True, related_name="changes")
    note = models.ForeignKey(Note, models.SET_NULL, null=True, related_name="changes")
    # Where the party was. Its name is told only for as long as the room counts as seen.
    room = models.ForeignKey(Room, models.SET_NULL, null=True, related_name="changes")
    kind = models.CharField(max_length=30)  # a `kinds.Kind`
    summary = models.TextField()
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    secret = models.BooleanField(default=False)  # from all but referees and its author
    key = models.CharField(max_length=32)  # of the request that made it, if that had one
    part_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    undoable = models.BooleanField(default=False)
    undone = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["campaign", "created"])]


class Edit(models.Model):
    """One row that an action wrote. Null facts mean that the row didn't exist."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="edits")
    table = models.CharField(max_length=30)
    row = models.BigIntegerField()
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        indexes = [models.Index(fields=["table", "row"])]
