import hashlib

from django.db import models
from django.utils import timezone

from .base import MAX_NAME, Addressed
from .people import Person

MAX_TOKENS = 20


class ApiToken(Addressed):
    person = models.ForeignKey(Person, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=MAX_NAME)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField()
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateField(null=True)

    @staticmethod
    def digest_of(secret: str) -> str:
        """Return the hash under which a token is stored.

        A token is 160 random bits, so a quick hash is as good as a slow one.
        """
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
