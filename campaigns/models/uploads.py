from django.db import models
from django.urls import reverse
from django.utils import timezone

from .base import Addressed
from .campaigns import Campaign
from .changes import Change
from .characters import Character
from .people import Person


class Upload(Addressed):
    """A file that waits to be imported. Afterwards, the note of what it became."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="uploads")
    onto = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=255)
    content = models.BinaryField()  # emptied by the import
    digest = models.CharField(max_length=64)
    created = models.DateTimeField(default=timezone.now)

    done = models.BooleanField(default=False)
    campaign = models.ForeignKey(Campaign, models.SET_NULL, null=True, related_name="+")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")
    # What it added, for Undo: the keys of each section's rows, as runs from a first to a last.
    added = models.JSONField(default=dict, db_default={})
    levels_before = models.JSONField(default=dict, db_default={})  # by character, where it set them
    change = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")  # in `onto`
    undone = models.BooleanField(default=False, db_default=False)

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.uid])

    @property
    def result_url(self) -> str:
        made = self.campaign or self.character
        return made.get_absolute_url() if made else reverse("characters")


class Arrival(models.Model):
    """What an import has stored so far, out of everyone's sight until the last of it is in.

    Once it has no upload, its import has been given up, and it is only waiting to be erased.
    """

    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="arrivals")
    # Either a campaign in which nobody has a seat, or a guest with no cookie, who holds characters.
    campaign = models.OneToOneField(Campaign, models.CASCADE, null=True, related_name="+")
    keeper = models.OneToOneField(Person, models.CASCADE, null=True, related_name="+")
