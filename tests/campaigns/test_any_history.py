"""Any run of sessions, edits and undos leaves the roster equal to a fresh fold of the log, and
leaves a campaign whose every export can be read."""

from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from campaigns import access, models
from campaigns.actions import (
    adjustments,
    characters,
    checks,
    hit_points,
    inventory,
    members,
    roster,
    session_states,
)
from campaigns.actions.attendance import Part
from campaigns.actions.undo import undo
from campaigns.exchange import downloads, reading
from campaigns.presenters.records import roster_rows
from campaigns.queries.records import LOG, dump
from rules.engine import fold
from rules.engine.refusal import Refusal

from ..helpers import Table, fresh

some = st.integers(0, 1000)
outcomes = st.sampled_from(["success", "success", "failure", "continues"])
fates = st.sampled_from([""] * 8 + ["dead", "retired"])
lineups = st.dictionaries(st.integers(0, 3), fates, min_size=1, max_size=3)
FACTS = (
    models.Player,
    models.Character,
    models.Item,
    models.Session,
    models.Attendance,
    models.Adjustment,
    models.Session.left_out.through,
)


def one_of(rows, choice):
    rows = list(rows.order_by("id"))
    return rows[choice % len(rows)] if rows else None


def state():
    """Return every fact and derived value.

    A check's id is left out, since an owed check is the fold's to make again.
    """
    tables = [
        [row | {"created": None} for row in model.objects.order_by("id").values()]
        for model in FACTS
    ]
    told = (
        "session",
        "character",
        "state",
        "face",
        "level",
        "streak",
        "broke",
        "due_level",
        "due_streak",
    )
    return tables, list(models.Check.objects.order_by("session", "character").values(*told))


def fresh_fold(campaign):
    """Fold the log as read through the models, sharing nothing with the app's own reader."""

    def changes_after(session):
        rows = campaign.adjustments.filter(after=session)
        return [
            fold.Adjustment(a.character_id, a.streak, a.rest, a.adventures, a.fate, a.player_id)
            for a in rows
        ]

    log = changes_after(None)
    for session in campaign.sessions.order_by("position", "id"):
        if session.is_closed:
            played = [
                fold.Played(a.character_id, a.player_id, a.level, a.fate)
                for a in session.attendance.all()
            ]
            verdicts = [
                fold.Verdict(c.character_id, c.rest if c.broke else 0, c.quirk)
                for c in session.checks.exclude(state="owed")
            ]
            left_out = frozenset(character.pk for character in session.left_out.all())
            log.append(
                fold.Session(
                    session.pk,
                    session.adventure_id,
                    session.outcome,
                    played,
                    verdicts,
                    left_out,
                    session.same_evening,
                    session.rules.rest_needs_player,
                )
            )
        log += changes_after(session)
    return fold.fold(dict(models.Character.objects.values_list("id", "player")), log)


class History(RuleBasedStateMachine):
    undos = 0

    def __init__(self):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.table = Table()
        self.referee = self.table.referee
        self.cast = [self.table.add(f"Player {n % 2}", f"Hero {n}") for n in range(4)]
        for first in (0, 2, 0):
            self.table.play(*self.cast[first : first + 2])

    def teardown(self):
        try:
            self.check_exports()
        finally:
            transaction.set_rollback(True)
            self.transaction.__exit__(None, None, None)

    def check_exports(self):
        viewer = access.member(self.referee, fresh(self.table.campaign))
        whole = reading.read(downloads.everything(self.referee), reading.Options())
        assert roster_rows(whole.campaigns[0]) == roster_rows(dump(viewer, LOG))
        for table in downloads.TABLES:
            content = downloads.spreadsheet(viewer, table, "csv")
            if content.count(b"\n") > 1:
                assert reading.read(content, reading.Options()).errors == [], content.decode()

    def act(self, action, *arguments, **options):
        """Run an action, and check that undo and redo each restore the state exactly."""
        before, latest = state(), models.Change.objects.latest("id")
        with suppress(Refusal):
            action(*arguments, **options)
        after, change = state(), models.Change.objects.latest("id")
        if change == latest:
            assert after == before
        elif change.undoable:
            undo(self.referee, change)
            assert state() == before
            undo(self.referee, models.Change.objects.latest("id"))
            assert state() == after
            History.undos += 1

    def parts(self, lineup):
        return [
            Part(fresh(self.cast[n]).player, self.cast[n], fate, override=True)
            for n, fate in lineup.items()
        ]

    def adventure(self, choice):
        return one_of(self.table.campaign.adventures, choice).uid if choice % 3 == 0 else ""

    @rule(lineup=lineups, outcome=outcomes | st.just(""), thread=some, same_evening=st.booleans())
    def play(self, lineup, outcome, thread, same_evening):
        live = self.table.campaign.sessions.filter(state="live").first()
        details = {
            "outcome": outcome,
            "adventure": self.adventure(thread),
            "same_evening": same_evening,
        }
        self.act(self.table.play, *self.parts(lineup), session=live, **details)

    @rule(
        which=some,
        lineup=lineups,
        outcome=outcomes,
        thread=some,
        place=st.integers(1, 4),
        insert=st.booleans(),
    )
    def correct_or_insert(self, which, lineup, outcome, thread, place, insert):
        session = (
            None if insert else one_of(self.table.campaign.sessions.filter(state="closed"), which)
        )
        details = {"outcome": outcome, "adventure": self.adventure(thread), "place": place}
        left_out = [self.cast[which % 4].uid] if which % 5 == 0 else []
        self.act(
            self.table.play,
            *self.parts(lineup),
            session=session,
            past=True,
            left_out=left_out,
            **details,
        )

    @rule(
        which=some,
        action=st.sampled_from(
            [
                session_states.reopen_session,
                session_states.cancel_session,
                session_states.restore_session,
            ]
        ),
    )
    def change_state(self, which, action):
        if session := one_of(self.table.campaign.sessions, which):
            self.act(action, self.referee, session)

    @rule(which=some, face=st.sampled_from([2, 17, 20]), waive=st.booleans())
    def settle_or_correct_a_check(self, which, face, waive):
        if check := one_of(models.Check.objects, which):
            if waive:
                self.act(checks.waive_check, self.referee, check)
            else:
                self.act(
                    checks.enter_check,
                    self.referee,
                    check,
                    face,
                    roll_rest=True,
                    correct=True,
                    dice=lambda _: 2,
                )

    @rule(
        who=st.integers(0, 3),
        field=st.sampled_from(["rest", "streak", "adventures", "level"]),
        value=st.integers(1, 3),
    )
    def adjust(self, who, field, value):
        self.act(adjustments.adjust, self.referee, self.cast[who], {field: value}, "Because")

    @rule(who=st.integers(0, 3), what=st.integers(0, 5))
    def change_a_character(self, who, what):
        character, other = fresh(self.cast[who]), fresh(self.cast[who - 1])
        actions = [
            lambda: adjustments.set_fate(
                self.referee, character, "" if character.fate else "retired"
            ),
            lambda: hit_points.change_hit_points(self.referee, character, -2),
            lambda: members.move_character(self.referee, character, other.player),
            lambda: characters.set_deleted(self.referee, character, deleted=not character.deleted),
            lambda: inventory.change_credits(self.referee, character, 5),
            lambda: [
                inventory.give(self.referee, item, other, 1) for item in character.items.all()[:1]
            ],
        ]
        self.act(actions[what])

    @rule(which=some)
    def undo_anything(self, which):
        changes = models.Change.objects.filter(undoable=True, undone=False).exclude(
            kind__in=["character.create", "player.add"]
        )
        if change := one_of(changes, which):
            self.act(undo, self.referee, change)

    @invariant()
    def the_roster_is_the_fold_of_the_log(self):
        campaign = self.table.campaign
        folded = fresh_fold(campaign)
        assert {c.pk: c.standing for c in models.Character.objects.all()} == folded.standings
        due = {(c.session_id, c.character_id): c.due for c in models.Check.objects.all() if c.due}
        assert due == folded.due
        rests = models.Rest.objects.values_list("character", "first", "last")
        assert Counter(rests) == Counter(folded.rests)
        marked = models.Attendance.objects.exclude(irregular="")
        assert {(a.session_id, a.character_id): a.irregular for a in marked} == folded.irregular
        positions = list(campaign.sessions.values_list("position", flat=True))
        assert len(set(positions)) == len(positions)
        unplayed = campaign.sessions.filter(state="live", outcome="").first()
        assert not unplayed or not campaign.sessions.filter(
            state="closed", position__gt=unplayed.position
        )
        counted = campaign.sessions.filter(state__in=["live", "closed"]).order_by("position", "id")
        assert [session.number for session in counted] == list(range(1, len(counted) + 1))
        firsts = {session.adventure: session for session in counted.reverse()}
        for adventure, first in firsts.items():
            assert adventure.name == (first.title or f"the adventure of session {first.number}")


@pytest.mark.sweep
def test_any_history(db, monkeypatch):
    monkeypatch.setattr(roster, "SESSIONS_AFTER_BOOKMARK", 2)  # so that these short logs have one
    starts, whole_fold = [], fold.fold

    def noting_its_start(*arguments, **options):
        starts.append(options.get("start"))
        return whole_fold(*arguments, **options)

    monkeypatch.setattr(fold, "fold", noting_its_start)
    # No shrinking: against a database it takes minutes, and fifteen steps can be read as they are.
    run_state_machine_as_test(
        History,
        settings=settings(
            max_examples=12,
            phases=[Phase.generate],
            stateful_step_count=15,
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert History.undos > 30
    assert sum(map(bool, starts)) > 50
