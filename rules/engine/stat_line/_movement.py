"""Move, on foot and in the air, from whichever units the stat line uses."""

import re
from dataclasses import dataclass

from .. import book
from ._findings import Finding
from ._labels import Label, StatBlock

_FEET_A_TURN = 10  # 120 feet a turn is Move 12.
_ROUNDS_TO_A_TURNS_DISTANCE = 3  # The same creature covers 40 feet in a round.
_FASTEST_IN_A_ROUND = 80
_FLYING = r"fl(?:y|ies|ying|ight)?"
_OTHER_WAYS = r"sw(?:im(?:s|ming)?)?|burrow(?:s|ing)?|br|climb(?:s|ing)?|cl|jump|leap|webs?|water"
_WAY = rf"\b(?:{_FLYING}|{_OTHER_WAYS})(?![a-z])"
_FEET = r" ?(?:'(?!')|ft\b\.?|feet\b)"
_SPEED = re.compile(
    rf"(?:(?P<way_before>{_WAY})[:. ]*)?(?P<slashes>/+ ?)?"
    rf"(?P<number>[0-9]{{1,3}})(?![0-9])(?P<feet>{_FEET})?\"?"
    rf"(?: ?\((?P<bracketed>[0-9]{{1,3}})(?:{_FEET})?\))?"
    rf"(?: ?\(?(?:when |if |in )?(?P<way_after>{_WAY})(?![:. ]*[0-9]))?",
    re.I,
)


@dataclass(frozen=True)
class _Speed:
    move: int
    way: str
    follows_one_slash: bool
    doubts: tuple[str, ...]
    words: str

    @property
    def flies(self) -> bool:
        return bool(re.fullmatch(_FLYING, self.way, re.I))


def read_movement(block: StatBlock, *, armor_only_ascends: bool) -> list[Finding]:
    """Return the Move and the flying Move."""
    given = block.first(Label.MOVE)
    found = list(_SPEED.finditer(given.value)) if given else []
    if not given or not found:
        said = f"“{given.words}” gives no number" if given else "It gives no Move"
        doubt = f"{said}, so we used {book.MOVE}."
        return [Finding("move", book.MOVE, "", (doubt,)), Finding("flying", None)]

    suggests_rounds = armor_only_ascends or given.words.lower().startswith("speed")
    feet_a_move = _feet_for_each_move(found[0], suggests_rounds)
    speeds = [_speed(match, feet_a_move) for match in found]
    walking = next((speed for speed in speeds if not speed.way), speeds[0])
    flying = next((speed for speed in speeds if speed.flies), None)
    doubts, flying_doubts = list(walking.doubts), []
    if walking.way:
        doubts.append(f"It gives no Move on foot, so we used “{walking.words}”.")
    if not flying and len(speeds) > 1 and speeds[1].follows_one_slash and not speeds[1].way:
        flying = speeds[1]
        flying_doubts.append(f"We took the second Move, {flying.move}, to be for flying.")
    for speed in speeds:
        if speed is not walking and speed is not flying:
            doubts.append(f"A monster only walks and flies, so we left “{speed.words}” out.")
    on_foot = Finding("move", walking.move, given.words, tuple(doubts))
    if not flying:
        return [on_foot, Finding("flying", None)]
    if flying is not walking:
        flying_doubts += flying.doubts
    return [on_foot, Finding("flying", flying.move, flying.words, tuple(flying_doubts))]


def _feet_for_each_move(first: re.Match[str], suggests_rounds: bool) -> float | None:
    """Return how many of the line's feet make 1 of Move, or None if it isn't in feet."""
    number = int(first["number"])
    is_turn_and_round = number == _ROUNDS_TO_A_TURNS_DISTANCE * int(first["bracketed"] or -1)
    if not first["feet"]:
        is_feet = number > _FASTEST_IN_A_ROUND or (is_turn_and_round and number % 30 == 0)
        return _FEET_A_TURN if is_feet else None
    # Distances for a turn come in steps of 30 feet.
    is_for_a_round = number <= _FASTEST_IN_A_ROUND and (suggests_rounds or number % 30)
    is_a_pair = is_turn_and_round or (first["bracketed"] and not suggests_rounds)
    if is_for_a_round and not is_a_pair:
        return _FEET_A_TURN / _ROUNDS_TO_A_TURNS_DISTANCE
    return _FEET_A_TURN


def _speed(found: re.Match[str], feet_a_move: float | None) -> _Speed:
    words, move, doubts = found[0].strip("/ "), int(found["number"]), []
    if words.count("(") > words.count(")"):
        words += ")"
    if feet_a_move:
        move = max(round(move / feet_a_move), min(move, 1))
        period = "turn" if feet_a_move == _FEET_A_TURN else "round"
        doubts.append(f"We took “{words}” to be feet a {period}, which is Move {move}.")
    elif found["bracketed"]:
        doubts.append(f"We used the first number of “{words}”.")
    way = found["way_before"] or found["way_after"] or ""
    return _Speed(move, way, (found["slashes"] or "").strip() == "/", tuple(doubts), words)
