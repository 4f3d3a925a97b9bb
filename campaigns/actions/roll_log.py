"""Storing a roll, inside the action that made it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from rules.engine.resolve import Line

from ..models import Character, Roll
from ..models.counters import Counter
from ..models.topics import Topic
from . import sql
from .notices import post_about
from .one_use import current_key
from .writing import Writer


def log_roll(
    writer: Writer,
    character: Character | None,
    lines: Sequence[Line],
    secret: bool = False,
    key: str = "",
    healing: int = 0,
    monsters: Sequence[Mapping[str, object]] = (),
) -> Roll:
    writer.announce([Counter.FEED], secret=secret)
    roll = Roll(
        campaign=writer.campaign,
        character=character,
        person=writer.person,
        author=writer.name,
        character_name=character.name if character else "",
        lines=[asdict(line) for line in lines],
        typed=any(line.typed for line in lines),
        made_offline=writer.made_offline,
        healing=healing,
        monsters=list(monsters),
        secret=secret,
        during=writer.during(character),
        key=key or current_key(),
    )
    if writer.campaign and not secret:
        post_about(writer.campaign, Topic.ROLLS, roll.uid)
    return sql.insert_row(roll)
