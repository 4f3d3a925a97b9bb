"""The facts that the roster is folded from."""

from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse
from django.utils import timezone

from rules.engine import fold, sanity
from rules.engine.house_rules import HouseRules

from .base import FIRST_TABLE, MAX_NAME, Addressed, QuicklyRead
from .campaigns import Campaign, Player
from .characters import Character

if TYPE_CHECKING:
    from .plans import Series


class Fate(models.TextChoices):
    DEAD = fold.DEAD, "Died"
    RETIRED = fold.RETIRED, "Retired"


class Adventure(Addressed):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="adventures")
    name = models.CharField(max_length=MAX_NAME)  # derived from its first session

    UNTITLED = "the adventure of session"

    @staticmethod
    def name_from(title: str, number: int) -> str:
        return title or f"{Adventure.UNTITLED} {number}"


class Session(Addressed):
    class State(models.TextChoices):
        PLANNED = "planned"
        LIVE = "live"
        CLOSED = "closed"  # the only state that counts towards the roster
        CANCELLED = "cancelled"  # or deleted

    NUMBERED = (State.LIVE, State.CLOSED)

    class Outcome(models.TextChoices):
        SUCCESS = fold.SUCCESS, "Success"
        FAILURE = fold.FAILURE, "Failure"
        CONTINUES = fold.CONTINUES, "To be continued"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sessions")
    adventure = models.ForeignKey(Adventure, models.RESTRICT, related_name="sessions")
    position = models.FloatField()  # its place in the log
    number = models.PositiveIntegerField(default=0)  # derived from its place
    skipped = models.PositiveIntegerField(default=0)  # numbers before it that an import left out
    starts = models.DateTimeField(null=True)  # if it was planned
    seat_cap = models.PositiveSmallIntegerField(null=True)  # the most players that its plan seats
    series = models.ForeignKey("Series", models.RESTRICT, null=True, related_name="sessions")
    # Which week of the series it stands for, even if it was moved to another day.
    series_week = models.PositiveIntegerField(default=0, db_default=0)
    state = models.CharField(max_length=10, choices=State, default=State.LIVE)
    outcome = models.CharField(max_length=10, choices=Outcome)  # empty until it first closes
    date = models.DateField(null=True)
    title = models.CharField(max_length=MAX_NAME)
    notes = models.TextField()
    # What its plan said, put aside when play starts so that it isn't taken for the story.
    plan_notes = models.TextField(default="", db_default="")
    same_evening = models.BooleanField(default=False)
    house_rules = models.JSONField(default=dict)  # all of them, as it was played
    left_out = models.ManyToManyField(Character, related_name="+")  # of the party, at its end
    created = models.DateTimeField(default=timezone.now)  # a plan counts from when it is started

    # An open table may run sessions side by side. Each sits at a numbered table.
    table = models.PositiveSmallIntegerField(default=FIRST_TABLE, db_default=FIRST_TABLE)
    referee = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    # Its own credits while it runs beside another. Null means that it uses the campaign's.
    purse = models.PositiveIntegerField(null=True)
    minutes = models.PositiveIntegerField(default=0, db_default=0)  # that have passed in the game
    ended = models.DateTimeField(null=True)  # when it was played to its end, if that was here
    recap = models.TextField(default="", db_default="")  # once a referee has edited it

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "state", "position"]),
            models.Index(fields=["campaign", "position"]),
            models.Index(fields=["campaign", "state", "ended"]),
        ]
        constraints = [
            models.UniqueConstraint(
                name="one_live_session_at_a_table",
                fields=["campaign", "table"],
                condition=models.Q(state="live"),
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.uid])

    @property
    def rules(self) -> HouseRules:
        return HouseRules.of(self.house_rules)

    @property
    def has_number(self) -> bool:
        """Return whether `number` is this session's own.

        The number stored for a planned or a cancelled session is some other session's.
        """
        return self.state in self.NUMBERED

    @property
    def label(self) -> str:
        if self.has_number:
            return f"Session {self.number}"
        if self.is_planned:
            return "A planned session"
        return "A deleted session" if self.was_closed else "A cancelled session"

    @property
    def is_planned(self) -> bool:
        return self.state == self.State.PLANNED

    @property
    def running_series(self) -> "Series | None":
        """Return the series that this is a date of, unless that has been stopped."""
        return self.series if self.series and self.series.weeks else None

    @property
    def is_a_started_plan(self) -> bool:
        return self.is_live and self.starts is not None and not self.was_closed

    @property
    def was_closed(self) -> bool:
        return bool(self.outcome)

    @property
    def is_live(self) -> bool:
        return self.state == self.State.LIVE

    @property
    def is_closed(self) -> bool:
        return self.state == self.State.CLOSED


class Attendance(QuicklyRead):
    session = models.ForeignKey(Session, models.CASCADE, related_name="attendance")
    character = models.ForeignKey(Character, models.RESTRICT, related_name="attendance")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="attendance")  # that day's
    level = models.PositiveSmallIntegerField()  # that day's
    overridden = models.BooleanField(default=False)  # fielded while resting
    irregular = models.CharField(max_length=10)  # derived: resting, dead or retired at the time
    fate = models.CharField(max_length=10, choices=Fate)
    left_early = models.BooleanField(default=False, db_default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(name="plays_once", fields=["session", "character"])]


class Check(Addressed):
    """A sanity check. The fold makes it owed; once rolled or waived, it is a fact."""

    class State(models.TextChoices):
        OWED = "owed"
        ROLLED = "rolled"
        WAIVED = "waived"

    session = models.ForeignKey(Session, models.CASCADE, related_name="checks")
    character = models.ForeignKey(Character, models.RESTRICT, related_name="checks")
    state = models.CharField(max_length=10, choices=State, default=State.OWED)

    # What the log calls for today, or null if it calls for no check. Only the fold writes these.
    due_level = models.PositiveSmallIntegerField(null=True)
    due_streak = models.PositiveIntegerField(null=True)

    # These are the dice and the verdict as they were at the table.
    face = models.PositiveSmallIntegerField(default=0)  # 0 if an import gave only the rest roll
    typed = models.BooleanField(default=False)
    level = models.PositiveSmallIntegerField(default=0)
    streak = models.PositiveIntegerField(default=0)
    threshold = models.PositiveSmallIntegerField(default=0)
    broke = models.BooleanField(default=False)
    rest_die = models.PositiveSmallIntegerField(default=0)
    rest = models.PositiveSmallIntegerField(default=0)
    rest_typed = models.BooleanField(default=False)
    quirk = models.CharField(max_length=MAX_NAME)

    unseen = models.BooleanField(default=False, db_default=False)  # by its character's player

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(name="checks_once", fields=["session", "character"])]

    @property
    def due(self) -> fold.Due | None:
        if self.due_level is None or self.due_streak is None:
            return None
        return fold.Due(self.due_level, self.due_streak)

    @property
    def rest_sides(self) -> int:
        """Return the sides of the die that its rest was rolled with, or would be."""
        return self.rest_die or self.character.rest_die or self.session.rules.rest_die

    @property
    def disputed(self) -> bool:
        """Return whether the same face would get the other verdict from today's log."""
        if self.state != self.State.ROLLED or not self.due or not self.face:
            return False
        threshold = self.session.rules.sanity_threshold
        return sanity.breaks(self.face, *self.due, threshold) != self.broke


class Adjustment(Addressed):
    """Values set between sessions. Null leaves a value alone."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="adjustments")
    after = models.ForeignKey(Session, models.RESTRICT, null=True, related_name="adjustments")
    character = models.ForeignKey(Character, models.RESTRICT, related_name="adjustments")
    streak = models.PositiveIntegerField(null=True)
    rest = models.PositiveIntegerField(null=True)
    adventures = models.PositiveIntegerField(null=True)
    fate = models.CharField(max_length=10, choices=Fate)
    player = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="+")  # its new one
    reason = models.CharField(max_length=MAX_NAME)

    class Meta:
        ordering = ["id"]
