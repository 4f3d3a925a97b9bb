from django.db import models
from django.urls import reverse

from rules.engine.kit import CONVENTIONAL, OTHER, Gear
from rules.engine.rulebook import BOOK, Rulebook

from .base import MAX_NAME, Addressed
from .campaigns import Campaign
from .characters import Character

MAX_ITEMS = 200  # kinds of thing, for one character or one stash
MAX_ITEM_NOTE = 500
MAX_QUANTITY = 1_000_000
# What makes two items the same kind of thing.
DESIGN = (
    "slug",
    "name",
    "kind",
    "type",
    "damage",
    "range_step",
    "bonus",
    "bonus_to",
    "defense",
    "note",
)


class Item(Addressed):
    """A thing that a character carries, or that lies in a campaign's stash."""

    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="items")
    stash = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="stash")
    quantity = models.PositiveIntegerField(default=1)
    equipped = models.BooleanField(default=False)
    state = models.CharField(max_length=20)

    # With a slug, the standard item's numbers come from the rules, and these add to them.
    slug = models.SlugField(db_index=False)
    name = models.CharField(max_length=MAX_NAME)
    kind = models.CharField(max_length=10, default=OTHER)
    type = models.CharField(max_length=20, default=CONVENTIONAL)
    damage = models.CharField(max_length=200)
    range_step = models.PositiveIntegerField(default=0)
    bonus = models.SmallIntegerField(default=0)
    bonus_to = models.CharField(max_length=20, default="bab")
    defense = models.SmallIntegerField(default=0)
    note = models.TextField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                name="item_is_in_one_place",
                condition=models.Q(character__isnull=True, stash__isnull=False)
                | models.Q(character__isnull=False, stash__isnull=True),
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("item", args=[self.uid])

    @property
    def gear(self) -> Gear:
        holder = self.character or self.stash
        return self.gear_under(holder.rulebook if holder else BOOK)

    def gear_under(self, rulebook: Rulebook) -> Gear:
        own = {name: getattr(self, name) for name in (*DESIGN, "quantity", "equipped", "state")}
        return Gear.of(**own, rulebook=rulebook, key=self.uid)

    @property
    def holder(self) -> Character | Campaign:
        holder = self.character or self.stash
        assert holder
        return holder

    @property
    def campaign(self) -> Campaign | None:
        return self.character.campaign if self.character else self.stash
