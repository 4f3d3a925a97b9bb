from django.db import models
from django.urls import reverse
from django.utils import timezone

from .base import Addressed
from .campaigns import Campaign
from .people import Person
from .uploads import Upload


class Job(Addressed):
    """Work that is too heavy for a web thread, from its place in the queue to its result."""

    class Kind(models.TextChoices):
        PREVIEW = "preview"
        IMPORT = "import"
        UNDO_IMPORT = "undo-import"
        CLEAR_ARRIVALS = "clear-arrivals"
        CAMPAIGN_FILE = "campaign-file"
        WHOLE_JSON = "whole-json"
        SPREADSHEET = "spreadsheet"
        EVERYTHING = "everything"
        SHEETS = "sheets"
        SCREEN = "screen"
        SITE = "site"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.WAITING, State.RUNNING)

    # What was asked for.
    person = models.ForeignKey(Person, models.CASCADE, related_name="jobs")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    arguments = models.JSONField(default=dict)
    title = models.TextField()
    address = models.TextField()  # of the request, which makes the answer once the work is done
    zone = models.CharField(max_length=100)  # the asker's time zone
    # The asker's seats and roles during the work. The file is theirs while they keep them.
    seats = models.JSONField(default=list)
    created = models.DateTimeField(default=timezone.now)

    # How far it has got.
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    run = models.PositiveIntegerField(default=0)  # Only the latest run may write anything here.
    crashes = models.PositiveSmallIntegerField(default=0)
    heard = models.DateTimeField(null=True)  # the running process's latest sign of life
    doing = models.TextField()
    percent = models.PositiveSmallIntegerField(null=True)

    # What came of it.
    refusal = models.TextField()
    result = models.JSONField(default=dict)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.uid])

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def is_done(self) -> bool:
        return self.state == self.State.DONE

    @property
    def has_file(self) -> bool:
        return self.is_done and "file" in self.result


class JobPiece(models.Model):
    """A piece of the file that a job made. Servers may share nothing but the database."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="pieces")
    run = models.PositiveIntegerField()
    content = models.BinaryField()
