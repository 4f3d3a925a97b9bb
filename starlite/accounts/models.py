from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    pass


class Invitation(models.Model):
    """A link with which one person can sign up on an invite-only site."""

    digest = models.CharField(max_length=64, unique=True)  # of its token, which isn't stored
    expires = models.DateTimeField()
