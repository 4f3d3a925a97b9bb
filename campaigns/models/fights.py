from django.db import models
from django.urls import reverse
from django.utils import timezone
from pydantic import TypeAdapter

from rules.engine import book
from rules.engine.loot import Stack

from .base import FIRST_TABLE, MAX_NAME, Addressed
from .campaigns import Campaign
from .characters import Character

MAX_OWN = 500  # monsters of its own, in a campaign; and as many tables
MAX_LOOT = 1_000  # things, in one fight
MONSTER_READER = TypeAdapter(book.Monster)
# A campaign's own monsters don't store these fields of `book.Monster`.
UNSTORED_FIELDS = ("slug", "icon", "fiction", "source", "critical_banish", "ruling")


class OwnMonster(Addressed):
    """A campaign's own kind of monster. Only referees see it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="monsters")
    name = models.CharField(max_length=MAX_NAME)
    stats = models.JSONField()  # the other fields of `book.Monster`
    deleted = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("monster", args=[self.uid])

    @property
    def monster(self) -> book.Monster:
        return MONSTER_READER.validate_python(self.stats | {"slug": self.uid, "name": self.name})


class Fight(Addressed):
    class State(models.TextChoices):
        PREPARED = "prepared"
        LIVE = "live"
        ENDED = "ended"
        DELETED = "deleted"

    SHOWN_TO_PLAYERS = (State.LIVE, State.ENDED)

    class Aboard(models.TextChoices):
        NEITHER = "neither", "Not on a ship"
        OURS = "ours", "The party's ship"
        THEIRS = "theirs", "The other ship"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="fights")
    name = models.CharField(max_length=MAX_NAME)
    state = models.CharField(max_length=10, choices=State, default=State.PREPARED)
    aboard = models.CharField(
        max_length=10, choices=Aboard, default=Aboard.NEITHER, db_default=Aboard.NEITHER
    )
    round = models.PositiveIntegerField(default=0)
    first = models.CharField(max_length=5)
    turn = models.CharField(max_length=5)
    created = models.DateTimeField(default=timezone.now)
    # A fight belongs to a table rather than to a session, so that it can go on next week.
    table = models.PositiveSmallIntegerField(default=FIRST_TABLE, db_default=FIRST_TABLE)
    morale_checks = models.PositiveSmallIntegerField(default=0, db_default=0)  # made so far
    # What the party hasn't been given yet: things, each a `name` and a `quantity`, and credits.
    loot = models.JSONField(default=list, db_default=[])
    loot_credits = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_live_fight_at_a_table",
                fields=["campaign", "table"],
                condition=models.Q(state="live"),
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("fight", args=[self.uid])

    @property
    def loot_stacks(self) -> list[Stack]:
        return [Stack(**thing) for thing in self.loot]

    @property
    def is_live(self) -> bool:
        return self.state == self.State.LIVE

    @property
    def is_prepared(self) -> bool:
        return self.state == self.State.PREPARED

    @property
    def has_been_shown(self) -> bool:
        """Return whether the fight has ever begun, even if that was undone.

        Only then does it have public steps.
        """
        return self.steps.exclude(public=[]).exists()

    @property
    def moment(self) -> str:
        """Return a name for this turn.

        A form sends it, so that two people end only the one turn.
        """
        return f"{self.round}-{self.turn}"


class Combatant(Addressed):
    """A character, a monster from the book, or one of the campaign's own."""

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="combatants")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="combatants")
    book_monster = models.SlugField(db_index=False)
    own_monster = models.ForeignKey(OwnMonster, models.RESTRICT, null=True, related_name="+")

    # A built character's numbers are its sheet's. These are for monsters, and for those who
    # have only a name.
    name = models.CharField(max_length=MAX_NAME)
    hp = models.PositiveIntegerField(default=0)
    max_hp = models.PositiveIntegerField(default=0)
    weapon_type = models.CharField(max_length=20, default=book.COMBAT.weapon_type)
    defense = models.SmallIntegerField(null=True)  # typed for one who has only a name
    bab = models.SmallIntegerField(null=True)

    target = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    conditions = models.JSONField(default=list)  # pairs of a slug and the rounds left
    spent = models.PositiveIntegerField(default=0)
    extra_spent = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(name="fights_once", fields=["fight", "character"])]

    @property
    def monster(self) -> book.Monster | None:
        if self.book_monster:
            return self.fight.campaign.rulebook.monsters.get(self.book_monster)
        return self.own_monster.monster if self.own_monster else None
