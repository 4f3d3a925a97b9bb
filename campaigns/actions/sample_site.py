"""The sample campaign's Colossus, which its party is halfway through."""

import tomllib
from importlib.resources import files

from pydantic import TypeAdapter

from rules.engine.sites import site as engine

from ..models import Campaign, Person, Site
from .sites import add_site


def add_sample_site(person: Person, campaign: Campaign) -> Site:
    script = tomllib.loads((files(__package__) / "sample_site.toml").read_text(encoding="utf-8"))
    progress = script.pop("progress")
    site = add_site(person, campaign, TypeAdapter(engine.Site).validate_python(script))
    site.doors.filter(number__in=progress.pop("keys_taken")).update(key_taken=True)
    for state, rooms in progress.items():
        site.rooms.filter(number__in=rooms).update(**{state: True})
    return site
