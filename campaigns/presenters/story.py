"""A character's history, told in words."""

import datetime
from dataclasses import dataclass
from typing import Any

from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.words import counted, listed

from ..models import Change, Check, Session
from ..models.kinds import Kind, traits_of
from ..models.log import Fate
from ..queries.headlines import ABOUT_A_CHECK, ABOUT_A_SESSION, headline
from ..queries.versions import Facts
from .sessions import tell_result, tell_sum


@dataclass(frozen=True)
class Event:
    when: datetime.datetime
    author: str
    summary: str
    detail: str
    session_uid: str


def present_event(change: Change) -> Event:
    summary, detail, session = headline(change), "", change.session
    if change.kind in ABOUT_A_SESSION and session and session.title:
        summary += f": {session.title}"
    if change.kind == Kind.SESSION_CLOSE and session:
        # Ending it again the same way records no outcome, and an undo may since have cleared it.
        recorded = change.after.get("outcome", session.outcome)
        outcome = Session.Outcome(recorded).label if recorded else "Ended"
        detail = outcome if session.is_closed else f"{outcome}, but since reopened or cancelled"
    elif change.kind in ABOUT_A_CHECK:
        check = Check(**change.after)
        detail = f"{tell_result(check)}. {tell_sum(check) if check.face else ''}"
    elif change.kind == Kind.SESSION_CORRECT:
        names = [name for name in change.after if name != "fates"]
        detail = "; ".join(dict.fromkeys(_correction(change, name) for name in names))
    elif traits_of(change.kind).shows_values:
        rulebook = _rulebook_of(change)
        told = (_from_to(change.before, change.after, name, rulebook) for name in change.after)
        detail = "; ".join(told)
    if change.kind in ABOUT_A_SESSION and (fates := change.after.get("fates")):
        detail = "; ".join(filter(None, [detail, *(_tell_fate(*fate) for fate in fates)]))
    return Event(change.created, change.author, summary, detail, session.uid if session else "")


def _rulebook_of(change: Change) -> Rulebook:
    subject = change.campaign or change.character
    return subject.rulebook if subject else BOOK


def _tell_fate(name: str, was: str, now: str) -> str:
    if now:
        return f"{name} {Fate(now).label.lower()}"
    return f"{name} is not {was} after all"


def _correction(change: Change, name: str) -> str:
    if name.startswith("seat-") or name == "left_out":
        return "changed who played"
    if name in ("notes", "adventure"):
        return f"changed the {name}"
    return _from_to(change.before, change.after, name)


def tell_differences(before: Facts, after: Facts, rulebook: Rulebook) -> list[str]:
    names = (name for name in after if after[name] != before.get(name))
    return [_from_to(before, after, name, rulebook) for name in names]


def _from_to(before: Facts, after: Facts, name: str, rulebook: Rulebook = BOOK) -> str:
    label = name.removeprefix("character_").replace("_", " ")
    was, now = (tell_value(name, facts.get(name), rulebook) for facts in (before, after))
    return f"{label}: {was} → {now}"


def tell_value(name: str, value: Any, rulebook: Rulebook) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if name.endswith("_table"):
        return counted(len(value), "line")
    known = rulebook.catalog.get(name, {})
    parts = value if isinstance(value, list) else [] if value in ("", None) else [value]
    return listed(known[part].name if part in known else str(part) for part in parts) or "none"
