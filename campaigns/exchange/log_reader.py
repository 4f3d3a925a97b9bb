"""Putting a spreadsheet's sessions onto the end of a campaign's log, with their checks."""

from dataclasses import asdict

from rules.engine import book, fold, sanity

from ..models import Adventure, Check, Session
from ..presenters.records import name_key, rules_of
from ..queries.folded_records import fold_records, in_order
from ..queries.records import Row
from .ledger import Ledger
from .log_overlap import already_logged, warn_of_a_repeat
from .log_sessions import Night, Part

NOTE = "Adventure: "  # keeps an adventure's name, where its first session has another title


def add_nights(nights: list[Night], ledger: Ledger, *, renumber: bool) -> None:
    log = _Log(ledger)
    shift = log.last_number + 1 - nights[0].number if renumber else int(nights[0].number == 0)
    if renumber:
        warn_of_a_repeat(nights, ledger)
    elif shift:
        ledger.warn(
            nights[0].rows[:1], "Sessions are counted from 1, so every number goes up by 1."
        )
    for night in nights:
        night.number += shift
    logged = already_logged([n for n in nights if n.number <= log.last_number], ledger)
    for night in nights:
        if night.number > log.last_number:
            log.play(night, log.add_session(night))
        elif night.number in logged:
            log.play(night, logged[night.number])
    log.settle()


class _Log:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.rules = ledger, rules_of(ledger.records)
        records, sessions = ledger.records, in_order(ledger.records)
        closed = [row for row in sessions if row["state"] == Session.State.CLOSED]
        self.last_number = (
            closed[-1]["number"] if closed else records["campaign"][0]["earlier_sessions"]
        )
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
        self.seen: set[int] = set()

    def _unfinished(self, closed: list[Row]) -> dict[str, int]:
        """Return the ids of the adventures that a new session can carry on, by name."""
        latest = {row["adventure"]: row for row in closed}
        firsts = {row["adventure"]: row for row in reversed(closed)}
        names = {row["id"]: row["name"] for row in self.ledger.records["adventures"]}
        threads = {}
        for adventure, session in latest.items():
            if session["outcome"] == fold.CONTINUES:
                threads[name_key(names[adventure])] = adventure
                noted = firsts[adventure]["notes"].partition("\n")[0]
                if noted.startswith(NOTE):
                    threads[name_key(noted.removeprefix(NOTE))] = adventure
                if session is closed[-1]:
                    threads[""] = adventure
        return threads

    def play(self, night: Night, session: Row) -> None:
        adventure, is_new = session["adventure"], session["id"] < 0
        party = self.parties.setdefault(adventure, {})
        party |= {part.character["id"]: part for part in night.parts}
        self.threads = {name: pk for name, pk in self.threads.items() if pk != adventure}
        if night.outcome == fold.CONTINUES:
            if is_new or adventure in self.still_open:
                self.threads[name_key(night.adventure)] = adventure
            return
        if not is_new:
            return
        for character, part in self.parties.pop(adventure).items():
            if part.entry["Left out"]:
                self.ledger.add("left_out", session=session["id"], character=character)
            elif night.outcome == fold.SUCCESS:
                self.dice[session["id"], character] = part

    def add_session(self, night: Night) -> Row:
        ledger, title, notes = self.ledger, night.title, night.notes
        if self.is_running:
            self.is_running = False  # This keeps it from being reported twice.
            ledger.error([], "A session is under way in the campaign. End it first.")
        if (adventure := self.threads.get(name_key(night.adventure))) is None:
            # An adventure is named after its first session's title.
            if night.adventure and not night.adventure.startswith(Adventure.UNTITLED):
                title = title or night.adventure
                if night.adventure != title:
                    notes = f"{NOTE}{night.adventure}\n\n{notes}".strip()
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
            # Correcting an old session can leave a campaign's own log like this.
            report = self.ledger.warn if entry.is_ours else self.ledger.error
            report(filter(None, [row, entry.row]), text)
        elif character["deleted"] or part.player["left"]:
            self.ledger.error(
                [entry.row], f"{name}, or their player, has been removed. Restore them."
            )
        if entry["Fate"]:
            self.fates.setdefault(pk, (entry["Fate"], entry.row))
        if pk in self.seen and entry["Level"] and entry["Level"] < self.levels[pk]:
            self.ledger.warn([entry.row], f"{name}'s level goes down here.")
        self.seen.add(pk)
        self.levels[pk] = level = entry["Level"] or self.levels.get(pk, book.LEVELS[0])
        ids = {"session": session["id"], "character": pk, "player": part.player["id"]}
        attendance = self.ledger.add("attendance", **ids, level=level, fate=entry["Fate"] or "")
        self.parts[session["id"], pk] = part, attendance

    def settle(self) -> None:
        """Add the file's sanity checks to the ledger.

        The fold says which checks are due, and what each adds to its die.
        """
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
        face, rest = part.entry["Sanity roll"], part.entry.rest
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
        if check["rest"] > self.rules.rest_die:
            self.ledger.warn(
                rows, f"{name}'s Rest is more than a d{self.rules.rest_die} shows, but counts."
            )
        if not face and part.entry["Sanity roll"]:
            self.ledger.warn(rows, f"{name} has a Rest roll, so the check counts as broken.")
        elif face and breaks and not part.entry["Rest"]:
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
