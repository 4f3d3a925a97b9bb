"""What a referee can choose to have posted to Discord."""

from django.db import models


class Topic(models.TextChoices):
    """The values are stored and exported, so they never change."""

    CHECKS = "checks", "Sanity checks"
    RECAPS = "recaps", "The recap of each session"
    REMINDERS = "reminders", "A reminder before each planned game"
    ROLLS = "rolls", "Rolls"
    ROSTER = "roster", "One roster message, kept up to date"


class ReminderHours(models.IntegerChoices):
    SAME_DAY = 3, "Three hours before"
    A_DAY = 24, "A day before"
    TWO_DAYS = 48, "Two days before"
    A_WEEK = 168, "A week before"
