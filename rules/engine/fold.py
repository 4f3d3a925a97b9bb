"""The fold from a campaign's log to each character's standing.

Characters, players, sessions and adventures are plain integers here.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import astuple, dataclass, replace
from typing import Any, NamedTuple

SUCCESS, FAILURE, CONTINUES = "success", "failure", "continues"
DEAD, RETIRED, RESTING, OWED, READY = "dead", "retired", "resting", "owed", "ready"


class Played(NamedTuple):
    character: int
    player: int
    level: int
    fate: str = ""


class Verdict(NamedTuple):
    """A check that was rolled or waived. With a rest roll, the character broke."""

    character: int
    rest: int = 0
    quirk: str = ""


class Session(NamedTuple):
    id: int
    adventure: int
    outcome: str
    played: tuple[Played, ...]
    verdicts: tuple[Verdict, ...] = ()
    left_out: frozenset[int] = frozenset()
    same_evening: bool = False
    rest_needs_player: bool = False


class Adjustment(NamedTuple):
    """Values set by a person between sessions. None leaves a value alone."""

    character: int
    streak: int | None = None
    rest: int | None = None
    adventures: int | None = None
    fate: str = ""
    player: int | None = None


class Due(NamedTuple):
    """What a check adds to its die."""

    level: int
    streak: int


class Rest(NamedTuple):
    """A run of sessions that each began with the character resting."""

    character: int
    first: int
    last: int | None  # None if the run reaches the log's latest session


class Standing(NamedTuple):
    streak: int = 0
    rest: int = 0
    rest_total: int = 0  # what the counter started from
    adventures: int = 0
    fate: str = ""
    checks_owed: int = 0
    quirks: tuple[str, ...] = ()
    unfinished: tuple[int, ...] = ()  # adventures

    @classmethod
    def of(cls, values: Iterable[Any]) -> "Standing":
        """Return a standing from its stored values, in which tuples have become lists."""
        return cls._make(tuple(v) if isinstance(v, list) else v for v in values)

    @property
    def status(self) -> str:
        return self.fate or (RESTING if self.rest else OWED if self.checks_owed else READY)


class Bookmark(NamedTuple):
    """All that a fold knew as one session began, so that a later fold can start there.

    It holds only numbers, strings and sequences of them, and so survives being stored as JSON.
    """

    states: list[Any]  # of the characters to whom anything has happened
    parties: list[Any]  # of the adventures that go on
    owed: list[Any]  # each check's session, character, level and streak
    resting_since: list[Any]  # each resting character, and the first session of its run
    latest_session: int


@dataclass(frozen=True)
class Folded:
    standings: dict[int, Standing]
    due: dict[tuple[int, int], Due]  # by session and character, whether owed or settled
    irregular: dict[tuple[int, int], str]  # who played while resting, dead or retired
    resting: dict[int, frozenset[int]]  # as each watched session began
    rests: tuple[Rest, ...] = ()
    bookmark: Bookmark | None = None


def fold(
    players: Mapping[int, int],
    log: Iterable[Session | Adjustment],
    watch: Container[int] = (),
    *,
    start: Bookmark | None = None,
    bookmark_at: int | None = None,
) -> Folded:
    """Work out the standings and the checks that are due from a log.

    `players` says whose each character is, until a session says otherwise.

    With `start`, the log begins at that bookmark's session. Of all that came before it, the result
    then holds only the checks that were still owed and the rests that were still running.
    """
    table, bookmark = _Table(players), None
    if start:
        table.resume(start)
    for entry in log:
        if isinstance(entry, Session):
            if entry.id == bookmark_at:
                bookmark = table.bookmark(players)
            table.note_rests(entry.id)
            if entry.id in watch:
                table.watched[entry.id] = frozenset(table.resting_since)
            table.close(entry)
        else:
            table.adjust(entry)
    return replace(table.roster(), bookmark=bookmark)


@dataclass(slots=True)
class _State:
    player: int
    level: int = 1
    streak: int = 0
    rest: int = 0
    rest_total: int = 0
    adventures: int = 0
    fate: str = ""
    owed: tuple[int, ...] = ()  # sessions
    quirks: tuple[str, ...] = ()


class _Table:
    def __init__(self, players: Mapping[int, int]) -> None:
        self.states = {character: _State(player) for character, player in players.items()}
        self.parties: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self.due: dict[tuple[int, int], Due] = {}
        self.irregular: dict[tuple[int, int], str] = {}
        self.watched: dict[int, frozenset[int]] = {}
        self.ended_rests: list[Rest] = []
        self.resting_since: dict[int, int] = {}  # the first session of each run that goes on
        self.latest_session = 0
        # A session touches only these characters, however large the stables grow.
        self.resting: set[int] = set()
        self.on_streak: set[int] = set()

    def bookmark(self, players: Mapping[int, int]) -> Bookmark:
        return Bookmark(
            states=[
                (character, *astuple(state))
                for character, state in self.states.items()
                if character not in players or state != _State(players[character])
            ],
            parties=[(adventure, list(party.items())) for adventure, party in self.parties.items()],
            owed=[
                (session, character, *self.due[session, character])
                for character, state in self.states.items()
                for session in state.owed
            ],
            resting_since=list(self.resting_since.items()),
            latest_session=self.latest_session,
        )

    def resume(self, bookmark: Bookmark) -> None:
        for character, *values, owed, quirks in bookmark.states:
            self.states[character] = replace(
                _State(*values), owed=tuple(owed), quirks=tuple(quirks)
            )
        self.parties.update((adventure, dict(party)) for adventure, party in bookmark.parties)
        self.due = {(session, who): Due(*due) for session, who, *due in bookmark.owed}
        self.resting_since = dict(bookmark.resting_since)
        self.latest_session = bookmark.latest_session
        self.resting = {character for character, state in self.states.items() if state.rest}
        self.on_streak = {character for character, state in self.states.items() if state.streak}

    def note_rests(self, session: int) -> None:
        """Note who is resting as this session begins."""
        self.resting = {character for character in self.resting if self.states[character].rest}
        for character in self.resting_since.keys() - self.resting:
            first = self.resting_since.pop(character)
            self.ended_rests.append(Rest(character, first, self.latest_session))
        for character in self.resting:
            self.resting_since.setdefault(character, session)
        self.latest_session = session

    def close(self, session: Session) -> None:
        if not session.same_evening:
            self._run_counters_down(session)
        for character, player, level, fate in session.played:
            state = self.states.setdefault(character, _State(player))
            state.player, state.level = player, level
            if state.fate or state.rest:
                self.irregular[session.id, character] = state.fate or RESTING
            self.parties[session.adventure][character] = player
            if fate:
                self._meet_fate(character, fate)
        if session.outcome != CONTINUES:
            self._end_adventure(session)

    def adjust(self, change: Adjustment) -> None:
        state = self.states[change.character]
        state.player = change.player or state.player
        if change.adventures is not None:
            state.adventures = change.adventures
        if change.streak is not None:
            state.streak = change.streak
            self.on_streak.add(change.character)
        if change.rest is not None:
            state.rest = state.rest_total = change.rest
            self.resting.add(change.character)
        if fate := change.fate or state.fate:
            self._meet_fate(change.character, fate)

    def _meet_fate(self, character: int, fate: str) -> None:
        state = self.states[character]
        for session in state.owed:
            del self.due[session, character]
        fate = DEAD if state.fate == DEAD else fate
        self.states[character] = replace(state, fate=fate, streak=0, rest=0, owed=())

    def _run_counters_down(self, session: Session) -> None:
        present = {played.player for played in session.played}
        for character in self.resting - {played.character for played in session.played}:
            state = self.states[character]
            if state.player in present or not session.rest_needs_player:
                state.rest -= 1

    def _end_adventure(self, session: Session) -> None:
        everyone = self.parties.pop(session.adventure, {})
        party = everyone.keys() - session.left_out
        players = {everyone[character] for character in party}
        for character in self.on_streak - party:
            if self.states[character].player in players:
                self.states[character].streak = 0
                self.on_streak.remove(character)
        verdicts = {verdict.character: verdict for verdict in session.verdicts}
        for character in party:
            state = self.states[character]
            if session.outcome == SUCCESS and state.fate != DEAD:
                state.adventures += 1
            if not state.fate:
                state.streak += 1
                self.on_streak.add(character)
                if session.outcome == SUCCESS:
                    self._check(session.id, character, verdicts.get(character))

    def _check(self, session: int, character: int, verdict: Verdict | None) -> None:
        state = self.states[character]
        self.due[session, character] = Due(state.level, state.streak)
        if verdict is None:
            state.owed += (session,)
        elif verdict.rest:
            state.streak = 0
            state.rest = state.rest_total = state.rest + verdict.rest
            self.resting.add(character)
            if verdict.quirk and verdict.quirk not in state.quirks:
                state.quirks += (verdict.quirk,)

    def roster(self) -> Folded:
        unfinished: defaultdict[int, tuple[int, ...]] = defaultdict(tuple)
        for adventure, party in self.parties.items():
            for character in party:
                unfinished[character] += (adventure,)
        standings = {
            character: Standing(
                streak=state.streak,
                rest=state.rest,
                rest_total=state.rest_total if state.rest else 0,
                adventures=state.adventures,
                fate=state.fate,
                checks_owed=len(state.owed),
                quirks=state.quirks,
                unfinished=unfinished[character],
            )
            for character, state in self.states.items()
        }
        ongoing = (Rest(character, first, None) for character, first in self.resting_since.items())
        rests = (*self.ended_rests, *ongoing)
        return Folded(standings, self.due, self.irregular, self.watched, rests)
