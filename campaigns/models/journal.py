from django.db import models
from django.urls import reverse
from django.utils import timezone

from .base import FIRST_TABLE, MAX_NAME, Addressed, new_uid
from .campaigns import Campaign, Player
from .characters import Character
from .fights import OwnMonster
from .log import Session
from .sites import Site

MAX_PICTURES = 200  # in a campaign
MAX_LINK_NAME = 150
TAG = "[a-z0-9]{8}"


def new_tag() -> str:
    """Return a name that is unique within a campaign. Unlike a uid, it stays the same on import."""
    return new_uid()[:8]


class Entry(Addressed):
    class Kind(models.TextChoices):
        RECAP = "recap"
        PERSON = "person"
        PLACE = "place"
        THING = "thing"
        DOWNTIME = "downtime"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries")
    author = models.ForeignKey(Player, models.RESTRICT, related_name="entries")
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.CharField(max_length=MAX_NAME)
    body = models.TextField()  # Markdown
    secret = models.BooleanField(default=False)  # for referees only
    pinned = models.BooleanField(default=False, db_default=False)  # to Tonight's prep
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="entries")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="entries")
    created = models.DateTimeField(default=timezone.now)
    deleted = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.uid])


class Link(models.Model):
    """What a `[[name]]` in an entry is tied to. One that is tied to nothing goes by its name."""

    TARGETS = (
        "character_id",
        "target_entry_id",
        "site_id",
        "session_id",
        "own_monster_id",
        "book_monster",
    )

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="links")
    name = models.CharField(max_length=MAX_LINK_NAME)  # as `entry_marks.link_name` gives it
    secret = models.BooleanField(default=False)  # It is in a secret passage.
    removed = models.BooleanField(default=False)  # from the text, but an undo may bring it back
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="links")
    target_entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    site = models.ForeignKey(Site, models.SET_NULL, null=True, related_name="+")
    session = models.ForeignKey(Session, models.SET_NULL, null=True, related_name="+")
    own_monster = models.ForeignKey(OwnMonster, models.SET_NULL, null=True, related_name="+")
    book_monster = models.CharField(max_length=MAX_NAME)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="link_name", fields=["entry", "name", "secret"])
        ]

    @property
    def pointer(self) -> tuple[str, int | str] | None:
        """Return the column that ties it to something, and that column's value."""
        values = ((column, getattr(self, column)) for column in self.TARGETS)
        return next((pair for pair in values if pair[1]), None)

    def point_at(self, pointer: tuple[str, int | str] | None) -> None:
        for column in self.TARGETS:
            setattr(self, column, "" if column == "book_monster" else None)
        if pointer:
            setattr(self, *pointer)


class Picture(Addressed):
    """An upload that entries name by its tag. `queries/pictures.py` says who may see it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures")
    tag = models.CharField(max_length=8, default=new_tag)
    uploader = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    jpeg = models.BinaryField()
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(name="picture_tag", fields=["campaign", "tag"])]

    def get_absolute_url(self) -> str:
        return reverse("entry_picture", args=[self.uid])


class Showing(models.Model):
    """An entry or a picture that a referee has shown to a table. Its feed line holds its tag."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="showings")
    tag = models.CharField(max_length=8, default=new_tag)
    table = models.PositiveSmallIntegerField(default=FIRST_TABLE)
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="showings")
    picture = models.ForeignKey(Picture, models.CASCADE, null=True, related_name="showings")
    ended = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="showing_tag", fields=["campaign", "tag"])]
