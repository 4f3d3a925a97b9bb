from dataclasses import asdict
from typing import Any

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS

from .engine import book
from .engine.dice import parse


def seed(*, apps: Apps = current_apps, using: str = DEFAULT_DB_ALIAS, **_: Any) -> None:
    """Make the class and monster tables equal to the fixtures."""
    monsters = [
        asdict(monster)
        | {
            "average_hit_points": parse(monster.hit_points).midpoint,
            "average_damage": parse(monster.damage).midpoint,
        }
        for monster in book.MONSTERS.values()
    ]
    classes = [asdict(class_) for class_ in book.CLASSES.values()]
    for name, rows in (("CharacterClass", classes), ("Monster", monsters)):
        try:
            model = apps.get_model("rules", name)
        except LookupError:  # The database has been migrated to before this table was made.
            continue
        table = model.objects.using(using)
        for row in rows:
            values = {field.name: row[field.name] for field in model._meta.fields}
            table.update_or_create(slug=row["slug"], defaults=values)
        table.exclude(slug__in=[row["slug"] for row in rows]).delete()
