"""The messages that notices come to.

They are worded from how things stand when the worker gets to them, and as a player would see them.
So whatever was undone meanwhile is left out, and nothing secret can be in one.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.urls import reverse
from django.utils.text import Truncator

from rules.engine.words import listed

from ..access import Viewer
from ..models import Campaign, Check, Notice, Session, Webhook
from ..models.discord import TEST
from ..models.kinds import Kind
from ..models.topics import Topic
from ..queries.discord import is_recap_news, is_time_to_remind, reminder_subject
from ..queries.plans import next_plan, planned, seating
from ..queries.roster import roster
from ..queries.sessions import story
from .discord import discord_text, fitted, in_messages, inert, inert_prose, timestamp
from .feed_lines import rolled_lines
from .plans import answer_rows, tell_turnout
from .recaps import present_recap
from .roster import present_roster
from .sessions import present_check

LONGEST_ROLL = 400  # characters, since a table's result can be a whole paragraph
MOST_RECAP_MESSAGES = 5


@dataclass(frozen=True)
class Post:
    texts: list[str] = field(default_factory=list)  # one for each message
    subject: str = ""  # if the messages are to be kept up to date


def word_notices(webhook: Webhook, notices: Sequence[Notice], site: str) -> Post:
    """Return what there is to say of some notices on one topic. `site` begins each link."""
    campaign, topic = webhook.campaign, notices[0].topic
    uids = [notice.about for notice in notices]
    if topic == TEST:
        return Post([_test(campaign)])
    if topic not in campaign.discord_topics:
        return Post()
    match topic:
        case Topic.CHECKS:
            return Post(in_messages(_checks(campaign, uids)))
        case Topic.ROLLS:
            lines = _rolls(campaign, uids)
            return Post([fitted([], lines, "in the feed")] if lines else [])
        case Topic.RECAPS:
            return _recap(webhook, uids[0], site)
        case Topic.REMINDERS:
            return _reminder(webhook, uids[0], site)
    token = campaign.roster_token
    link = site + reverse("shared_roster", args=[token]) if token else ""
    return Post([roster_message(campaign, link)], Topic.ROSTER)


def roster_message(campaign: Campaign, link: str) -> str:
    plan = next_plan(planned(campaign))
    shown = present_roster(roster(campaign), Viewer(campaign))
    return discord_text(campaign.name, shown, link, plan.starts if plan else None)


def _test(campaign: Campaign) -> str:
    return f"This is a test from Star Lite. News of **{inert(campaign.name)}** will come here."


def _checks(campaign: Campaign, change_uids: list[str]) -> str:
    changes = campaign.changes.filter(uid__in=change_uids).order_by("id")
    kinds: dict[tuple[int | None, int | None], str] = {}
    for session, character, kind in changes.values_list("session", "character", "kind"):
        kinds.setdefault((session, character), kind)
    checks = Check.objects.filter(
        session__in={session for session, _ in kinds}, session__state=Session.State.CLOSED
    )
    settled = checks.exclude(state=Check.State.OWED).exclude(due_level=None)
    by_session: dict[Session, list[str]] = {}
    for check in settled.select_related("session", "character__player"):
        if first_kind := kinds.get((check.session_id, check.character_id)):
            line = _check(check, campaign, is_changed=first_kind == Kind.CHECK_CHANGE)
            by_session.setdefault(check.session, []).append(line)
    return "\n\n".join(
        "\n".join([f"**Sanity checks for session {session.number}**", *lines])
        for session, lines in by_session.items()
    )


def _check(check: Check, campaign: Campaign, *, is_changed: bool) -> str:
    shown = present_check(check, Viewer(campaign), "")
    who = f"- **{inert(shown.character)}** ({inert(shown.player)})"
    if check.state == Check.State.WAIVED:
        return f"{who}: the check is waived."
    text = f"{who}{', corrected' if is_changed else ''}: {shown.result.lower()}."
    if shown.total:
        text += f" {check.face} + level {check.level} + streak {check.streak} = {shown.total}."
    return f"{text} New quirk: {inert(shown.quirk.rstrip('.'))}." if shown.quirk else text


def _rolls(campaign: Campaign, uids: list[str]) -> list[str]:
    told: dict[str, list[str]] = {}
    for roll in campaign.rolls.filter(uid__in=uids, secret=False):
        who = roll.character_name or roll.author
        told[roll.uid] = _told(roll.lines, f"{who} (offline)" if roll.made_offline else who)
    steps = campaign.changes.filter(uid__in=uids, step__undone=False)
    for uid, lines in steps.values_list("uid", "step__public"):
        if any(line["verdict"] or line["faces"] for line in lines):  # Passing a turn is no roll.
            told[uid] = _told(lines)
    return [line for uid in uids for line in told.get(uid, ())]


def _told(stored: Iterable[Mapping[str, Any]], who: str = "") -> list[str]:
    lines: list[str] = []
    for line in rolled_lines(stored, who=who):
        words = " ".join(filter(None, (line.text, line.result, line.outcome)))
        words = " ".join((f"{words} ({line.detail})" if line.detail else words).split())
        name = f"**{inert(line.who)}** " if line.who else ""
        bullet = "  -" if lines else "-"
        lines.append(f"{bullet} {name}{inert_prose(Truncator(words).chars(LONGEST_ROLL))}")
    return lines


def _recap(webhook: Webhook, uid: str, site: str) -> Post:
    session = story(webhook.campaign).filter(uid=uid, state=Session.State.CLOSED).first()
    if session is None or not (_was_posted(webhook, uid) or is_recap_news(session)):
        return Post()
    texts = present_recap(session).messages
    if len(texts) > MOST_RECAP_MESSAGES:
        rest = f"The rest of this recap is at <{site}{session.get_absolute_url()}>"
        texts = [*texts[: MOST_RECAP_MESSAGES - 1], rest]
    return Post(texts, uid)


def _reminder(webhook: Webhook, uid: str, site: str) -> Post:
    campaign = webhook.campaign
    plan = campaign.sessions.filter(uid=uid).exclude(starts=None).first()
    if plan is None or plan.starts is None:
        return Post()
    subject = reminder_subject(plan)
    name = f"**{inert(campaign.name)}**" + (f", {inert(plan.title)}" if plan.title else "")
    was_posted = _was_posted(webhook, subject)
    if was_posted and plan.state == Session.State.CANCELLED:
        return Post([f"{name}: the game of {timestamp(plan.starts)} is called off."], subject)
    if not plan.is_planned or not (was_posted or is_time_to_remind(plan, campaign)):
        return Post()
    head = f"{name}: the next game is {timestamp(plan.starts)}, {timestamp(plan.starts, 'R')}."
    link = site + reverse("plan", args=[plan.uid])
    return Post([fitted([head], _who_comes(plan, campaign), "on the plan's page", link)], subject)


def _who_comes(plan: Session, campaign: Campaign) -> list[str]:
    everyone, line = roster(campaign), seating(plan)
    rows = answer_rows(plan, line, everyone, Viewer(campaign))
    # Nobody is expecting a dormant player, who wakes by saying yes or maybe.
    rows = [row for row in rows if row.player.pk not in everyone.dormant]
    resting = [
        f"{card.name} ({row.player.name})" for row in rows for card in row.cards if card.rest
    ]
    silent = [row.player.name for row in rows if row.answer is None]
    return [
        f"Sitting out: {_some(resting)}." if resting else "Nobody sits out.",
        f"No answer yet from {_some(silent)}." if silent else "Everyone has answered.",
        f"So far, {tell_turnout(plan, line)}.",
    ]


def _some(names: list[str], most: int = 15) -> str:
    others = [f"{len(names) - most} more"] if len(names) > most else []
    return inert(listed([*names[:most], *others]))


def _was_posted(webhook: Webhook, subject: str) -> bool:
    return webhook.messages.filter(subject=subject).exists()
