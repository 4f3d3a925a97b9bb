"""Read-only copies of the fixtures, for searching and sorting. `migrate` seeds them."""

from django.db import models


class CharacterClass(models.Model):
    slug = models.SlugField(primary_key=True)
    name = models.CharField(max_length=100)
    hit_points = models.JSONField()
    bab = models.JSONField()
    attacks = models.JSONField()
    starts_with = models.TextField()


class Monster(models.Model):
    slug = models.SlugField(primary_key=True)
    name = models.CharField(max_length=100)
    defense = models.SmallIntegerField()
    hit_points = models.CharField(max_length=20)
    average_hit_points = models.FloatField()
    damage = models.CharField(max_length=20)
    average_damage = models.FloatField()
    attack = models.CharField(max_length=100)
    bab = models.SmallIntegerField()
    move = models.SmallIntegerField()
    flying = models.SmallIntegerField(null=True)
    banish_defense = models.SmallIntegerField(null=True)
    mental_defense = models.SmallIntegerField(null=True)
    outer_darkness = models.BooleanField()
    notes = models.TextField()
    ruling = models.TextField()
