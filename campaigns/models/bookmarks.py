from django.db import models

from .campaigns import Campaign
from .log import Session


class Bookmark(models.Model):
    """The point from which the fold of a campaign's log can start, a few sessions from its end.

    Only `actions.roster` writes these. Without one, the whole log is folded, which leaves a new
    one. So a migration that changes what the fold works out must delete them.
    """

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    session = models.ForeignKey(Session, models.CASCADE, related_name="+")
    state = models.JSONField()  # a `fold.Bookmark`, from just before that session
