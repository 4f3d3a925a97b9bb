from collections.abc import Sequence

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from rules.engine import book
from rules.engine.house_rules import HouseRules
from rules.engine.rulebook import Rulebook

from .base import MAX_NAME, Addressed, new_token
from .packs import rulebook_for
from .people import Person
from .topics import ReminderHours

MAX_PRICES = 500


class Campaign(Addressed):
    class Kind(models.TextChoices):
        REGULAR = "regular", "Regular group"
        OPEN = "open", "Open table"

    class State(models.TextChoices):
        ACTIVE = "active"
        ARCHIVED = "archived"  # read-only
        DELETED = "deleted"  # until its owner restores it

    name = models.CharField(max_length=MAX_NAME)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REGULAR)
    house_rules = models.JSONField(default=dict)  # only what differs from the defaults
    quirk_table = models.JSONField(default=list)  # empty: the standard table
    downtime_table = models.JSONField(default=list)
    packs = models.JSONField(default=list, db_default=[])  # the digests of their versions, in order
    pack_id = models.SlugField(max_length=30, db_index=False, default="", db_default="")
    earlier_sessions = models.PositiveIntegerField(default=0)  # played before the log begins
    is_sample = models.BooleanField(default=False)
    purse = models.PositiveIntegerField(default=0, db_default=0)  # the party's own credits
    market_closed = models.BooleanField(default=False, db_default=False)
    # Only the prices that differ from the list, as `rules.engine.market.Prices`.
    prices = models.JSONField(default=dict, db_default={})
    # What is posted. It is empty until there is a webhook, so other campaigns never look for one.
    discord_topics = models.JSONField(default=list, db_default=[])
    reminder_hours = models.PositiveSmallIntegerField(
        choices=ReminderHours, default=ReminderHours.A_DAY, db_default=ReminderHours.A_DAY
    )
    # A link that is switched off has no token.
    invite_token = models.CharField(max_length=32, unique=True, null=True, default=new_token)
    roster_token = models.CharField(max_length=32, unique=True, null=True)
    revision = models.PositiveBigIntegerField(default=0)  # raised by every change
    counters = models.JSONField(default=dict, db_default={})  # see `counters.Counter`
    changed = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("roster", args=[self.uid])

    @property
    def rules(self) -> HouseRules:
        return HouseRules.of(self.house_rules)

    @property
    def rulebook(self) -> Rulebook:
        return rulebook_for(self.packs)

    @property
    def own_pack_id(self) -> str:
        """Return the id of the pack that its referees edit.

        It is stored once there are any packs.
        """
        stem = slugify(self.name.replace("_", " "))[:12].strip("-") or "table"
        return self.pack_id or f"{stem}-{self.uid[:4]}"

    @property
    def quirks(self) -> Sequence[str]:
        return self.quirk_table or book.QUIRKS

    @property
    def downtime_events(self) -> Sequence[str]:
        return self.downtime_table or book.DOWNTIME

    @property
    def is_active(self) -> bool:
        return self.state == self.State.ACTIVE


class Player(Addressed):
    """A seat in a campaign. It needs no account, and nobody need hold it."""

    class Role(models.TextChoices):
        OWNER = "owner", "Owner"
        REFEREE = "referee", "Co-referee"
        PLAYER = "player", "Player"
        SPECTATOR = "spectator", "Spectator"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="players")
    name = models.CharField(max_length=MAX_NAME)
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER)
    token = models.CharField(max_length=32, unique=True, default=new_token)  # the personal link
    calendar_token = models.CharField(max_length=32, unique=True, default=new_token)
    created = models.DateTimeField(default=timezone.now)  # absences count from here
    left = models.DateTimeField(null=True)
    # Whom they said they would bring next time.
    plays_next = models.ForeignKey("Character", models.SET_NULL, null=True, related_name="+")
    holders = models.ManyToManyField(Person, related_name="seats")  # who can act for it
    # The one holder whose seat it is: the first to attach an account.
    account = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="own_seats")

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.uid])

    @property
    def is_referee(self) -> bool:
        return self.role in (self.Role.OWNER, self.Role.REFEREE)

    @property
    def is_spectator(self) -> bool:
        return self.role == self.Role.SPECTATOR
