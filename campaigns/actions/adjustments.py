"""Changes to a character's standing between sessions."""

from dataclasses import replace

from rules.engine.amend import unlawful_picks
from rules.engine.house_rules import check_setting
from rules.engine.refusal import Refusal

from ..models import Adjustment, Campaign, Character, Person, Session
from ..models.kinds import Kind
from ..models.log import Fate
from ..queries.characters import standing_facts
from ..queries.sessions import latest_place
from ..queries.versions import Facts, Version, merge
from .edits import changed, insert, remove, update
from .levels import set_level
from .roster import refold_edited
from .writing import on_character

LOGGED = ("streak", "rest", "adventures")


def adjust(
    person: Person, character: Character, typed: Facts, reason: str, seen: Version | None = None
) -> None:
    """Set any of `standing_facts`. Only the values that differ go into the log."""
    with on_character(person, character, referee=True) as (writer, rights):
        character = rights.character
        stored = standing_facts(character)
        before, after = changed(stored, merge(seen, typed, stored))
        if "level" in after:
            set_level(writer, character, after.pop("level"))
            del before["level"]
        if "off_book" in after:
            if not after["off_book"] and character.character_class:
                _check_by_the_book(character)
            update(character, {"off_book": after["off_book"]})
        if "rest_die" in after:
            if after["rest_die"] is not None:
                check_setting("rest_die", after["rest_die"])
            update(character, {"rest_die": after["rest_die"]})
        if logged := {name: after[name] for name in LOGGED if name in after}:
            if not reason:
                raise Refusal("Give a reason, so that the log explains the change.", "reason")
            if character.fate and (logged.get("streak") or logged.get("rest")):
                raise Refusal(f"{character.name} is {character.fate}: no streak, and no rest.")
            _add_to_log(character, logged | {"reason": reason})
        if after:
            summary = f"Adjusted {character.name}" + (f": {reason}" if reason else "")
            writer.record(Kind.LOG_ADJUST, summary, character=character, before=before, after=after)


def _check_by_the_book(character: Character) -> None:
    if picks := unlawful_picks(replace(character.build, off_book=False)):
        raise Refusal(f"Edit the character first. {'. '.join(picks)}.", "off_book")


def set_fate(person: Person, character: Character, fate: str) -> None:
    """Retire a character or record its death. An empty fate undoes either, as if it never was."""
    with on_character(person, character) as (writer, rights):
        character = rights.character
        if fate not in ("", *Fate.values):
            raise Refusal("A character can die or retire.")
        tonight = character.attendance.filter(session__state=Session.State.LIVE)
        current = character.fate or tonight.values_list("fate", flat=True).first() or ""
        if fate == current:
            return
        before: Facts = {"fate": current}
        if not fate:
            _remove_fate(character, by_referee=rights.is_referee)
        elif current:
            raise Refusal(f"{character.name} is already {current}. Undo that first.")
        elif row := tonight.first():
            update(row, {"fate": fate})
        else:
            _add_to_log(character, {"fate": fate})
        summary = f"Marked {character.name} as {fate}" if fate else f"Brought {character.name} back"
        writer.record(
            Kind.LOG_FATE, summary, character=character, before=before, after={"fate": fate}
        )


def _remove_fate(character: Character, *, by_referee: bool) -> None:
    during, between = character.attendance.exclude(fate=""), character.adjustments.exclude(fate="")
    if not by_referee and during.filter(session__state=Session.State.CLOSED).exists():
        raise Refusal("That is part of a logged session, so only the referee can undo it.")
    for row in during:
        update(row, {"fate": ""})
    remove(*between)
    refold_edited(_campaign_of(character))


def _campaign_of(character: Character) -> Campaign:
    if character.campaign is None:
        raise Refusal(f"{character.name} isn't in a campaign.")
    return character.campaign


def _add_to_log(character: Character, values: Facts) -> None:
    campaign = _campaign_of(character)
    insert(
        Adjustment(campaign=campaign, after=latest_place(campaign), character=character, **values)
    )
    refold_edited(campaign)
