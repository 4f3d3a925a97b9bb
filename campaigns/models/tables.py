from django.db import models

from rules.engine.tools import RandomTable, read_table

from .base import MAX_NAME, Addressed
from .campaigns import Campaign


class OwnTable(Addressed):
    """A campaign's own random table."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tables")
    name = models.CharField(max_length=MAX_NAME)
    lines = models.JSONField()  # as they were typed
    secret = models.BooleanField(default=False)

    @property
    def tool(self) -> RandomTable:
        return read_table(self.name, self.lines)
