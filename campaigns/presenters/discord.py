"""The roster as one Discord message that pings nobody."""

import datetime
import re

from rules.engine.words import listed

from .roster import Card, RosterView, Stable

LIMIT = 2000  # as Discord counts: in UTF-16 units


def discord_text(name: str, roster: RosterView, link: str, starts: datetime.datetime | None) -> str:
    """Return the message, without dormant players. If it is too long, less urgent lines go too."""
    head = [f"**{_inert(name)}**, session {roster.number}"]
    if starts:  # Discord shows this in each reader's time zone
        head[0] += f", <t:{starts.timestamp():.0f}:F>"
    if not roster.who_sits_out:
        head.append("Nobody sits out.")
    awake = [stable for stable in roster.stables if not stable.is_dormant]
    lines = [_line(stable) for stable in sorted(awake, key=_has_nothing_pending)]
    tail = [f"<{link}>"] if link else []  # the brackets stop a preview
    for shown in range(len(lines), -1, -1):
        more = [f"…and {len(lines) - shown} more on the roster."] if shown < len(lines) else []
        text = "\n".join([*head, *lines[:shown], *more, *tail])
        if len(text.encode("utf-16-le")) // 2 <= LIMIT:
            break
    return text


def _has_nothing_pending(stable: Stable) -> bool:
    return not (stable.needs_character or any(c.rest or c.owes_check for c in stable.active))


def _line(stable: Stable) -> str:
    parts = [_card(card) for card in stable.active]
    if stable.needs_character:
        parts.append("needs a character")
    return f"- **{_inert(stable.name)}**: {'; '.join(parts)}"


def _card(card: Card) -> str:
    facts = [f"sits out {card.rest} more {_inert(card.back)}"] if card.rest else []
    if card.owes_check:
        facts.append("owes a check")
    ready = "ready" if card.risk is None else f"ready, {card.risk}% risk"
    return f"{_inert(card.name)} ({card.status if card.is_gone else listed(facts) or ready})"


def _inert(text: str) -> str:
    """No formatting, and a zero-width space after each @, which is what every ping needs."""
    return re.sub(r"([\\*_~`|<>\[\]#:])", r"\\\1", text).replace("@", "@\u200b")
