"""The roster, and users' Markdown, as Discord messages that ping nobody."""

import datetime
import re
from typing import Any

from rules.engine.words import listed

from .markdown import as_tree
from .roster import Card, RosterView, Stable

LIMIT = 2000  # as Discord counts: in UTF-16 units
_MARKS = {"strong": "**", "em": "*", "s": "~~", "heading": "**"}
_LIST_MARK = re.compile(r"^(\d+(?=\. )|(?=-))")


def discord_text(name: str, roster: RosterView, link: str, starts: datetime.datetime | None) -> str:
    """Return the message, without dormant players. If it is too long, less urgent lines go too."""
    head = [f"**{inert(name)}**, session {roster.number}"]
    if starts:
        head[0] += f", {timestamp(starts)}"
    if not roster.who_sits_out:
        head.append("Nobody sits out.")
    awake = [stable for stable in roster.stables if not stable.is_dormant]
    lines = [_line(stable) for stable in sorted(awake, key=_has_nothing_pending)]
    return fitted(head, lines, "on the roster", link)


def fitted(head: list[str], lines: list[str], whereabouts: str, link: str = "") -> str:
    """Return one message, with as many of the lines as fit and a count of the rest."""
    tail = [f"<{link}>"] if link else []  # the brackets stop a preview
    for shown in range(len(lines), -1, -1):
        more = [f"…and {len(lines) - shown} more {whereabouts}."] if shown < len(lines) else []
        text = "\n".join([*head, *lines[:shown], *more, *tail])
        if _length(text) <= LIMIT:
            break
    return text


def timestamp(moment: datetime.datetime, style: str = "F") -> str:
    """Return a time that Discord shows in each reader's own zone."""
    return f"<t:{moment.timestamp():.0f}:{style}>"


def _has_nothing_pending(stable: Stable) -> bool:
    return not (stable.needs_character or any(c.rest or c.owes_check for c in stable.active))


def _line(stable: Stable) -> str:
    parts = [_card(card) for card in stable.active]
    if stable.needs_character:
        parts.append("needs a character")
    return f"- **{inert(stable.name)}**: {'; '.join(parts)}"


def _card(card: Card) -> str:
    facts = [f"sits out {card.rest} more {inert(card.back)}"] if card.rest else []
    if card.owes_check:
        facts.append("owes a check")
    ready = "ready" if card.risk is None else f"ready, {card.risk}% risk"
    return f"{inert(card.name)} ({card.status if card.is_gone else listed(facts) or ready})"


def discord_markdown(text: str) -> str:
    """Return our Markdown in Discord's, in which what was plain text is still plain text."""
    return _written(as_tree(text))


def in_messages(text: str) -> list[str]:
    """Return the text in pieces that each fit in a message, cut between paragraphs if possible."""
    pieces = []
    while _length(text) > LIMIT:
        fits = text.encode("utf-16-le")[: 2 * LIMIT].decode("utf-16-le", errors="ignore")
        cuts = (fits.rfind(gap) for gap in ("\n\n", "\n", " "))
        cut = next((place for place in cuts if place > 0), len(fits.rstrip("\\")) or len(fits))
        pieces.append(text[:cut])
        text = text[cut:].lstrip()
    return [*pieces, text] if text else pieces


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _written(node: dict[str, Any]) -> str:
    kind, text = node["type"], node["text"]
    parts = [_written(child) for child in node["children"]]
    match kind:
        case "root":
            return "\n\n".join(filter(None, parts))
        case "blockquote":
            return "\n".join(f"> {line}" for line in "\n".join(parts).splitlines())
        case "bullet_list":
            return "\n".join(f"- {part}" for part in parts)
        case "ordered_list":
            return "\n".join(f"{n}. {part}" for n, part in enumerate(parts, int(text or 1)))
        case "list_item":
            return "\n".join(parts).replace("\n", "\n  ")
        case "table" | "thead" | "tbody":  # which Discord doesn't have
            return "\n".join(parts)
        case "tr":
            return " · ".join(parts)
        case "softbreak" | "hardbreak":
            return "\n"
        case "task_box":
            return "☑" if node["done"] else "☐"
        case "link" if ":" not in text:  # A path on this site would lead nowhere from Discord.
            return "".join(parts)
        case "link":  # the brackets stop a preview
            return f"{''.join(parts)} (<{text.replace('@', '%40')}>)"
        case _ if parts:
            return f"{_MARKS.get(kind, '')}{''.join(parts)}{_MARKS.get(kind, '')}"
    return inert_prose(text.rstrip("\n"))


def inert_prose(text: str) -> str:
    """Return plain text, of any number of lines, that Discord shows just as it is."""
    # A colon before a space begins no emoji or address, and prose is full of them.
    lines = inert(text).replace("\\: ", ": ").split("\n")
    return "\n".join(_LIST_MARK.sub(r"\1\\", line) for line in lines)


def inert(text: str) -> str:
    """Return the text with its marks escaped, and a zero-width space after each @ to stop pings."""
    return re.sub(r"([\\*_~`|<>\[\]#:])", r"\\\1", text).replace("@", "@\u200b")
