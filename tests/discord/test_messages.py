"""What is posted, and what never is."""

import datetime
import re

from django.urls import reverse
from django.utils import timezone

from campaigns.actions import (
    adjustments,
    checks,
    plans,
    recaps,
    rolls,
    session_states,
    sessions,
    undo,
)
from campaigns.actions.corrections import rehearse
from campaigns.models import DiscordMessage, Notice
from rules.engine.attempts import Situation
from rules.engine.combat.aiming import Aim
from rules.engine.dice import parse

from ..helpers import CASES, fresh, import_file, scripted
from .conftest import choose, work


def in_hours(hours):
    return (timezone.now() + datetime.timedelta(hours=hours)).replace(microsecond=0)


def roll(table, who, face, label="", **options):
    dice = scripted(face)
    return rolls.roll_dice(table.referee, who, parse("d20"), label=label, dice=dice, **options)


def test_checks_and_the_recap_are_posted_to_begin_with_and_rolls_are_not(table, discord):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    roll(table, rook, 7)
    session = table.play(rook, quill, title="The hull")
    table.roll(session, rook, 3)
    table.roll(session, quill, 20, 2)
    work(after_seconds=0)
    assert discord.requests == []
    work()
    told, recap = discord.texts
    assert told.splitlines()[:2] == [
        "**Sanity checks for session 1**",
        "- **Rook** (Mara): holds. 3 + level 1 + streak 1 = 5.",
    ]
    assert "- **Quill** (Theo): saw too much, and sits out 2 sessions. 20 + level 1" in told
    assert recap.startswith("**Session 1: The hull**")
    assert "Quill saw too much and sits out 2 sessions" in recap
    for request in discord.requests:
        assert request.query == {"wait": "true"}
        assert request.body["allowed_mentions"] == {"parse": []}
        assert re.fullmatch(
            r"DiscordBot \(https://games.example, [\d.]+\)", request.headers["User-Agent"]
        )


def test_a_recap_is_edited_in_place_and_grows_and_shrinks(table, discord):
    choose(table, "recaps")
    rook = table.add("Mara", "Rook")
    session = table.play(rook)
    work()
    assert "Rook has yet to roll for sanity" in discord.texts[0]
    table.roll(session, rook, 3)
    work()
    [recap] = discord.texts
    assert "Rook kept their nerve" in recap
    recaps.save_recap(table.referee, session, "\n\n".join(["🚀 " * 500] * 3))
    work()
    assert sum(text.count("🚀") for text in discord.texts) == 1_500
    recaps.save_recap(table.referee, session, "word " * 9_000)
    work()
    assert len(discord.texts) == 5
    assert discord.texts[-1].endswith(f"<https://games.example{session.get_absolute_url()}>")
    recaps.save_recap(table.referee, session, "Short.")
    work()
    assert discord.channel == {"1001": "**Session 1**\n\nShort."}
    edits = [request for request in discord.requests if request.method == "PATCH"]
    assert {str(request.body["allowed_mentions"]) for request in edits} == {"{'parse': []}"}


def test_a_session_that_is_ended_twice_has_one_recap(table, discord):
    rook = table.add("Mara", "Rook")
    session = table.play(rook, outcome="failure")
    work()
    session_states.reopen_session(table.referee, session)
    table.play(rook, session=session, outcome="continues")
    work()
    [recap] = discord.texts
    assert recap.endswith("The adventure is to be continued.")


def test_a_corrected_or_waived_check_says_so(table, discord):
    choose(table, "checks")
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    session = table.play(rook, quill)
    check = table.roll(session, rook, 3)
    work()
    checks.enter_check(table.referee, check, 4, correct=True)
    checks.waive_check(table.referee, session.checks.get(character=quill))
    work()
    assert discord.texts[1].splitlines()[1:] == [
        "- **Rook** (Mara), corrected: holds. 4 + level 1 + streak 1 = 6.",
        "- **Quill** (Theo): the check is waived.",
    ]


def test_previews_imports_secrets_old_sessions_and_what_was_undone_post_nothing(table, discord):
    choose(table, "checks", "recaps", "reminders", "rolls")
    rook = table.add("Mara", "Rook")
    rehearse(table.referee, table.campaign, lambda: table.play(rook), lambda *_: False)
    roll(table, rook, 7, secret=True)
    url = reverse("campaign_import", args=[table.campaign.uid])
    import_file(table.client, (CASES / "log.csv").read_bytes(), url)
    assert table.campaign.sessions.count() > 1
    assert not Notice.objects.exists()

    today = timezone.localdate()
    entry = table.entry(rook, outcome="failure", date=today)
    sessions.add_forgotten_session(table.referee, table.campaign, entry)
    table.play(rook, outcome="failure", date=today - datetime.timedelta(days=30))
    undo.undo(table.referee, table.play(rook, outcome="failure").changes.get())
    work()
    assert discord.requests == []


def test_rolls_are_gathered_in_order_and_a_flood_is_cut_short(table, discord):
    choose(table, "rolls", "checks")
    rook = table.add("Mara", "Rook")
    session = table.play(rook)
    roll(table, rook, 7, "Listen")
    roll(table, table.campaign, 12, "Weather")
    table.roll(session, rook, 3)
    for _ in range(120):
        roll(table, rook, 1, "Again")
    work()
    first, check, flood = discord.texts
    assert first.splitlines()[0] == "- **Rook** · Listen: 7"
    assert "Weather: 12" in first.splitlines()[1]
    assert check.startswith("**Sanity checks")
    assert flood.endswith(f"…and {120 - flood.count('Again')} more in the feed.")


def test_a_fight_is_told_as_players_read_it(table, discord):
    choose(table, "rolls")
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["mooniac"], hit_points=47)
    work()
    discord.channel.clear()
    attack = f"attack-{rook.items.get(slug='laser-rifle').uid}"
    aim = Aim(fight.combatants.get(character=None).uid)
    rolls.roll_from_sheet(table.referee, rook, attack, Situation(), aim, d20s=[19])
    work()
    [told] = discord.texts
    assert "hits" in told
    assert "Def" not in told
    assert "47" not in told


def test_users_text_stays_text(table, discord):
    choose(table, "rolls", "checks", "recaps", "roster", "reminders")
    name = "@everyone <@&1> [x](https://evil.example) ||*_~`#"
    rook = table.add(name, name)
    roll(table, rook, 7, name)
    table.roll(table.play(rook, title=name), rook, 20, 2)
    plans.plan_session(table.referee, table.campaign, {"starts": in_hours(5), "title": name})
    work()
    assert len(discord.texts) == 5
    escaped = (
        "@\u200beveryone \\<@\u200b&1\\> \\[x\\](https\\://evil.example) \\|\\|\\*\\_\\~\\`\\#"
    )
    for text in discord.texts:
        assert escaped in text
        assert "everyone" not in text.replace(escaped, "")


def test_a_reminder_comes_once_and_follows_the_answers(table, discord):
    choose(table, "reminders")
    rook = table.add("Mara", "Rook")
    table.add("Theo", "Quill")
    adjustments.adjust(table.referee, rook, {"rest": 2}, "Flu")
    plan = plans.plan_session(table.referee, table.campaign, {"starts": in_hours(30)})
    plans.answer(table.referee, plan, table.seat("Mara"), "yes")
    work()
    assert discord.requests == []
    choose(table, "reminders", hours=48)
    work()
    work()
    [reminder] = discord.texts
    assert f"<t:{plan.starts.timestamp():.0f}:F>" in reminder
    assert "Sitting out: Rook (Mara).\nNo answer yet from Theo." in reminder
    plans.answer(table.referee, plan, table.seat("Theo"), "no")
    work()
    [reminder] = discord.texts
    assert "Everyone has answered." in reminder
    plans.change_plan(table.referee, plan, {"starts": in_hours(40)})
    work()
    assert ["was moved to" in text for text in discord.texts] == [True, False]
    plans.change_plan(table.referee, plan, {"starts": in_hours(400)})
    work()
    assert ["was moved to" in text for text in discord.texts] == [True, True]
    session_states.cancel_session(table.referee, fresh(plan))
    work()
    assert [text.endswith("is called off.") for text in discord.texts] == [True, True]


def test_the_roster_is_one_message_that_is_edited_only_when_it_differs(table, discord):
    rook = table.add("Mara", "Rook")
    choose(table, "roster")
    work()
    assert "Nobody sits out." in discord.channel["1001"]
    adjustments.adjust(table.referee, rook, {"rest": 2}, "Flu")
    work()
    table.house_rules(quirks=False)
    work()
    assert [request.method for request in discord.requests] == ["POST", "PATCH"]
    assert "Rook (sits out 2 more" in discord.channel["1001"]
    discord.channel.clear()  # as when someone deletes it in Discord
    adjustments.adjust(table.referee, rook, {"rest": 1}, "Better")
    work()
    assert "Rook (sits out 1 more" in discord.channel["1002"]
    discord.channel.clear()
    choose(table, "roster")
    work()
    assert list(discord.channel) == ["1003"]


def test_a_topic_that_is_switched_off_takes_its_waiting_messages_with_it(table, discord):
    rook = table.add("Mara", "Rook")
    table.roll(table.play(rook), rook, 3)
    discord.mishaps = [(500, "", {})]
    work()
    choose(table)
    work()
    assert (discord.texts, Notice.objects.count(), DiscordMessage.objects.count()) == ([], 0, 0)


def test_an_undone_correction_is_put_right_only_if_it_was_posted(table, discord):
    choose(table, "checks")
    rook = table.add("Mara", "Rook")
    check = table.roll(table.play(rook), rook, 3)
    work()
    for is_posted in (False, True):
        checks.enter_check(table.referee, check, 20, 2, correct=True)
        if is_posted:
            work()
        undo.undo(table.referee, table.campaign.changes.latest("id"))
        work()
    verdicts = [text.partition("(Mara)")[2].partition(".")[0] for text in discord.texts]
    broke = ", corrected: saw too much, and sits out 2 sessions"
    assert verdicts == [": holds", broke, ", corrected: holds"]


def test_what_waited_out_an_error_is_worded_again_before_it_goes(table, discord):
    choose(table, "recaps")
    rook = table.add("Mara", "Rook")
    session = table.play(rook, outcome="failure", notes="The captain did it.")
    discord.mishaps = [(500, "", {})]
    work()
    recaps.save_recap(table.referee, session, "Who did it?")
    work()
    assert [request.body["content"][-11:] for request in discord.requests[1:]] == ["Who did it?"]
    deleted = table.play(rook, outcome="failure")
    discord.mishaps = [(500, "", {})]
    work()
    session_states.cancel_session(table.referee, deleted)
    work()
    assert len(discord.texts) == 1
