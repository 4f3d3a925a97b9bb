from django.db import models
from django.urls import reverse
from django.utils import timezone

from .base import Addressed
from .campaigns import Campaign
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

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.uid])

    @property
    def result_url(self) -> str:
        made = self.campaign or self.character
        return made.get_absolute_url() if made else reverse("characters")
