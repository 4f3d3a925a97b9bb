"""The one form for a session, whether it is run live or logged afterwards."""

import datetime
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.choices import CallableChoiceIterator

from ..actions.sessions import A_DAY, SessionEntry
from ..models import Campaign, Character, Player, Session
from ..queries.lineup import likely_lineup
from ..queries.roster import Roster
from ..queries.sessions import (
    adventures_played,
    earlier_party,
    is_whole_adventure,
    seat_key,
    session_facts,
)
from ..queries.versions import version_of
from .base import Form, NameField, NotesField, VersionField
from .seats import SeatRow


@dataclass(frozen=True)
class Thread:
    """An unfinished adventure that this session could carry on."""

    uid: str
    name: str
    party: list[Character]


class SessionForm(Form):
    title = NameField(label="Title", required=False)
    date = forms.DateField(
        required=False,
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
        input_formats=["%Y-%m-%d"],
        error_messages={"invalid": "Give the date as year-month-day, such as 2026-10-16."},
    )
    same_evening = forms.BooleanField(
        label="Same evening as the session before",
        help_text="A second short adventure takes nothing off rest counters.",
        required=False,
    )
    notes = NotesField(help_text="The players can read these.")
    adventure = forms.CharField(required=False)
    agreed = forms.CharField(widget=forms.HiddenInput, required=False)  # an adventure, once queried
    outcome = forms.ChoiceField(required=False, choices=Session.Outcome.choices)
    number = forms.IntegerField(widget=forms.HiddenInput, required=False)
    # The seat whose player needs another character, and whether that is for a death.
    died = forms.CharField(required=False)
    another = forms.CharField(required=False)
    seen = VersionField(required=False)

    def __init__(
        self,
        data: QueryDict | None,
        roster: Roster,
        session: Session | None,
        bring_in: str = "",
        *,
        past: bool = False,
    ) -> None:
        """With `past`, it corrects a closed session, or adds a forgotten one."""
        campaign = roster.calendar.campaign
        logged = session if session and not session.is_planned else None
        usual = {
            "number": roster.calendar.next_number,
            "date": None if past else timezone.localdate(),
        }
        if logged:
            facts = session_facts(logged)
            usual = {"number": logged.number, "place": logged.number, "agreed": facts["adventure"]}
        elif past:
            facts = {}  # last time says nothing about a night long ago
        else:
            facts = likely_lineup(roster, session)
        long_ago = past or bool(logged and logged.was_closed)
        super().__init__(data, initial=usual | facts | {"seen": version_of(facts)})
        self.past = past
        self.characters = {character.uid: character for character in roster.characters}
        self.threads = _threads(roster, logged, past=past)
        if past:
            alone = logged.adventure_id if logged and not facts["adventure"] else 0
            self._add_past_fields(campaign, alone, is_logged=bool(logged))
        in_threads = [c.uid for thread in self.threads for c in thread.party]
        left_out = facts.get("left_out", [])
        self.seats = [
            SeatRow(
                self,
                player,
                [
                    c
                    for c in roster.characters
                    if c.player_id == player.pk or c.uid in dict(facts.get(seat_key(player), []))
                ],
                facts.get(seat_key(player), []),
                left_out=[uid for uid in left_out if uid not in in_threads],
                bring_in=bring_in == seat_key(player),
                past=long_ago,
            )
            for player in roster.seats
            if seat_key(player) in facts or _could_play(player, roster, past=past)
        ]
        rules = roster.calendar.campaign.rules
        self.levels_waiting = {
            f"{character.uid}:{level}": (character, level)
            for character in roster.characters
            if not long_ago and not character.deleted and (level := character.waiting_level(rules))
        }
        self.fields["left_out"] = _Ticks()
        self.fields["level_ups"] = _Ticks()

    def _add_past_fields(self, campaign: Campaign, alone: int, *, is_logged: bool) -> None:
        """`alone` is the adventure that this session has to itself, if it has one."""

        def adventures() -> list[tuple[str, str]]:  # read only when the form is drawn
            played = adventures_played(campaign).exclude(pk=alone).values_list("uid", "name")
            return [("", "An adventure of its own"), *played]

        self.fields["adventure"] = forms.CharField(
            label="Part of",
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
            if is_logged
            else "Empty: placed by its date.",
        )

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
        if not self.errors and not self.past:
            self._query_new_party()

    def _query_new_party(self) -> None:
        """A wholly new party is legal, but more often the adventure was left as prefilled."""
        clean = self.cleaned_data
        players = {part.player.pk for seat in self.seats for part in seat.parts(died=False)}
        for thread in self.threads:
            strangers = players and players.isdisjoint(c.player_id for c in thread.party)
            if strangers and thread.uid == clean["adventure"] != clean["agreed"]:
                self.retype("agreed", thread.uid)
                self.add_error(
                    "adventure",
                    f"None of these players has been on {thread.name} so far. Choose another "
                    "adventure, or send the form again if they do join that party.",
                )
                return

    @property
    def needs_another(self) -> str:
        return str(self.cleaned_data.get("died") or self.cleaned_data.get("another") or "")

    def entry(self) -> SessionEntry:
        clean = self.cleaned_data
        party = [c.uid for t in self.threads if t.uid == clean["adventure"] for c in t.party]
        plain = ("outcome", "number", "date", "title", "notes", "same_evening", "adventure")
        return SessionEntry(
            parts=[part for s in self.seats for part in s.parts(died=s.key == clean["died"])],
            left_out=[uid for uid in clean["left_out"] if uid in party],
            level_ups=[up for key, up in self.levels_waiting.items() if key in clean["level_ups"]],
            past=self.past,
            place=clean.get("place"),
            **{name: clean[name] for name in plain},
        )

    def tell(self, name: str, value: Any) -> str:
        if name == "adventure":
            return next((t.name for t in self.threads if t.uid == value), "a new adventure")
        if name == "left_out":
            value = [self.characters[uid].name for uid in value]
        elif name.startswith("seat-"):
            played = [(self.characters[uid].name, fate) for uid, fate in value or ()]
            value = [f"{who} ({fate})" if fate else who for who, fate in played] or "away"
        return super().tell(name, value)

    def refuse(self, field: str | None, message: str) -> None:
        super().refuse(None if field == "left_out" else field, message)


def _could_play(player: Player, roster: Roster, *, past: bool) -> bool:
    if player.left or player.is_spectator:
        return past and bool(roster.stables[player.pk])
    return bool(roster.stables[player.pk]) or not player.is_referee


def _threads(roster: Roster, session: Session | None, *, past: bool) -> list[Thread]:
    threads = {
        pk: Thread(
            adventure.uid, adventure.name, [c for c in roster.characters if pk in c.unfinished]
        )
        for pk, adventure in roster.adventures.items()
        if not past
    }
    if session and session.was_closed and not is_whole_adventure(session):
        adventure, party = session.adventure, earlier_party(session)
        threads[adventure.pk] = Thread(
            adventure.uid, adventure.name, [c for c in roster.characters if c.pk in party]
        )
    return list(threads.values())


class _Ticks(forms.MultipleChoiceField):
    """Checkboxes whose choices can go stale. `entry` keeps those that still apply."""

    def validate(self, value: Any) -> None:
        pass
