from dataclasses import dataclass

from rules.engine.combat import simulate
from rules.engine.combat.state import Fight

from ..queries.seeded_dice import seeded_dice


@dataclass(frozen=True)
class Bar:
    label: str
    chance: float  # these are percentages
    low: float
    high: float
    margin: float


def present_deadliness(fight: Fight) -> tuple[simulate.Deadliness, list[Bar]]:
    found = simulate.simulate(fight, seeded_dice())
    estimates = {
        "The party wins": found.win,
        "Someone goes down": found.anyone_down,
        "The whole party goes down": found.wipe,
    }
    return found, [
        Bar(label, *(round(100 * value, 1) for value in (*estimate, estimate.margin)))
        for label, estimate in estimates.items()
    ]
