from django.db import models

from .people import Person


class Receipt(models.Model):
    """Proof that a one-use key has had its effect, stored in the same transaction."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="receipts")
    key = models.CharField(max_length=32)
    result = models.JSONField(null=True)  # what the action returned, with rows by their keys
    next_page = models.TextField()  # where its form led, unless that was a swap in place

    class Meta:
        constraints = [models.UniqueConstraint(name="key_works_once", fields=["key", "person"])]
