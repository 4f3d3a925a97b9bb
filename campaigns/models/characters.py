import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from django.db import models
from django.urls import reverse

from rules.engine import fold, sheet
from rules.engine.build import CHOICE_FIELDS, Build
from rules.engine.grants import Grant
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.kit import Effect, Kit
from rules.engine.rulebook import Rulebook
from rules.engine.unknown import readable

from .base import MAX_NAME, Addressed
from .campaigns import Campaign, Player
from .compiled import compiled
from .packs import rulebook_for
from .people import Person

if TYPE_CHECKING:
    from .items import Item

MAX_EFFECTS = 20
MAX_CREDITS = 1_000_000_000
TEXT_FIELDS = ("appearance", "history", "goals", "notes", "private_notes")
BUILD_FIELDS = CHOICE_FIELDS


class Character(Addressed):
    # In a campaign a character belongs to a seat, so that its rights follow the seat's link.
    owner = models.ForeignKey(Person, models.PROTECT, null=True, related_name="characters")
    player = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="characters")
    stands_in_for = models.ForeignKey("self", models.SET_NULL, null=True, related_name="stand_ins")
    deleted = models.DateTimeField(null=True)

    # Its choices. With no class, it is name only. The gear here is what it started with; what it
    # carries now is its items.
    name = models.CharField(max_length=MAX_NAME)
    level = models.PositiveSmallIntegerField(default=1)
    archetype = models.SlugField(db_index=False)
    bonus = models.SlugField(db_index=False)
    character_class = models.SlugField(db_index=False)
    powers = models.JSONField(default=list)
    abilities = models.JSONField(default=list)
    specialization = models.SlugField(db_index=False)
    weapons = models.JSONField(default=list)
    armor = models.CharField(max_length=MAX_NAME)
    shield = models.CharField(max_length=MAX_NAME)
    species = models.CharField(max_length=MAX_NAME)
    detects = models.CharField(max_length=MAX_NAME)
    ability_name = models.CharField(max_length=MAX_NAME)
    descriptors = models.JSONField(default=list)
    off_book = models.BooleanField(default=False)
    set_aside = models.JSONField(default=list)  # dropped picks, to offer again
    intended_class = models.SlugField(
        db_index=False, default=""
    )  # from an import, until it is built
    grants = models.JSONField(default=list, db_default=[])  # the fields of each `Grant`
    # Outside a campaign, the digests of the pack versions that it plays by. In one, it has none.
    packs = models.JSONField(default=list, db_default=[])
    asks_to_join = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="newcomers")
    was_turned_away = models.BooleanField(default=False, db_default=False)  # when it last asked

    # Its state.
    wounds = models.PositiveSmallIntegerField(default=0)
    rest_die = models.PositiveSmallIntegerField(null=True)  # in place of the campaign's
    credits = models.PositiveIntegerField(default=0)
    effects = models.JSONField(default=list)
    share_token = models.CharField(max_length=32, unique=True, null=True)

    # Its profile. The texts are Markdown.
    appearance = models.TextField()
    history = models.TextField()
    goals = models.TextField()
    notes = models.TextField()
    private_notes = models.TextField()
    epitaph = models.TextField()
    own_quirks = models.JSONField(default=list)
    portrait_tag = models.CharField(max_length=12)  # changes with the picture; empty for none
    # Slugs from `book.EMBLEMS` and `book.COLOURS`. While one is empty, it is picked to suit.
    emblem = models.SlugField(db_index=False, default="", db_default="")
    colour = models.SlugField(db_index=False, default="", db_default="")

    # Its standing, folded from the log. Only `actions.roster.refold` writes these.
    streak = models.PositiveIntegerField(default=0)
    rest = models.PositiveIntegerField(default=0)
    rest_total = models.PositiveIntegerField(default=0)
    adventures = models.PositiveIntegerField(default=0)
    fate = models.CharField(max_length=10)
    checks_owed = models.PositiveIntegerField(default=0)
    quirks = models.JSONField(default=list)
    unfinished = models.JSONField(default=list)

    known_items: "list[Item] | None" = None  # see `prefetch_items`

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="character_has_owner_or_seat",
                condition=models.Q(owner__isnull=True, player__isnull=False)
                | models.Q(owner__isnull=False, player__isnull=True),
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.uid])

    @property
    def own_rulebook(self) -> Rulebook:
        return rulebook_for(self.packs)

    @property
    def rulebook(self) -> Rulebook:
        return self.campaign.rulebook if self.campaign else self.own_rulebook

    def build_under(self, rulebook: Rulebook) -> Build:
        choices = {name: getattr(self, name) for name in BUILD_FIELDS}
        return Build.of(choices, rulebook, tuple(Grant(**grant) for grant in self.grants))

    @property
    def build(self) -> Build:
        return readable(self.build_under(self.rulebook))

    @property
    def active_effects(self) -> tuple[Effect, ...]:
        return self._effects_under(self.rulebook) if self.effects else ()

    def _effects_under(self, rulebook: Rulebook) -> tuple[Effect, ...]:
        return tuple(Effect.of(rulebook=rulebook, **effect) for effect in self.effects)

    def _items(self) -> "Iterable[Item]":
        if "items" in getattr(self, "_prefetched_objects_cache", ()):
            return self.items.all()
        return _items_of([self]) if self.known_items is None else self.known_items

    def kit_under(self, rulebook: Rulebook) -> Kit:
        gear = tuple(item.gear_under(rulebook) for item in self._items())
        build = readable(self.build_under(rulebook))
        return Kit(build, gear, self._effects_under(rulebook), self.rules)

    @property
    def kit(self) -> Kit:
        return self.kit_under(self.rulebook)

    @property
    def all_quirks(self) -> list[str]:
        return list(dict.fromkeys([*self.quirks, *self.own_quirks]))

    @property
    def standing(self) -> fold.Standing:
        return fold.Standing.of([getattr(self, name) for name in fold.Standing._fields])

    @property
    def campaign(self) -> Campaign | None:
        return self.player.campaign if self.player else None

    @property
    def rules(self) -> HouseRules:
        return self.campaign.rules if self.campaign else DEFAULT_RULES

    @property
    def max_hp(self) -> int:
        return sheet.max_hp(self.build).value if self.character_class else 0

    @property
    def hp(self) -> int:
        return max(self.max_hp - self.wounds, 0)

    def waiting_level(self, rules: HouseRules, rulebook: Rulebook | None = None) -> int | None:
        """Return the next level, if it has been earned but not taken."""
        rulebook = rulebook or self.rulebook
        earned = rulebook.earned_level(rules, self.adventures, self.character_class)
        return self.level + 1 if earned > self.level and not self.fate else None


def prefetch_items(characters: list[Character]) -> None:
    """Read what their kits hold in one query. A later change to that won't show in these copies."""
    items = _items_of(characters)
    for character in characters:
        character.known_items = [item for item in items if item.character_id == character.pk]


@compiled
def _items_of(characters: list[Character]) -> "models.QuerySet[Item]":
    # `Item` can't be imported, since its module imports this one.
    items = cast("type[Item]", Character.items.field.model)
    return items.objects.filter(character__in=characters)


class Portrait(models.Model):
    """A character's picture, which is stored apart so that reading a roster reads no pictures."""

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True)
    jpeg = models.BinaryField()


def portrait_tag(jpeg: bytes | None) -> str:
    return hashlib.sha256(jpeg).hexdigest()[:12] if jpeg else ""


class Draft(models.Model):
    """Work in the builder that hasn't been saved as a character."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="drafts")
    subject = models.CharField(max_length=16)  # the uid of a character or a seat, or empty
    build = models.JSONField(default=dict)
    seen = models.JSONField(default=dict)  # the version of the character that it edits
    set_aside = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_draft", fields=["person", "subject"])]
