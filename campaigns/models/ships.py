from django.db import models
from django.urls import reverse
from django.utils import timezone

from rules.engine.ships import BOARDING

from .base import MAX_NAME, Addressed
from .campaigns import Campaign
from .characters import Character
from .fights import Fight


class Ship(models.Model):
    campaign = models.OneToOneField(Campaign, models.CASCADE)
    name = models.CharField(max_length=MAX_NAME)
    pilot = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="piloting")
    damage = models.JSONField(default=list)  # it stays from one session to the next


class ShipCombat(Addressed):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="ship_combats")
    round = models.PositiveIntegerField(default=1)
    ending = models.CharField(max_length=10)  # empty while it is under way
    fight = models.ForeignKey(Fight, models.SET_NULL, null=True, related_name="+")  # on boarding
    created = models.DateTimeField(default=timezone.now)

    # The party's side. A choice is secret until both are in.
    choice = models.CharField(max_length=10)
    edge = models.BooleanField(default=False)
    deciding = models.CharField(max_length=20)

    foe_name = models.CharField(max_length=MAX_NAME)
    foe_bonus = models.SmallIntegerField()
    foe_crew = models.PositiveSmallIntegerField()  # besides its pilot
    foe_repairs = models.PositiveSmallIntegerField(default=0)  # tried since the last exchange
    foe_damage = models.JSONField(default=list)
    foe_choice = models.CharField(max_length=10)
    foe_edge = models.BooleanField(default=False)
    foe_deciding = models.CharField(max_length=20)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_live_ship_combat", fields=["campaign"], condition=models.Q(ending="")
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("ship_combat", args=[self.uid])

    @property
    def is_deciding(self) -> bool:
        return bool(self.deciding or self.foe_deciding)

    @property
    def has_led_to_a_fight(self) -> bool:
        begun = self.fight and self.fight.state in Fight.SHOWN_TO_PLAYERS
        return self.ending == BOARDING and bool(begun)

    @property
    def both_chosen(self) -> bool:
        return bool(self.choice and self.foe_choice)


class CrewMember(models.Model):
    combat = models.ForeignKey(ShipCombat, models.CASCADE, related_name="crew")
    character = models.ForeignKey(Character, models.CASCADE, related_name="crewing")
    has_repaired = models.BooleanField(default=False)  # since the last exchange

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(name="crews_once", fields=["combat", "character"])]
