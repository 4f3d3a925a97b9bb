"""Ship-to-ship combat."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from . import book, sheet
from .action import Term, Total, odds
from .attempts import Attempt
from .dice import Dice, tell_face
from .kit import Kit
from .refusal import Refusal
from .resolve import FAILURE, Line, action_roll

RULES = book.SHIP_COMBAT
ENGAGE, EVADE = "engage", "evade"
OUTMANEUVERED, ENGINE, CRASH = "outmaneuvered", "engine", "crash"
ESCAPE, EDGE, BOARD, FLY_OFF = "escape", "edge", "board", "fly-off"
# What a ship that has rolled one of these gets to decide.
OPTIONS = {OUTMANEUVERED: (EDGE, ESCAPE), ENGINE: (BOARD, FLY_OFF)}
# The endings, beside escape and a crash.
BOARDING = "boarding"
DAMAGE_FACES = tuple(book.SHIP_DAMAGE)


@dataclass(frozen=True)
class Vessel:
    name: str
    skill: Total  # its pilot's roll, or the referee's flat bonus
    damage: tuple[str, ...] = ()
    edge: bool = False
    choice: str = ""
    deciding: str = ""  # the result that it has rolled, and must now use

    @property
    def bonus(self) -> Total:
        harm = [book.SHIP_DAMAGE[slug] for slug in self.damage]
        terms = (Term(entry.name, entry.rolls + entry.crew) for entry in harm)
        return self.skill.plus(*terms, Term("outmaneuvering", RULES.edge * self.edge))

    @property
    def grounded_by(self) -> list[str]:
        return [slug for slug in self.damage if book.SHIP_DAMAGE[slug].grounds]


Pair = tuple[Vessel, Vessel]


@dataclass(frozen=True)
class Exchange:
    ships: Pair
    lines: tuple[Line, ...]
    ending: str = ""


def crew_roll(kit: Kit, *, piloting: bool) -> Total:
    numbers = sheet.numbers(kit)
    helpful = RULES.pilot_specializations if piloting else RULES.repair_specializations
    if kit.build.specialization in helpful and numbers.specialty:
        return numbers.specialty
    return numbers.checks[RULES.area]


def flat(bonus: int) -> Total:
    return Total((Term("bonus", bonus),))


def exchange(
    ships: Pair,
    d20s: tuple[Dice, Dice],
    damage_dice: tuple[Dice, Dice],
    called: tuple[str, str] = ("", ""),
) -> Exchange:
    """Play one round, once both ships have chosen. `called` holds any verdicts of the referee's."""
    if all(ship.choice == EVADE for ship in ships):
        return Exchange(ships, (Line("Both ships evade, and both get away."),), ESCAPE)
    lines = []
    for ship, d20, verdict in zip(ships, d20s, called, strict=True):
        attempt = Attempt(ship.choice, ship.name, "", ship.bonus, called=verdict)
        line, _ = action_roll(attempt, d20, f"{ship.name} tries to {ship.choice}, and")
        lines.append(line)
    escaper, hitters = _outcome(ships, [line.verdict != FAILURE for line in lines])
    if escaper is not None:
        return Exchange(ships, (*lines, Line(f"{ships[escaper].name} gets away.")), ESCAPE)
    results = {}
    for hitter in hitters:
        face = damage_dice[hitter](RULES.die)
        results[hitter] = DAMAGE_FACES[face - 1]
        entry = book.SHIP_DAMAGE[results[hitter]]
        headline = f"{ships[hitter].name} → {ships[1 - hitter].name}: {entry.name}"
        working = f"d{RULES.die} ({tell_face(face)})"
        line = Line(headline, face, "", working, entry.effect, faces=(face,), sides=(RULES.die,))
        lines.append(line)
    if not hitters:
        lines.append(Line("The fight goes on."))
    ours, theirs = (_after(ships[i], results.get(i, ""), results.get(1 - i, "")) for i in (0, 1))
    if CRASH in results.values():
        return Exchange((ours, theirs), tuple(lines), CRASH)
    return Exchange((ours, theirs), tuple(lines))


def _outcome(ships: Pair, succeeded: list[bool]) -> tuple[int | None, list[int]]:
    """Return which ship escapes, if one does, and which ones roll damage."""
    winners = [i for i in (0, 1) if succeeded[i]]
    if ships[0].choice == ships[1].choice:
        return None, winners
    if len(winners) != 1:
        return None, []
    return (winners[0], []) if ships[winners[0]].choice == EVADE else (None, winners)


def _after(ship: Vessel, dealt: str, taken: str) -> Vessel:
    damage = ship.damage
    if taken and book.SHIP_DAMAGE[taken].lasts and taken not in damage:
        damage += (taken,)
    # A crashed ship decides nothing, and a stopped one can't slip away.
    barred = taken == CRASH or (taken == ENGINE and dealt == OUTMANEUVERED)
    deciding = dealt if dealt in OPTIONS and not barred else ""
    return replace(ship, damage=damage, edge=False, choice="", deciding=deciding)


def options(ship: Vessel) -> tuple[str, ...]:
    return OPTIONS.get(ship.deciding, ())


def decide(ships: Pair, who: int, option: str) -> Exchange:
    ship, other = ships[who], ships[1 - who]
    if option not in options(ship):
        raise Refusal(f"{ship.name} has no such decision to make.")
    text, ending = {
        EDGE: (f"{ship.name} presses its advantage: +{RULES.edge} on its next roll.", ""),
        ESCAPE: (f"{ship.name} slips away.", ESCAPE),
        BOARD: (f"{ship.name} boards {other.name}.", BOARDING),
        # With both engines stopped, the other ship may still want to board.
        FLY_OFF: (
            f"{ship.name} {'holds' if ship.grounded_by else 'flies'} off.",
            "" if other.deciding else ESCAPE,
        ),
    }[option]
    ship = replace(ship, deciding="", edge=option == EDGE)
    return Exchange((other, ship) if who else (ship, other), (Line(text),), ending)


def crew_hindrances(damage: Iterable[str]) -> tuple[Term, ...]:
    """Return what a ship's damage adds to every action roll that its crew makes while aboard."""
    harm = [book.SHIP_DAMAGE[slug] for slug in damage]
    return tuple(Term(entry.name, entry.crew) for entry in harm if entry.crew)


def repair_bonus(skill: Total, damage: tuple[str, ...]) -> Total:
    return skill.plus(*crew_hindrances(damage))


def repair(
    who: str, skill: Total, damage: tuple[str, ...], slug: str, d20: Dice
) -> tuple[tuple[str, ...], Line]:
    """Roll a repair, and return the damage that is left and the roll's line."""
    if slug not in damage:
        raise Refusal("That has been repaired already.")
    attempt = Attempt(slug, who, "", repair_bonus(skill, damage))
    name = f"{who} works on “{book.SHIP_DAMAGE[slug].name}”, and"
    line, _ = action_roll(attempt, d20, name)
    return tuple(d for d in damage if d != slug or line.verdict == FAILURE), line


def chances(ships: Pair) -> dict[str, Fraction]:
    """Return the exact odds of this round for the first ship, given both choices.

    The keys are `escapes`, `hits` and `disables` (a stopped engine or a crash), the same three with
    `foe-` for the other ship, and `nothing`.
    """
    found: defaultdict[str, Fraction] = defaultdict(Fraction)
    if all(ship.choice == EVADE for ship in ships):
        found["escapes"] = found["foe-escapes"] = Fraction(1)
        return found
    likely = [odds(ship.bonus.value).success for ship in ships]
    disabling = Fraction(sum(entry.grounds for entry in book.SHIP_DAMAGE.values()), RULES.die)
    for succeeded in product((True, False), repeat=2):
        ours, theirs = (p if made else 1 - p for p, made in zip(likely, succeeded, strict=True))
        chance, (escaper, hitters) = ours * theirs, _outcome(ships, list(succeeded))
        if escaper is not None:
            found["foe-escapes" if escaper else "escapes"] += chance
        elif not hitters:
            found["nothing"] += chance
        for hitter in hitters:
            found["foe-hits" if hitter else "hits"] += chance
            found["foe-disables" if hitter else "disables"] += chance * disabling
    return found
