"""Which endings of a reopened session heal the party."""

import pytest

from campaigns.actions import hit_points, session_states

from ...helpers import OpenForm, fresh
from .helpers import days_ago


@pytest.mark.parametrize("first_outcome", ["continues", "failure", "success"])
def test_a_session_reopened_to_play_on_heals_when_it_is_won(table, hesper, first_outcome):
    session = table.play(hesper, outcome=first_outcome)
    session_states.reopen_session(table.referee, session)
    hit_points.change_hit_points(table.referee, hesper, -3)
    OpenForm(table).send(outcome="success")
    assert fresh(hesper).hp == 7


@pytest.mark.parametrize(("first_outcome", "hp"), [("success", 4), ("continues", 7)])
def test_last_months_session_heals_only_if_it_ends_anew(table, hesper, first_outcome, hp):
    session = table.play(hesper, outcome=first_outcome, date=days_ago(30))
    hit_points.change_hit_points(table.referee, hesper, -3)
    session_states.reopen_session(table.referee, session)
    OpenForm(table).send(outcome="success")
    assert fresh(hesper).hp == hp


def test_an_old_session_reopened_and_ended_heals_nobody(table, hesper):
    old, _ = table.play(hesper, outcome="failure"), table.play(hesper, outcome="continues")
    hit_points.change_hit_points(table.referee, hesper, -3)
    session_states.reopen_session(table.referee, old)
    table.play(hesper, session=old)
    assert fresh(hesper).hp == 4
