"""The messages that notices come to.

They are worded from how things stand when the worker gets to them, and as a player would see them.
So whatever was undone meanwhile is left out, and nothing secret can be in one.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.urls import reverse
from django.utils.text import Truncator

from rules.engine.words import listed

from ..access import Viewer
from ..models import Campaign, Change, Check, Notice, Session, Webhook
from ..models.discord import NO_SUBJECT, TEST, Wording
from ..models.kinds import Kind
from ..models.topics import Topic
from ..queries.discord import is_recap_news, is_time_to_remind, posted_about, reminder_subject
from ..queries.headlines import ABOUT_A_CHECK
from ..queries.plans import next_plan, planned, seating
from ..queries.roster import roster
from ..queries.sessions import story
from .discord import discord_text, fitted, in_messages, inert, inert_prose, timestamp
from .feed_lines import rolled_lines
from .names import first_few
from .plans import answer_rows, tell_turnout
from .recaps import present_recap
from .roster import present_roster
from .sessions import present_check

LONGEST_ROLL = 400  # characters, since a table's result can be a whole paragraph
MOST_RECAP_MESSAGES = 5
MOST_NAMED = 16  # in one line of a reminder


def word_notices(webhook: Webhook, notices: Sequence[Notice], site: str) -> Wording:
    """Return what there is to say of some notices on one topic. `site` begins each link."""
    campaign, topic = webhook.campaign, notices[0].topic
    uids = [notice.about for notice in notices]
    if topic == TEST:
        return {NO_SUBJECT: [_test(campaign)]}
    if topic not in campaign.discord_topics:
        return {}
    match topic:
        case Topic.CHECKS:
            return {NO_SUBJECT: in_messages(_checks(campaign, uids))}
        case Topic.ROLLS:
            lines = _rolls(campaign, uids)
            return {NO_SUBJECT: [fitted([], lines, "in the feed")] if lines else []}
        case Topic.RECAPS:
            return {uids[0]: _recap(webhook, uids[0], site)}
        case Topic.REMINDERS:
            return _reminders(webhook, uids[0], site)
    token = campaign.roster_token
    link = site + reverse("shared_roster", args=[token]) if token else ""
    return {Topic.ROSTER: [roster_message(campaign, link)]}


def roster_message(campaign: Campaign, link: str) -> str:
    plan = next_plan(planned(campaign))
    shown = present_roster(roster(campaign), Viewer(campaign))
    return discord_text(campaign.name, shown, link, plan.starts if plan else None)


def _test(campaign: Campaign) -> str:
    return f"This is a test from Star Lite. News of **{inert(campaign.name)}** will come here."


def _checks(campaign: Campaign, change_uids: list[str]) -> str:
    kinds: dict[tuple[int | None, int | None], str] = {}
    for change in campaign.changes.filter(uid__in=change_uids, undone=False).order_by("id"):
        if change.kind != Kind.UNDO or _takes_back_a_posted_check(change, change_uids):
            kinds.setdefault((change.session_id, change.character_id), change.kind)
    checks = Check.objects.filter(
        session__in={session for session, _ in kinds}, session__state=Session.State.CLOSED
    )
    by_session: dict[Session, list[str]] = {}
    for check in checks.exclude(due_level=None).select_related("session", "character__player"):
        if first_kind := kinds.get((check.session_id, check.character_id)):
            line = _check(check, campaign, is_changed=first_kind != Kind.CHECK_ROLL)
            by_session.setdefault(check.session, []).append(line)
    return "\n\n".join(
        "\n".join([f"**Sanity checks for session {session.number}**", *lines])
        for session, lines in by_session.items()
    )


def _takes_back_a_posted_check(undo: Change, unposted_uids: list[str]) -> bool:
    is_of_a_check = undo.after.get("original", {}).get("kind") in ABOUT_A_CHECK
    return is_of_a_check and undo.after["first"] not in unposted_uids


def _check(check: Check, campaign: Campaign, *, is_changed: bool) -> str:
    shown = present_check(check, Viewer(campaign), "")
    who = f"- **{inert(shown.character)}** ({inert(shown.player)})"
    if check.state == Check.State.WAIVED:
        return f"{who}: the check is waived."
    if check.state == Check.State.OWED:
        return f"{who}: the check is owed after all."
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
        is_plain_die = line.lone_die and line.result == str(line.lone_die.face)
        if line.detail and not is_plain_die:
            words = f"{words} · {line.detail}"
        words = " ".join(words.split())
        name = f"**{inert(line.who)}** " if line.who else ""
        bullet = "  -" if who and lines else "-"  # One roll's later attacks go under its first.
        lines.append(f"{bullet} {name}{inert_prose(Truncator(words).chars(LONGEST_ROLL))}")
    return lines


def _recap(webhook: Webhook, uid: str, site: str) -> list[str]:
    session = story(webhook.campaign).filter(uid=uid, state=Session.State.CLOSED).first()
    if session is None or not (posted_about(webhook, Topic.RECAPS, uid) or is_recap_news(session)):
        return []
    texts = present_recap(session).messages
    if len(texts) > MOST_RECAP_MESSAGES:
        rest = f"The rest of this recap is at <{site}{session.get_absolute_url()}>"
        return [*texts[: MOST_RECAP_MESSAGES - 1], rest]
    return texts


def _reminders(webhook: Webhook, uid: str, site: str) -> Wording:
    """Return a plan's reminder, and what now goes in those for times that it was moved from."""
    campaign = webhook.campaign
    plan = campaign.sessions.filter(uid=uid).first()
    if plan is None or plan.starts is None:
        return {}
    name = f"**{inert(campaign.name)}**" + (f" (“{inert(plan.title)}”)" if plan.title else "")
    subject, when = reminder_subject(plan), timestamp(plan.starts)
    posted = posted_about(webhook, Topic.REMINDERS, uid)
    if plan.state == Session.State.CANCELLED:
        return {each: [f"{name}: the game of {when} is called off."] for each in posted}
    moved = {each: [f"{name}: this game was moved to {when}."] for each in posted - {subject}}
    if not plan.is_planned or not (subject in posted or is_time_to_remind(plan, campaign)):
        return moved
    head = f"{name}: the next game is {when}, {timestamp(plan.starts, 'R')}."
    link = site + reverse("plan", args=[plan.uid])
    return moved | {subject: [fitted([head], _who_comes(plan, campaign), "on its page", link)]}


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


def _some(names: list[str]) -> str:
    return inert(listed(first_few(names, MOST_NAMED)))
