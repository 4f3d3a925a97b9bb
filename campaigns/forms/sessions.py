"""The one form for a session, whether it is run live or logged afterwards."""

import datetime
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.utils import ErrorDict
from django.http import QueryDict
from django.utils import timezone
from django.utils.choices import CallableChoiceIterator

from rules.engine import book

from ..actions.attendance import Part
from ..actions.sessions import SameEveningUnknown, SessionEntry
from ..actions.side_by_side import shares_the_evening
from ..models import Campaign, Character, Player, Session
from ..presenters.lineup import (
    Candidate,
    candidate,
    candidate_elsewhere,
    departed_candidate,
    past_candidate,
)
from ..queries.evening import at_other_tables
from ..queries.lineup import last_games, likely_lineup, replies_to, wishes
from ..queries.plans import A_DAY
from ..queries.roster import Roster
from ..queries.sessions import (
    SESSION_RULES,
    adventures_near,
    fates_since_last_session,
    last_closed,
    seat_key,
    session_facts,
)
from ..queries.versions import Facts, version_of
from .base import ASK, Form, NameField, NotesField, Ticks, VersionField
from .house_rules import optional_setting_field
from .lineup import Lineup
from .seats import SeatRow
from .threads import Thread, add_threads, offer_parties

NOT_THE_SAME = "no"
SESSIONS_WITHIN_REACH = 60  # whose adventures a past session is offered
OUT_OF_REACH = "For an adventure that is too old to be listed, save this and then correct it."


class _SameEveningField(forms.CharField):
    """A tick box, or a question. Left empty, it has not been answered."""

    def clean(self, value: Any) -> bool | None:
        return str(value).lower() not in (NOT_THE_SAME, "false", "0") if value else None


class SessionForm(Form):
    title = NameField(label="Title", required=False)
    date = forms.DateField(
        required=False,
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
        input_formats=["%Y-%m-%d"],
        error_messages={"invalid": "Give the date as year-month-day, such as 2026-10-16."},
    )
    same_evening = _SameEveningField(required=False)
    notes = NotesField(help_text="The players can read these.")
    adventure = forms.CharField(required=False)
    agreed = forms.CharField(widget=forms.HiddenInput, required=False)  # an adventure, once queried
    outcome = forms.ChoiceField(required=False, choices=Session.Outcome.choices)
    number = forms.IntegerField(widget=forms.HiddenInput, required=False)
    # For scripts: each saves the session, and names a seat whose player needs another character.
    died = forms.CharField(required=False)
    another = forms.CharField(required=False)
    displaced = forms.CharField(widget=forms.HiddenInput, required=False)  # see `choose_party`
    left_out = Ticks()  # of whichever adventure is chosen
    level_ups = Ticks()
    who = NameField(
        label="Add a player, or a walk-in",
        required=False,
        widget=forms.TextInput(
            attrs={"placeholder": "Add a player, or a walk-in…", "autocomplete": "off"}
        ),
    )
    is_the_plan = forms.NullBooleanField()  # asked when the date is far from the plan's
    another_table = forms.BooleanField(required=False)  # beside a session that is running
    seen = VersionField(required=False)

    def __init__(
        self,
        data: QueryDict | None,
        roster: Roster,
        session: Session | None,
        bring_in: str = "",
        *,
        past: bool = False,
        starting: bool = False,
        referee: Collection[Player] = (),
    ) -> None:
        """Build the form for a session.

        With `past`, it corrects a closed session, or adds a forgotten one. With `starting`, it is
        for a session that begins now, run by whoever holds the seats in `referee`.
        """
        logged = session if session and not session.is_planned else None
        usual: Facts = {"number": roster.calendar.coming_number}
        self.elsewhere = {} if past else at_other_tables(roster.calendar.campaign, logged)
        self.games, self.replies = last_games(roster.calendar.campaign), replies_to(session)
        if logged:
            facts = session_facts(logged)
            usual = {"number": logged.number, "place": logged.number, "agreed": facts["adventure"]}
        elif past:
            facts = {}  # Last time says nothing about a night long ago.
        else:
            facts = likely_lineup(roster, session, self.games, referee=referee)
            usual["another_table"] = starting and roster.calendar.live is not None
            usual["date"] = timezone.localdate() if starting else _likely_date(session)
        initial = usual | facts | {"seen": version_of(facts)}
        super().__init__(data, initial=initial, auto_id="start-%s" if starting else "id_%s")
        self.chosen, self.owed = wishes(roster, session, self.replies), roster.owed
        self.past, self.logged, self.calendar = past, logged, roster.calendar
        self.plan, self.starting = None if logged else session, starting
        self.characters = {character.uid: character for character in roster.characters}
        self.threads = add_threads(self, roster, logged, past=past)
        if past:
            alone = logged.adventure_id if logged and not facts["adventure"] else 0
            self._add_past_fields(roster.calendar.campaign, alone)
        long_ago = past or bool(logged and logged.was_closed)
        self.seats = self._add_seats(roster, facts, bring_in, long_ago=long_ago)
        if not logged:  # In a session that is under way, who is there is no longer a guess.
            offer_parties(self.threads, self.seats, self.replies)
        self.lineup = Lineup(self, self.seats, roster.seats, self.replies.waiting, past=long_ago)
        if self.lineup.is_being_changed:
            self.lineup.change(self._thread(self["adventure"].value()))

    def _add_seats(
        self, roster: Roster, facts: Facts, bring_in: str, *, long_ago: bool
    ) -> list[SeatRow]:
        # Those who played earlier in the adventure are left out under the adventure.
        thread = self._thread(facts.get("adventure"))
        left_out = set(facts.get("left_out", ()))
        if thread:
            left_out -= {character.uid for character in thread.party}
        campaign = roster.calendar.campaign
        marked = {} if long_ago and self.logged else fates_since_last_session(campaign)
        rows = []
        for player in roster.seats:
            played = facts.get(seat_key(player), [])
            if played or _could_play(player, roster, past=self.past):
                candidates = [
                    self._candidate(player, character, long_ago=long_ago)
                    for character in roster.characters
                    if character.player_id == player.pk or character.uid in dict(played)
                ]
                row = SeatRow(
                    self,
                    player,
                    candidates,
                    played,
                    left_out=left_out,
                    left_out_earlier=(thread.left_out.value() or ()) if thread else (),
                    marked=marked,
                    last_games=self.games,
                    chosen=self.chosen.get(player.pk),
                    bring_in=bring_in == seat_key(player),
                    past=long_ago,
                )
                rows.append(row)
        return rows

    def _candidate(self, player: Player, character: Character, *, long_ago: bool) -> Candidate:
        if long_ago:
            return past_candidate(character)
        if player.left:
            return departed_candidate(character)
        if player.pk in self.elsewhere:
            return candidate_elsewhere(character, self.elsewhere[player.pk].number)
        rules, rulebook = self.calendar.rules, self.calendar.campaign.rulebook
        return candidate(character, self.games.get(character.pk), rules, rulebook)

    def _add_past_fields(self, campaign: Campaign, alone: int) -> None:
        """Add the fields that only a past session has.

        `alone` is the adventure that this session has to itself, if it has one.
        """

        last = last_closed(campaign)
        is_long = last and last.number - campaign.earlier_sessions > SESSIONS_WITHIN_REACH

        def adventures() -> list[tuple[str, str]]:  # This is read only when the form is drawn.
            near = adventures_near(campaign, self.logged, SESSIONS_WITHIN_REACH)
            played = [(each.uid, each.name) for each in near if each.pk != alone]
            return [("", "An adventure of its own"), *played]

        self.fields["adventure"] = forms.CharField(
            label="Part of",
            help_text=OUT_OF_REACH if is_long and not self.logged else "",
            required=False,
            widget=forms.Select(choices=CallableChoiceIterator(adventures)),
        )
        self.fields["outcome"] = forms.ChoiceField(
            choices=Session.Outcome.choices,
            widget=forms.RadioSelect,
            error_messages={"required": "Say how it ended."},
        )
        self.fields["place"] = forms.IntegerField(
            label="Its number in the log",
            required=False,
            help_text="Change this to move it. A new date doesn't."
            if self.logged
            else "Empty: placed by its date.",
        )
        unchanged = "As it is logged" if self.logged else "As on its date"
        for slug in SESSION_RULES:
            today = getattr(campaign.rules, slug)
            self.fields[slug] = optional_setting_field(book.SETTINGS[slug], today, unchanged)

    def rule_fields(self) -> list[forms.BoundField]:
        return [self[slug] for slug in SESSION_RULES]

    def has_rules_to_show(self) -> bool:
        """Return whether the house rules are refused, typed in, or not today's."""
        if self.is_bound and any(field.errors for field in self.rule_fields()):
            return True
        today = self.calendar.rules
        usual = {slug: ("", "None", str(getattr(today, slug))) for slug in SESSION_RULES}
        return any(str(field.value()) not in usual[field.name] for field in self.rule_fields())

    @property
    def is_for_another_table(self) -> bool:
        return bool(self["another_table"].value())

    def asks_same_evening(self) -> bool:
        """Return whether to put it as a question, in place of a tick box."""
        if self.is_for_another_table and shares_the_evening(self.calendar.campaign):
            return False
        if self["same_evening"].errors or self["same_evening"].value() == NOT_THE_SAME:
            return True
        last = self.calendar.last
        return bool(
            not self.logged and last and last.date and last.date == self.initial.get("date")
        )

    def offers_same_evening(self) -> bool:
        """Return whether to offer the tick box. A session that has the mark always shows it."""
        can_follow = self.calendar.last or self.initial.get("same_evening")
        return bool(can_follow) and not (self.asks_same_evening() or self.is_for_another_table)

    def full_clean(self) -> None:
        """Validate the form, unless it was sent only to change the list and so isn't finished."""
        if not self.lineup.is_being_changed:
            super().full_clean()
            return
        self._errors, self.cleaned_data = ErrorDict(), {}
        for seat in self.seats:
            if seat.doubt:
                self.add_error(seat.key, seat.doubt)

    def is_ready(self) -> bool:
        """Return whether the form was sent to be saved, and can be."""
        return self.is_valid() and not self.lineup.is_being_changed

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        with super().showing_refusals():
            try:
                yield
            except SameEveningUnknown:
                self.retype("same_evening", NOT_THE_SAME)
                raise

    def has_story_to_show(self) -> bool:
        """Return whether the title, date and notes hold an error, or something worth seeing."""
        story = [self[name] for name in ("title", "date", "notes")]
        if any(field.errors for field in story) or self.strays_from_plan():
            return True
        is_ticked = self["same_evening"].value() and not self.asks_same_evening()
        return bool(self["notes"].value() or is_ticked)

    def clean_date(self) -> datetime.date | None:
        date: datetime.date | None = self.cleaned_data["date"]
        if date and date.year < 1900:
            raise forms.ValidationError(f"Check the year: {date.year} seems to be a slip.")
        if date and date > timezone.localdate() + A_DAY:
            raise forms.ValidationError("That date is still to come. Give the day it was played.")
        return date

    def clean(self) -> None:
        for seat in self.seats:
            seat.check(adding=seat.key == self.needs_another)
        self.lineup.check_walk_ins()
        if not self.errors and not self.past:
            self._query_new_party()
        if self.strays_from_plan() and self.cleaned_data["is_the_plan"] is None:
            self.add_error("is_the_plan", "Say whether this is the planned game.")

    def strays_from_plan(self) -> bool:
        """Return whether the date was changed to one that is over a day from the plan's."""
        date = self.cleaned_data.get("date") if self.is_bound else None
        if not (date and self.plan and self.plan.starts) or date == self.initial["date"]:
            return False
        return bool(abs(date - timezone.localdate(self.plan.starts)) > A_DAY)

    def _thread(self, uid: object) -> Thread | None:
        return next((thread for thread in self.threads if thread.uid == uid), None)

    def _query_new_party(self) -> None:
        """Ask for confirmation if none of these players has been on the chosen adventure.

        A wholly new party is legal, but more often the adventure was left as it was prefilled.
        """
        clean = self.cleaned_data
        players = {part.player.pk for seat in self.seats for part in seat.parts(died=False)}
        thread = self._thread(clean["adventure"])
        if not players or thread is None or thread.uid == clean["agreed"]:
            return
        if players.isdisjoint(character.player_id for character in thread.party):
            self.retype("agreed", thread.uid)
            self.add_error(
                "adventure",
                f"None of these players has been on {thread.name} so far. Choose another "
                "adventure, or send the form again if they do join that party.",
            )

    @property
    def needs_another(self) -> str:
        return str(self.cleaned_data.get("died") or self.cleaned_data.get("another") or "")

    def entry(self) -> SessionEntry:
        clean, left_out = self.cleaned_data, []
        # Those who were shown as left out are put back, unless they are still ticked.
        shown = list(self.initial.get("left_out", ()))
        if thread := self._thread(clean["adventure"]):
            shown += [character.uid for character in thread.party]
            ticked = clean["left_out"] + clean[thread.left_out.name]
            left_out = [character.uid for character in thread.party if character.uid in ticked]
        plain = ("outcome", "number", "date", "title", "notes", "adventure", "another_table")
        parts = [part for seat in self.seats for part in seat.parts(died=seat.key == clean["died"])]
        return SessionEntry(
            parts=parts,
            walk_ins=[row.walk_in() for row in self.lineup.walk_ins],
            left_out=left_out,
            put_back=shown,
            taken_out=[uid for seat in self.seats for uid in seat.taken_out()],
            level_ups=self._level_ups(parts),
            same_evening=clean["same_evening"] if ASK in self.data else bool(clean["same_evening"]),
            past=self.past,
            place=clean.get("place"),
            house_rules={
                slug: clean[slug] for slug in SESSION_RULES if clean.get(slug) is not None
            },
            **{name: clean[name] for name in plain},
        )

    def _level_ups(self, parts: list[Part]) -> list[tuple[Character, int]]:
        """Return the ticked characters that are still on the list, each with its new level."""
        playing, ticked = [part.character for part in parts], self.cleaned_data["level_ups"]
        return [
            (each.character, each.waiting.level)
            for seat in self.seats
            for each in seat.candidates.values()
            if each.waiting and each.character in playing and each.level_value in ticked
        ]

    def tell(self, name: str, value: Any) -> str:
        if name == "adventure":
            thread = self._thread(value)
            return thread.name if thread else "a new adventure"
        if name == "left_out":
            value = [self.characters[uid].name for uid in value]
        elif name.startswith("seat-"):
            played = [(self.characters[uid].name, fate) for uid, fate in value or ()]
            value = [f"{who} ({fate})" if fate else who for who, fate in played] or "away"
        return super().tell(name, value)

    def refuse(self, field: str | None, message: str) -> None:
        super().refuse(None if field == "left_out" else field, message)


def _likely_date(plan: Session | None) -> datetime.date:
    """Return today, or the day of a plan that has already come."""
    today = timezone.localdate()
    return min(today, timezone.localdate(plan.starts)) if plan and plan.starts else today


def _could_play(player: Player, roster: Roster, *, past: bool) -> bool:
    if player.left or player.is_spectator:
        return past and bool(roster.stables[player.pk])
    return True
