import datetime
import tomllib
from dataclasses import replace
from importlib.resources import files
from typing import Any

from django.utils import timezone

from rules.engine.build import Build
from rules.engine.fold import CONTINUES

from ..models import Campaign, Character, Person, Player
from . import campaigns, characters, checks, journal, levels, players, sample_evening, sessions
from .attendance import Part
from .edits import update
from .sample_site import add_sample_site
from .writing import as_person

Cast = dict[str, Character]


def copy_sample(person: Person) -> Campaign:
    """Return the person's own copy of the sample campaign, and make it if they have none."""
    with as_person(person):
        own = person.seats.filter(
            campaign__is_sample=True, campaign__state=Campaign.State.ACTIVE, role=Player.Role.OWNER
        ).first()
        if own:
            return own.campaign
        script = tomllib.loads((files(__package__) / "sample.toml").read_text(encoding="utf-8"))
        campaign = campaigns.create_campaign(person, script["name"])
        update(campaign, {"is_sample": True})
        cast: Cast = {}
        for name, builds in script["players"].items():
            player = players.add_player(person, campaign, name)
            for build in map(Build.of, builds):
                cast[build.name] = characters.create_character(person, build, player=player)
        add_sample_site(person, campaign)
        adventure = ""
        for weeks, scene in enumerate(script["sessions"], -len(script["sessions"])):
            date = timezone.localdate() + datetime.timedelta(weeks=weeks)
            adventure = _play(person, campaign, cast, scene, date, adventure)
        journal.write_entry(person, campaign, script["recap"])
        sample_evening.prepare_tonight(person, campaign, cast, script["tonight"])
        return campaign


def _play(
    person: Person,
    campaign: Campaign,
    cast: Cast,
    scene: dict[str, Any],
    date: datetime.date,
    adventure: str,
) -> str:
    """Log one of the sample's sessions, and return its adventure's uid if that continues."""
    played = scene["played"]
    entry = sessions.SessionEntry(
        parts=[
            _part(cast[name], fate=what if isinstance(what, str) else "")
            for name, what in played.items()
        ],
        outcome=scene["outcome"],
        date=date,
        title=scene["title"],
        notes=scene["notes"],
        adventure=adventure,
    )
    running = None
    if events := scene.get("events"):  # It is played as if today, and dated afterwards.
        entry = replace(entry, date=timezone.localdate())
        running = sessions.start_session(person, campaign, replace(entry, outcome=""))
        sample_evening.play_out(person, running, cast, events)
    session = sessions.end_session(person, campaign, entry, session=running)
    for check in session.checks.all():
        checks.enter_check(person, check, *played[check.character.name])
    for name in scene.get("level_up", ()):
        levels.take_level(person, cast[name], cast[name].level + 1)
    if running:
        sample_evening.move_back(session, timezone.localdate() - date)
    return session.adventure.uid if entry.outcome == CONTINUES else ""


def _part(character: Character, fate: str) -> Part:
    assert character.player
    return Part(character.player, character, fate)
