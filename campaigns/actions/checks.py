"""Sanity checks. Each is unique to its session and character, so it can't be rolled twice."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms.models import model_to_dict

from rules.engine import sanity
from rules.engine.book import SANITY_DIE
from rules.engine.dice import Dice, check_face
from rules.engine.refusal import Refusal

from .. import access
from ..models import Check, Person, Session
from ..models.kinds import Kind
from ..queries.headlines import check_headline
from ..queries.in_use import quirks_in_use
from ..queries.versions import Facts
from .dice import fair_dice
from .edits import changing
from .one_use import repeat_gives_first_result
from .roster import refold_edited
from .writing import Writer, in_campaign


class RestRollNeeded(Refusal):
    """Raised when a typed face breaks, since we never invent the rest roll unasked."""


def roll_checks(
    person: Person, session: Session, *, only: Check | None = None, dice: Dice = fair_dice
) -> list[Check]:
    """Roll those of a session's owed checks that this person may, or just one of them."""
    with in_campaign(person, session.campaign) as (writer, viewer):
        owed = session.checks.filter(state=Check.State.OWED, character__deleted=None)
        rolled = []
        for check in owed.select_related("character__player__campaign"):
            if only in (None, check) and viewer.acts_for(check.character.player_id):
                with _recorded(writer, check):
                    check.face = dice(SANITY_DIE)
                    _judge(check, dice)
                _await_its_player(check)
                rolled.append(check)
        refold_edited(viewer.campaign)
        return rolled


@repeat_gives_first_result
def enter_check(
    person: Person,
    check: Check,
    face: int,
    rest: int | None = None,
    *,
    roll_rest: bool = False,
    correct: bool = False,
    dice: Dice = fair_dice,
) -> Check:
    """Record physical dice. With `correct`, a referee replaces what was recorded."""
    with _on_check(person, check, referee=correct) as (writer, check):
        if check.state != Check.State.OWED and not correct:
            raise Refusal(f"{check.character.name}'s check was already settled, and stands.")
        with _recorded(writer, check):
            check.typed = check.typed or check.face != face
            check.face = check_face(face, SANITY_DIE, "face")
            if rest is not None:
                check.rest_die = check.rest_sides
                check.rest_typed = check.rest_typed or check.rest != rest
                check.rest = check_face(rest, check.rest_die, "rest")
            had_rest = check.rest
            _judge(check, dice)
            total = face + check.level + check.streak
            if check.broke and not had_rest and not roll_rest:
                message = f"That makes {total}, which breaks. Type the d{check.rest_die} for rest."
                raise RestRollNeeded(message, "rest")
            if rest is not None and not check.broke:
                raise Refusal(
                    f"That makes {total}, which holds. Leave the rest roll empty.", "rest"
                )
        if not correct:
            _await_its_player(check)
        return check


@repeat_gives_first_result
def waive_check(person: Person, check: Check) -> Check:
    with _on_check(person, check, referee=True) as (writer, check):
        if check.state == Check.State.ROLLED:
            raise Refusal(f"{check.character.name}'s check has been rolled, and stands.")
        with _recorded(writer, check):
            check.state = Check.State.WAIVED
        return check


def rejudge_check(person: Person, check: Check, *, dice: Dice = fair_dice) -> Check:
    """Judge the same face by today's log."""
    with _on_check(person, check, referee=True) as (writer, check):
        if check.disputed:
            with _recorded(writer, check):
                _judge(check, dice, afresh=True)
        return check


@contextmanager
def _on_check(person: Person, check: Check, *, referee: bool) -> Iterator[tuple[Writer, Check]]:
    with in_campaign(person, check.session.campaign, referee=referee) as (writer, viewer):
        yield writer, access.check(person, check.uid).row
        refold_edited(viewer.campaign)


@contextmanager
def _recorded(writer: Writer, check: Check) -> Iterator[None]:
    before = _facts(check)
    with changing(check):
        yield
    after = _facts(check)
    first_roll = check.state == Check.State.ROLLED and before["state"] != check.state
    writer.record(
        Kind.CHECK_ROLL if first_roll else Kind.CHECK_CHANGE,
        check_headline(before, after, check.session, check.character),
        character=check.character,
        session=check.session,
        before=before,
        after=after,
    )


def _await_its_player(check: Check) -> None:
    """Have a new result revealed to whoever holds its seat. Undo has no part in this."""
    if check.character.player and check.character.player.holders.exists():
        check.unseen = True
        check.save(update_fields=["unseen"])


def _facts(check: Check) -> Facts:
    not_facts = ["id", "session", "character", "due_level", "due_streak", "unseen"]
    return model_to_dict(check, exclude=not_facts)


def _judge(check: Check, dice: Dice, *, afresh: bool = False) -> None:
    """Work out whether a check broke, and roll its rest and its quirk if it did.

    A rest roll or a quirk that is already there is kept, and never rolled again.
    """
    if check.due is None:
        raise Refusal(f"The log no longer calls for this check of {check.character.name}'s.")
    rules = check.session.rules
    if afresh or check.state != Check.State.ROLLED:  # correcting a die is not a re-judging
        check.level, check.streak = check.due
        check.threshold = rules.sanity_threshold
    check.state = Check.State.ROLLED
    check.broke = sanity.breaks(check.face, check.level, check.streak, check.threshold)
    if check.broke and not check.rest:
        check.rest_die = check.rest_sides
        check.rest = dice(check.rest_die)
    if check.broke and rules.quirks and not check.quirk:
        campaign = check.session.campaign
        held, in_use = check.character.all_quirks, quirks_in_use(campaign)
        check.quirk = sanity.roll_quirk(campaign.quirks, held, dice, in_use)
