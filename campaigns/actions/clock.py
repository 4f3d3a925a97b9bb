"""The game's clock, which ends effects as it passes them."""

from collections.abc import Collection, Iterable

from rules.engine import book, durations
from rules.engine.attempts import Attempt, Situation
from rules.engine.dice import Dice
from rules.engine.kit import Effect
from rules.engine.refusal import Refusal
from rules.engine.words import counted

from ..models import Character, Combatant, Fight, Person, Session
from ..models.kinds import Kind
from ..queries.fights import live_fight
from ..queries.versions import Facts
from .dice import fair_dice
from .edits import update
from .effects import MAX_MINUTES, store_effects
from .one_use import repeat_gives_nothing
from .wanderers import check_for_wanderers
from .writing import Writer, in_campaign


@repeat_gives_nothing
def advance_clock(
    person: Person, session: Session, minutes: int, *, dice: Dice = fair_dice
) -> None:
    """Move the session's clock on. The minutes are added, so that two taps at once both count."""
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        if not session.is_live:
            raise Refusal(f"{session.label} isn't under way, so its clock has stopped.")
        if not 1 <= minutes <= MAX_MINUTES:
            raise Refusal(f"The clock moves by 1 to {MAX_MINUTES:,} minutes at once.", "minutes")
        _record(writer, session, minutes, take_turn(session, minutes))
        check_for_wanderers(writer.at(session), dice)


def take_turn(session: Session, minutes: int) -> list[Facts]:
    """Move the clock on, and return the effects that ran out, for the action to record."""
    _shorten_fight_timers(session, minutes)
    return _move(session, minutes, _party(session))


def pass_time(
    writer: Writer, session: Session, minutes: int, *, sparing: Collection[Character] = ()
) -> None:
    """Move the clock on, inside an action that then records why.

    The effects of those in `sparing` are left alone, because a fight counts theirs down itself.
    """
    others = [character for character in _party(session) if character not in sparing]
    if ended := _move(session, minutes, others):
        _record(writer, session, minutes, ended)
    else:
        writer.announce(Kind.SESSION_CLOCK.traits.touches)


def after_attempt(
    writer: Writer,
    character: Character,
    attempt: Attempt,
    situation: Situation,
    effects: tuple[Effect, ...],
) -> tuple[Effect, ...]:
    """Return the effects that an attempt leaves its character under, once its time has passed.

    `effects` are the outcome's. The time passes first, so a new effect has its whole duration.
    """
    if attempt.talent is None:
        return effects
    minutes = durations.preparation(attempt, situation)
    playing = character.attendance.filter(session__state=Session.State.LIVE, left_early=False)
    row = playing.select_related("session").last() if minutes else None
    # During a fight the clock moves by its rounds, and one power mustn't skip ten of them.
    if row and not live_fight(row.session.campaign, row.session.table):
        session = row.session
        # The caller's own copy of the character must see what is stored.
        party = [character if each == character else each for each in _party(session)]
        ended = _move(session, minutes, party)
        _record(writer, session, minutes, ended, by=character, preparing=attempt.name)
        effects = durations.after_minutes(effects, minutes)
    return durations.timed_by(attempt.talent, character.level, effects)


def _party(session: Session) -> list[Character]:
    return list(Character.objects.filter(attendance__session=session).order_by("attendance"))


def _move(session: Session, minutes: int, characters: Iterable[Character]) -> list[Facts]:
    """Return the effects that ran out, each with the name of the character that it was on."""
    update(session, {"minutes": session.minutes + minutes})
    ended = []
    for character in characters:
        was = character.active_effects
        if any(effect.minutes for effect in was):
            left = durations.after_minutes(was, minutes)
            store_effects(character, left)
            ended += [{"character": character.name, "effect": e.name} for e in was if e not in left]
    return ended


def _shorten_fight_timers(session: Session, minutes: int) -> None:
    """Take the minutes that have passed off the conditions in this table's live fight."""
    passed = minutes // book.COMBAT.minutes_per_round
    fighting = Combatant.objects.filter(
        fight__campaign=session.campaign_id,
        fight__table=session.table,
        fight__state=Fight.State.LIVE,
    )
    for row in fighting.exclude(conditions=[]):
        left = [
            [slug, max(rounds - passed, 0), *rest]
            for slug, rounds, *rest in row.conditions
            if not 0 < rounds <= passed
        ]
        update(row, {"conditions": left})


def _record(
    writer: Writer,
    session: Session,
    minutes: int,
    ended: list[Facts],
    *,
    by: Character | None = None,
    preparing: str = "",
) -> None:
    passed = counted(minutes, "minute")
    summary = f"{by.name} took {passed} to prepare {preparing}" if by else f"{passed} passed"
    summary += "".join(f". {each['effect']} ran out for {each['character']}" for each in ended)
    writer.at(session).record(
        Kind.SESSION_CLOCK,
        summary,
        character=by,
        before={"minutes": session.minutes - minutes},
        after={"minutes": session.minutes, "ended": ended, "preparing": preparing},
    )
