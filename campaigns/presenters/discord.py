"""The roster as one Discord message that pings nobody."""

import datetime
import re

from rules.engine.words import listed

from .roster import Card, RosterView

LIMIT = 2000  # as Discord counts: in UTF-16 units


def discord_text(name: str, roster: RosterView, link: str, starts: datetime.datetime | None) -> str:
    """If it is too long, the least urgent lines go first."""
    head = [f"**{_inert(name)}**, session {roster.number}"]
    if starts:  # Discord shows this in each reader's time zone
        head[0] += f", <t:{starts.timestamp():.0f}:F>"
    if not roster.sitting_out:
        head.append("Nobody sits out.")
    stables = sorted(
        roster.stables,
        key=lambda s: not (s.needs_character or any(c.rest or c.owes_check for c in s.active)),
    )
    lines = [
        f"- **{_inert(stable.name)}**: "
        + "; ".join([*map(_card, stable.active), *["needs a character"] * stable.needs_character])
        for stable in stables
    ]
    tail = [f"<{link}>"] if link else []  # the brackets stop a preview
    for shown in range(len(lines), -1, -1):
        more = [f"…and {len(lines) - shown} more on the roster."] * (shown < len(lines))
        text = "\n".join([*head, *lines[:shown], *more, *tail])
        if len(text.encode("utf-16-le")) // 2 <= LIMIT:
            break
    return text


def _card(card: Card) -> str:
    facts = [f"sits out {card.rest} more {_inert(card.back)}"] if card.rest else []
    if card.owes_check:
        facts.append("owes a check")
    ready = "ready" if card.risk is None else f"ready, {card.risk}% risk"
    return f"{_inert(card.name)} ({card.status if card.is_gone else listed(facts) or ready})"


def _inert(text: str) -> str:
    """No formatting, and a zero-width space after each @, which is what every ping needs."""
    return re.sub(r"([\\*_~`|<>\[\]#:])", r"\\\1", text).replace("@", "@\u200b")
