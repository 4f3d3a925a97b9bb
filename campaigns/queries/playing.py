"""Whom a player has at the table, and where a character stands in its fight."""

import datetime
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from rules.engine.combat.state import Fighter

from ..access import Viewer
from ..models import Change, Character, Person, Player, Roll, Session, Step
from ..models.compiled import compiled
from .fights import Loaded, fight_of, load

HEALING_WAITS = datetime.timedelta(minutes=30)


@dataclass(frozen=True)
class InFight:
    loaded: Loaded
    fighter: Fighter


def in_fight(character: Character) -> InFight | None:
    """Return the fight under way that this character can fight in, if there is one."""
    fight = fight_of(character) if character.player_id else None
    if fight is None:
        return None
    loaded = load(fight)
    own = (f for f in loaded.state.fighters if loaded.rows[f.key].character_id == character.pk)
    fighter = next(own, None)
    return InFight(loaded, fighter) if fighter else None


def is_worth_hitting(step: Step, target: str) -> bool:
    """Return whether this combatant is still a target, now that a step of its fight is over."""
    fighter = load(step.fight).state.find(target) if step.fight and target else None
    return bool(fighter and fighter.is_worth_hitting)


def own_roll_or_step(person: Person, uid: str) -> Roll | Step | None:
    if roll := person.rolls.filter(uid=uid).first():
        return roll
    change = person.changes.filter(step__uid=uid).select_related("step").first()
    return change.step if change else None


def unspent_healing(person: Person, character: Character) -> Roll | None:
    """Return this person's latest healing roll, if it is recent and has been given to nobody."""
    recent = person.rolls.filter(character=character, created__gt=timezone.now() - HEALING_WAITS)
    roll = recent.filter(healing__gt=0).last()
    return roll if roll and not person.changes.filter(key=roll.uid).exists() else None


def time_of(step: Step) -> datetime.datetime:
    return Change.objects.filter(step=step).earliest("id").created


def fielded_by(viewer: Viewer, session: Session) -> list[Character]:
    """Return the built characters that this viewer plays in a session, those still in it first.

    Whoever referees the session plays none, whatever seats they hold.
    """
    if viewer.is_referee and (session.referee_id is None or viewer.holds(session.referee_id)):
        return []
    seats = [seat for seat in viewer.seats if viewer.is_own_seat(seat)]
    characters = _fielded(session, seats)
    for character in characters:
        character.player = next(seat for seat in seats if seat.pk == character.player_id)
        character.player.campaign = viewer.campaign
    return characters


@compiled
def _fielded(session: Session, seats: list[Player]) -> QuerySet[Character]:
    there = Character.objects.filter(attendance__session=session, player__in=seats, deleted=None)
    built = there.exclude(character_class="")
    return built.order_by("attendance__fate", "attendance__left_early", "attendance__id")
