from django.conf import settings
from django.db import models
from django.utils import timezone

from .base import QuicklyRead, new_token


class Person(QuicklyRead):
    """Whoever is acting: an account, or a guest known by a token in their session."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    last_seen = models.DateField(default=timezone.localdate)  # kept up for guests
    # This says whether a guest has been told that a year away erases them. Any who last came before
    # the pages said so are kept.
    was_told = models.BooleanField(default=True, db_default=False)

    @property
    def name(self) -> str:
        return self.user.get_username() if self.user else "A guest"
