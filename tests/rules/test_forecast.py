from fractions import Fraction
from itertools import product

import pytest

from rules.engine import fold
from rules.engine.fold import Standing
from rules.engine.forecast import chance_of_nobody_ready
from rules.engine.house_rules import DEFAULT_RULES


@pytest.mark.parametrize(
    ("level", "streak", "other_rest"), list(product((1, 3), (0, 4, 19), (0, 1, 2)))
)
def test_the_forecast_equals_playing_out_every_roll(level, streak, other_rest):
    start = [fold.Adjustment(1, streak=streak), fold.Adjustment(2, rest=other_rest)]
    stranded = 0
    for face, rest in product(range(1, 21), range(1, 5)):
        verdict = fold.Verdict(1, rest if face + level + streak + 1 >= 20 else 0)
        night = fold.Session(1, 1, "success", (fold.Played(1, 1, level),), (verdict,))
        stranded += all(s.rest for s in fold.fold({1: 1, 2: 1}, [*start, night]).standings.values())
    stable = [(level, Standing(streak=streak)), (1, Standing(rest=other_rest))]
    assert chance_of_nobody_ready(stable, DEFAULT_RULES) == Fraction(stranded, 80)
