from django.db import models

from .base import Addressed
from .fights import Fight
from .ships import ShipCombat


class Step(Addressed):
    """An entry in the log of a fight or a ship combat. Undoing it marks it, and keeps its dice."""

    fight = models.ForeignKey(Fight, models.CASCADE, null=True, related_name="steps")
    ship_combat = models.ForeignKey(ShipCombat, models.CASCADE, null=True, related_name="steps")
    lines = models.JSONField()  # of `rules.engine.resolve.Line`
    public = models.JSONField()  # the same, as players read them
    moves_on = models.BooleanField(default=False)  # to another turn, so it is undone in order
    undone = models.BooleanField(default=False)

    @property
    def owner(self) -> Fight | ShipCombat:
        owner = self.fight or self.ship_combat
        assert owner
        return owner
