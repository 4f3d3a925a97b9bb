"""A session told in prose. It is written as Markdown, so that a referee can go on from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rules.engine import ships
from rules.engine.words import counted, listed, several, tell_credits, with_the

from ..models import Check, Session
from ..queries.party import Event
from ..queries.recap_fights import Ending, Flown, Fought
from ..queries.recaps import (
    CameOrWent,
    Checked,
    Explored,
    Gained,
    Happening,
    Levelled,
    Member,
    Noted,
    RecapFacts,
    Shared,
    has_moved_on,
    recap_facts,
)
from .discord import discord_markdown, in_messages
from .markdown import as_markdown

OUTCOMES = {
    Session.Outcome.SUCCESS.value: "The adventure ended in success.",
    Session.Outcome.FAILURE.value: "The adventure ended in failure.",
    Session.Outcome.CONTINUES.value: "The adventure is to be continued.",
}
FIGHT_ENDINGS = {
    Ending.WON: "and won in {rounds}",
    Ending.ROUTED: "and routed them in {rounds}",
    Ending.BEATEN: "and was beaten in {rounds}",
    Ending.BROKEN_OFF: "and the fight broke off after {rounds}",
}
SHIP_ENDINGS = {
    ships.ESCAPE: "ended in an escape",
    ships.BOARDING: "ended in boarding",
    ships.CRASH: "ended in a crash landing",
}
MOVES = {Event.LEFT: "left early", Event.DIED: "died", Event.RETIRED: "retired"}


@dataclass(frozen=True)
class Recap:
    text: str  # Markdown
    is_edited: bool
    has_moved_on: bool  # since it was edited
    for_discord: str
    messages: list[str]  # the same, cut up if it doesn't fit in one


def present_recap(session: Session) -> Recap:
    """Return the recap of a session that comes from `queries.sessions.story`."""
    facts = recap_facts(session)
    text = session.recap or write_recap(facts)
    title = f"{session.label}: {session.title}" if session.title else session.label
    for_discord = discord_markdown(f"{_bold(title)}\n\n{text}")
    return Recap(
        text=text,
        is_edited=bool(session.recap),
        has_moved_on=bool(session.recap) and has_moved_on(session, facts),
        for_discord=for_discord,
        messages=in_messages(for_discord),
    )


def write_recap(facts: RecapFacts) -> str:
    """Return the automatic recap. Whatever users typed is escaped, and so stays text."""
    starters = [_with_player(member) for member in facts.from_the_start]
    paragraphs = [[f"{listed(starters)} set out."] if starters else []]
    players = {member.player for member in facts.from_the_start}
    for happening in facts.happenings:
        sentence = _tell(happening, players)
        if isinstance(happening, CameOrWent):
            players.add(happening.member.player)
        if isinstance(happening, Noted):
            paragraphs += [[sentence], []]
        elif isinstance(happening, Fought | Flown):
            paragraphs.append([sentence])
        else:
            paragraphs[-1].append(sentence)
    if facts.notes:
        paragraphs += [[as_markdown(facts.notes)], []]
    elif facts.happenings:
        paragraphs.append([])
    paragraphs[-1] += _tell_outcome(facts)
    if any(check.rest for check in facts.checks):
        paragraphs.append([])
    paragraphs[-1] += _tell_checks(facts)
    return "\n\n".join(" ".join(sentences) for sentences in paragraphs if sentences)


def _tell(happening: Happening, players_present: set[str]) -> str:
    match happening:
        case CameOrWent(member, Event.ARRIVED) if member.player in players_present:
            return f"{as_markdown(member.player)} brought in {_bold(member.character)}."
        case CameOrWent(member, Event.ARRIVED):
            return f"{_with_player(member)} arrived late."
        case CameOrWent(member, event):
            return f"{as_markdown(member.character)} {MOVES[event]}."
        case Fought():
            return _tell_fight(happening)
        case Flown():
            return _tell_ship_combat(happening)
        case Explored():
            return _tell_exploring(happening)
        case Gained():
            return _tell_gain(happening)
        case Shared(receivers, share):
            verb = "was paid" if len(receivers) == 1 else "were each paid"
            return f"{_names(receivers)} {verb} {tell_credits(share)}."
        case Levelled(character, level):
            return f"{as_markdown(character)} rose to level {level}."
        case Noted(author, text):
            return as_markdown(f"{author} noted: “{text}”")


def _tell_fight(fight: Fought) -> str:
    foes = _names(f"{count} {_plural(name) if count > 1 else name}" for name, count in fight.foes)
    foes = foes or "its foes"  # They have all been taken out of the fight.
    if fight.ending is Ending.NOT_YET:
        text = f"The party fought {foes}, with no end to it yet."
    else:
        ending = FIGHT_ENDINGS[fight.ending].format(rounds=counted(fight.rounds, "round"))
        text = f"The party fought {foes}, {ending}."
    return f"{text} {_names(fight.went_down)} went down." if fight.went_down else text


def _plural(name: str) -> str:
    if re.search(r"\b[Mm]an$", name):
        return f"{name[:-2]}en"
    if name.endswith(("s", "ed")):
        return name
    return f"{name}es" if name.endswith(("ch", "sh", "x")) else f"{name}s"


def _tell_ship_combat(combat: Flown) -> str:
    opening = f"The party's ship met {as_markdown(combat.foe)}"
    if not combat.ending:
        return f"{opening}, with no end to it yet."
    length = f" after {counted(combat.exchanges, 'exchange')}" if combat.exchanges else ""
    return f"{opening}, and the combat {SHIP_ENDINGS.get(combat.ending, 'broke off')}{length}."


def _tell_exploring(explored: Explored) -> str:
    first, *others = map(with_the, explored.rooms)
    if not explored.went_aboard:
        return as_markdown(f"In {explored.site}, the party explored {listed([first, *others])}.")
    onward = f", and explored {listed(others)}" if others else ""
    return as_markdown(f"The party entered {explored.site} by {first}{onward}.")


def _tell_gain(gain: Gained) -> str:
    things = [several(name, count) for name, count in gain.items]
    if gain.credits > 0:
        things.append(tell_credits(gain.credits))
    deeds = [f"gained {listed(things)}"] if things else []
    if gain.credits < 0:
        deeds.append(f"spent {tell_credits(-gain.credits)}")
    reason = f" ({gain.reason})" if gain.reason else ""
    return as_markdown(f"{gain.receiver or 'The party'} {', and '.join(deeds)}{reason}.")


def _tell_outcome(facts: RecapFacts) -> Iterator[str]:
    if facts.outcome:
        yield OUTCOMES[facts.outcome]
    for level in sorted({earned.level for earned in facts.levels_earned}):
        names = _names(each.character for each in facts.levels_earned if each.level == level)
        yield f"{names} earned level {level}."


def _tell_checks(facts: RecapFacts) -> Iterator[str]:
    for check in facts.checks:
        if check.rest:
            quirk = f", with a new quirk: {check.quirk.rstrip('.')}" if check.quirk else ""
            rest = counted(check.rest, "session")
            yield as_markdown(f"{check.character} saw too much and sits out {rest}{quirk}.")
    if held := _unbroken(facts.checks, Check.State.ROLLED):
        yield f"{_names(held)} kept their nerve."
    if waived := _unbroken(facts.checks, Check.State.WAIVED):
        yield f"The check was waived for {_names(waived)}."
    if owing := _unbroken(facts.checks, Check.State.OWED):
        yield f"{_names(owing)} {'has' if len(owing) == 1 else 'have'} yet to roll for sanity."


def _unbroken(checks: Iterable[Checked], state: str) -> list[str]:
    return [check.character for check in checks if check.state == state and not check.rest]


def _with_player(member: Member) -> str:
    return f"{_bold(member.character)} ({as_markdown(member.player)})"


def _bold(text: str) -> str:
    return f"**{as_markdown(text)}**"


def _names(names: Iterable[str]) -> str:
    return as_markdown(listed(names))
