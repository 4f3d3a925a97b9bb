"""Putting a spreadsheet's sessions onto the end of a campaign's log, with their checks."""

from dataclasses import asdict

from rules.engine import book, fold, sanity

from ..models import Adventure, Check, Session
from ..presenters.records import fold_records, grouped, in_order, name_key, rules_of
from ..queries.records import Row
from .ledger import Ledger
from .log_sessions import Night, Part


def add_nights(nights: list[Night], ledger: Ledger, *, renumber: bool) -> None:
    log = _Log(ledger)
    shift = log.last_number + 1 - nights[0].number if renumber else int(nights[0].number == 0)
    if nights[0].number == 0 and not renumber:
        ledger.warn(
            nights[0].rows[:1], "Sessions are counted from 1, so every number goes up by 1."
        )
    for night in nights:
        night.number += shift
        log.play(night)
    if log.repeated:
        first, last = log.repeated[0], log.repeated[-1]
        which = f"Sessions {first} to {last} are" if first != last else f"Session {first} is"
        ledger.warn([], f"{which} in the log already, and left alone.")
    log.settle()


class _Log:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.rules = ledger, rules_of(ledger.records)
        records, sessions = ledger.records, in_order(ledger.records)
        closed = [row for row in sessions if row["state"] == Session.State.CLOSED]
        self.logged = {row["number"]: row for row in closed}
        self.played = grouped(records["attendance"], "session")
        self.last_number = max(self.logged, default=records["campaign"][0]["earlier_sessions"])
        self.position = sessions[-1]["position"] if sessions else 0
        self.is_running = any(row["state"] == Session.State.LIVE for row in sessions)
        self.fates = {
            c: (now.fate, 0) for c, now in fold_records(records).standings.items() if now.fate
        }
        self.levels = {row["id"]: row["level"] for row in records["characters"]}
        self.threads = self._unfinished(closed)
        self.still_open, self.house_rules = set(self.threads.values()), asdict(self.rules)
        self.parties: dict[int, dict[int, Part]] = {}  # each member's latest row, by adventure
        self.dice: dict[tuple[int, int], Part] = {}  # by the session that ends it, and character
        self.parts: dict[tuple[int, int], tuple[Part, Row]] = {}  # of the new sessions
        self.repeated: list[int] = []

    def _unfinished(self, closed: list[Row]) -> dict[str, int]:
        """Adventures that a new session can carry on, by name."""
        latest = {row["adventure"]: row for row in closed}
        names = {row["id"]: row["name"] for row in self.ledger.records["adventures"]}
        threads = {}
        for adventure, session in latest.items():
            if session["outcome"] == fold.CONTINUES:
                threads[name_key(names[adventure])] = adventure
                if session is closed[-1]:
                    threads[""] = adventure
        return threads

    def play(self, night: Night) -> None:
        if night.number > self.last_number:
            session = self._add_session(night)
        elif self._is_logged(night):
            session = self.logged[night.number]
            self.repeated.append(night.number)
        else:
            self.ledger.error(
                night.rows,
                f"The log is already at session {self.last_number}, and has no session "
                f"{night.number} like this one. Take it out, or tick “Number the sessions on”.",
            )
            return
        adventure, is_new = session["adventure"], session["id"] < 0
        party = self.parties.setdefault(adventure, {})
        party |= {part.character["id"]: part for part in night.parts}
        self.threads = {name: pk for name, pk in self.threads.items() if pk != adventure}
        if night.outcome == fold.CONTINUES:
            if is_new or adventure in self.still_open:
                self.threads[name_key(night.adventure)] = adventure
            return
        for character, part in self.parties.pop(adventure).items() if is_new else ():
            if part.entry["Left out"]:
                self.ledger.add("left_out", session=session["id"], character=character)
            elif night.outcome == fold.SUCCESS:
                self.dice[session["id"], character] = part

    def _is_logged(self, night: Night) -> bool:
        session = self.logged.get(night.number)
        cast = {part.character["id"] for part in night.parts}
        return bool(
            session
            and session["outcome"] == night.outcome
            and cast == {row["character"] for row in self.played[session["id"]]}
        )

    def _add_session(self, night: Night) -> Row:
        ledger, title, notes = self.ledger, night.title, ""
        if self.is_running:
            self.is_running = False  # so as to say it once
            ledger.error([], "A session is under way in the campaign. End it first.")
        if (adventure := self.threads.get(name_key(night.adventure))) is None:
            # An adventure is named after its first session's title.
            if night.adventure and not night.adventure.startswith(Adventure.UNTITLED):
                title = title or night.adventure
                notes = f"Adventure: {night.adventure}" * (night.adventure != title)
            adventure = ledger.add("adventures", name=Adventure.name_from(title, night.number))[
                "id"
            ]
        skipped, campaign = night.number - self.last_number - 1, ledger.records["campaign"][0]
        if campaign["id"] < 0 and not ledger.records["sessions"]:
            campaign["earlier_sessions"], skipped = skipped, 0
        self.last_number, self.position = night.number, self.position + 1
        session = ledger.add(
            "sessions",
            adventure=adventure,
            position=float(self.position),
            number=night.number,
            skipped=skipped,
            state=Session.State.CLOSED,
            outcome=night.outcome,
            date=night.date,
            title=title,
            notes=notes,
            same_evening=night.same_evening,
            house_rules=self.house_rules,
        )
        for part in night.parts:
            self._add_part(session, part)
        return session

    def _add_part(self, session: Row, part: Part) -> None:
        entry, character, pk = part.entry, part.character, part.character["id"]
        name = character["name"]
        if pk in self.fates:
            fate, row = self.fates[pk]
            text = f"{name} plays in session {session['number']}, but is {fate} by then."
            self.ledger.error(filter(None, [row, entry.row]), text)
        elif character["deleted"] or part.player["left"]:
            self.ledger.error(
                [entry.row], f"{name}, or their player, has been removed. Restore them."
            )
        if entry["Fate"]:
            self.fates.setdefault(pk, (entry["Fate"], entry.row))
        self.levels[pk] = level = entry["Level"] or self.levels.get(pk, book.LEVELS[0])
        ids = {"session": session["id"], "character": pk, "player": part.player["id"]}
        attendance = self.ledger.add("attendance", **ids, level=level, fate=entry["Fate"] or "")
        self.parts[session["id"], pk] = part, attendance

    def settle(self) -> None:
        """The fold says which checks are due, and what each adds to its die."""
        ledger, stored = self.ledger, len(self.ledger.records["checks"])
        checks = {
            key: ledger.add("checks", session=key[0], character=key[1], **self._verdict(part))
            for key, part in self.dice.items()
        }
        folded, used = fold_records(ledger.records), set()
        ledger.records["checks"][stored:] = [
            row for key, row in checks.items() if key in folded.due
        ]
        for key, check in checks.items():
            if due := folded.due.get(key):
                used.add(self.dice[key].entry.row)
                self._judge(check, due, self.dice[key])
        idle, early = [], []
        for key, (part, attendance) in self.parts.items():
            entry = part.entry
            if entry.row not in used and (entry["Sanity roll"] or entry["Rest"]):
                idle.append(entry.row)
            if folded.irregular.get(key) == fold.RESTING:
                attendance["overridden"] = True
                early.append(entry.row)
        if idle:
            ledger.warn(
                sorted(idle),
                "No check is due here, so the dice are ignored. "
                "They count on a character's last row of a successful adventure.",
            )
        if early:
            ledger.warn(
                sorted(early), "The character was resting, and is marked as fielded anyway."
            )
        self._set_levels()

    def _verdict(self, part: Part) -> Row:
        face, rest = part.entry["Sanity roll"], part.entry["Rest"] or 0
        if not rest and not isinstance(face, int):
            return {"state": face or Check.State.WAIVED}
        return {
            "state": Check.State.ROLLED,
            "face": face if isinstance(face, int) else 0,
            "typed": True,
            "broke": bool(rest),
            "rest": rest,
            "rest_typed": bool(rest),
            "rest_die": rest and max(self.rules.rest_die, rest),
            "threshold": self.rules.sanity_threshold,
        }

    def _judge(self, check: Row, due: fold.Due, part: Part) -> None:
        check |= {"due_level": due.level, "due_streak": due.streak}
        if check["state"] != Check.State.ROLLED:
            return
        check |= due._asdict()
        face, name, rows = check["face"], part.character["name"], [part.entry.row]
        breaks = sanity.breaks(face, *due, check["threshold"])
        sum_ = f"{name}'s {face} + level {due.level} + streak {due.streak} is {face + sum(due)}"
        if not face and part.entry["Sanity roll"]:
            self.ledger.warn(rows, f"{name} has a Rest roll, so the check counts as broken.")
        elif face and breaks and not check["broke"]:
            self.ledger.error(
                rows, f"{sum_}, which breaks. Give the Rest roll: we never invent one."
            )
        elif face and check["broke"] and not breaks:
            self.ledger.warn(rows, f"{sum_}, which would hold. The Rest roll counts all the same.")

    def _set_levels(self) -> None:
        characters = self.ledger.records["characters"]
        for i, character in enumerate(characters):
            level = self.levels.get(character["id"]) or int(character["level"])
            if level != character["level"] and character["character_class"]:
                text = (
                    f"{character['name']} is built at level {character['level']}, and stays there."
                )
                self.ledger.warn([], text)
            elif level != character["level"]:
                characters[i] = character | {"level": level}
                self.ledger.levels[character["id"]] = level
