from django.db import models

from .characters import Character
from .log import Session


class Rest(models.Model):
    """A run of sessions that a character sat out, so that the roster can show it without a fold.

    Only `actions.roster.refold` writes these.
    """

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    first = models.ForeignKey(Session, models.CASCADE, related_name="+")
    # Null while the run reaches the latest session, so that one more session rewrites nothing.
    last = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["character", "last"])]
