import factory
from factory.django import DjangoModelFactory

from campaigns import models
from rules.engine.build import Build

WARRIOR = Build(
    name="Rook",
    archetype="human",
    bonus="acuity",
    character_class="warrior",
    specialization="space",
    weapons=("sword", "laser-rifle"),
    armor="laser-armor",
    shield="sonic-shield",
)
MAGE = Build(
    name="Ilsa Varn",
    level=3,
    archetype="human",
    bonus="judgement",
    character_class="mind-mage",
    powers=("screen", "mental-blast", "allure", "panic"),
    specialization="medicine",
    weapons=("laser-pistol",),
    shield="sonic-shield",
)
CRUSADER = Build(
    name="Anselm",
    level=3,
    archetype="human",
    bonus="judgement",
    character_class="crusader",
    abilities=("cure-wounds", "spiritual-protection"),
    specialization="medicine",
    weapons=("sonic-sword",),
    armor="laser-armor",
    shield="laser-shield",
)


class UserFactory(DjangoModelFactory):
    class Meta:
        model = "accounts.User"

    username = factory.Sequence("user{}".format)
    password = factory.django.Password("open the pod bay")


class PersonFactory(DjangoModelFactory):
    class Meta:
        model = models.Person

    user = factory.SubFactory(UserFactory)


class CharacterFactory(DjangoModelFactory):
    class Meta:
        model = models.Character

    name = factory.Sequence("Extra {}".format)
