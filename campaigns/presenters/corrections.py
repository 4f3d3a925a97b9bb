"""What a correction changes, in sentences."""

from collections.abc import Iterator

from rules.engine import fold
from rules.engine.words import counted

from ..queries.corrections import Snapshot
from ..queries.roster import Roster
from .roster import Card, cards_of


def tell_changes(before: Snapshot, after: Snapshot) -> list[str]:
    then = cards_of(before.roster)
    lines = list(_numbering(before.numbers, after.numbers))
    for uid, card in cards_of(after.roster).items():
        lines += _standing(then[uid], card) if uid in then else [f"{card.name} is on the roster."]
    known = {*_owed(before.roster), *_doubts(before)}
    lines += [
        line for key, line in (_owed(after.roster) | _doubts(after)).items() if key not in known
    ]
    still_owed = _owed(after.roster)
    lines += [
        f"{check.character.name} no longer owes a check for session {check.session.number}."
        for check in before.roster.owed
        if ("owed", check.session_id, check.character_id) not in still_owed
    ]
    return lines


def _numbering(before: dict[int, int], after: dict[int, int]) -> Iterator[str]:
    yield from (
        f"It takes its place as session {after[pk]}." for pk in after.keys() - before.keys()
    )
    yield from (f"Session {before[pk]} stops counting." for pk in before.keys() - after.keys())
    shifts: dict[int, list[int]] = {}
    for pk in sorted(before.keys() & after.keys(), key=before.__getitem__):
        shifts.setdefault(after[pk] - before[pk], []).append(before[pk])
    for shift, (first, *others) in shifts.items():
        if shift and others:
            last = others[-1]
            yield f"Sessions {first} to {last} become {first + shift} to {last + shift}."
        elif shift:
            yield f"Session {first} becomes {first + shift}."


def _standing(then: Card, now: Card) -> Iterator[str]:
    name = now.name
    if now.status != then.status and (now.is_gone or then.is_gone):
        yield f"{name} is {now.status}." if now.is_gone else f"{name} is no longer {then.status}."
    if now.rest and then.rest and now.back_for != then.back_for:
        yield f"{name} is back for session {now.back_for}, not {then.back_for}."
    elif now.rest != then.rest and now.status != fold.DEAD:
        sessions = counted(now.rest, "more session")
        yield (
            f"{name} sits out {sessions}, not {then.rest}."
            if now.rest
            else f"{name} no longer sits out."
        )
    if now.streak != then.streak:
        yield f"{name}'s streak is {now.streak}, not {then.streak}."
    if now.adventures != then.adventures:
        adventures = counted(now.adventures, "successful adventure")
        yield f"{name} has {adventures}, not {then.adventures}."
    if now.level != then.level:
        yield f"{name} is level {now.level}, not {then.level}."
    if len(now.unfinished) != len(then.unfinished):
        unfinished = counted(len(now.unfinished), "unfinished adventure")
        yield f"{name} is on {unfinished}, not {len(then.unfinished)}."


def _owed(roster: Roster) -> dict[tuple[str, int, int], str]:
    return {
        ("owed", check.session_id, check.character_id): (
            f"{check.character.name} owes a check for session {check.session.number}."
        )
        for check in roster.owed
    }


def _doubts(state: Snapshot) -> dict[tuple[str, int, int], str]:
    doubts = {}
    for check in state.shaken_checks:
        whose = f"{check.character.name}'s check in session {check.session.number}"
        if check.disputed:
            doubts["disputed", check.session_id, check.character_id] = (
                f"{whose} would now {'hold' if check.broke else 'break'}. "
                "It stands as rolled unless you re-judge it there."
            )
        elif not check.due:
            doubts["void", check.session_id, check.character_id] = (
                f"{whose} is no longer due. The roll stays on record, uncounted."
            )
    for row in state.irregular:
        doubts[row.irregular, row.session_id, row.character_id] = (
            f"{row.character.name} plays session {row.session.number} while {row.irregular}."
        )
    return doubts
