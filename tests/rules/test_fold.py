import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine import sanity
from rules.engine.fold import Adjustment, Bookmark, Due, Played, Session, Standing, Verdict, fold
from rules.engine.house_rules import DEFAULT_RULES, HouseRules

# The tens digit of a character is its player.
PLAYERS = {character: character // 10 for character in (10, 11, 20, 21, 30, 31)}


def session(number, *cast, outcome="success", adventure=None, broke=None, fates=None, **more):
    """Return a session in which everyone rolls, and holds unless `broke` gives their rest roll."""
    played = tuple(Played(c, PLAYERS[c], 1, (fates or {}).get(c, "")) for c in cast)
    rolls = dict.fromkeys(cast, 0) | (broke or {})
    more.setdefault("verdicts", tuple(Verdict(c, rest) for c, rest in rolls.items()))
    return Session(number, adventure or number, outcome, played, **more)


def after(*log):
    return fold(PLAYERS, log).standings


def test_broken_after_3_with_a_2_sits_out_4_and_5():
    log = [session(3, 10, broke={10: 2}), session(4, 11, outcome="failure"), session(5, 11)]
    assert [after(*log[:n])[10].rest for n in (1, 2, 3)] == [2, 1, 0]


def test_the_same_evening_takes_nothing_off():
    assert after(session(1, 10, broke={10: 2}), session(2, 11, same_evening=True))[10].rest == 2


def test_an_open_table_counts_only_the_players_own_games():
    log = [session(1, 10, broke={10: 2})]
    log += [session(2, 20, rest_needs_player=True), session(3, 11, rest_needs_player=True)]
    assert [after(*log[:n])[10].rest for n in (2, 3)] == [2, 1]


def test_a_fielded_character_keeps_its_counter_and_adds_a_new_roll():
    assert after(session(1, 10, broke={10: 2}), session(2, 10))[10].rest == 2
    assert after(session(1, 10, broke={10: 2}), session(2, 10, broke={10: 3}))[10].rest == 5


def test_a_failure_raises_the_streak_with_no_credit_or_check():
    roster = fold(PLAYERS, [session(1, 10, outcome="failure", broke={10: 4})])
    assert roster.standings[10] == Standing(streak=1)
    assert roster.due == {}


def test_switching_character_clears_a_streak_but_staying_home_does_not():
    standings = after(session(1, 10, 20), session(2, 11))
    assert (standings[10].streak, standings[20].streak) == (0, 1)


def test_only_the_party_that_succeeds_gets_credit_and_checks():
    roster = fold(
        PLAYERS,
        [
            session(1, 10, outcome="continues"),
            session(2, 20, outcome="continues"),
            session(3, 30, adventure=1, verdicts=()),
        ],
    )
    assert roster.due == {(3, 10): Due(1, 1), (3, 30): Due(1, 1)}
    assert roster.standings[20] == Standing(unfinished=(2,))
    assert roster.standings[10] == Standing(streak=1, adventures=1, checks_owed=1)


def test_someone_left_out_of_the_party_is_untouched():
    log = [session(1, 10), session(2, 10, 20, left_out=frozenset({10}))]
    assert after(*log)[10] == Standing(streak=1, adventures=1)


def test_the_dead_count_as_their_players_choice_and_the_retired_get_credit():
    roster = fold(PLAYERS, [session(1, 10), session(2, 11, 20, fates={11: "dead", 20: "retired"})])
    assert roster.standings[10].streak == 0
    assert roster.standings[11] == Standing(fate="dead")
    assert roster.standings[20] == Standing(fate="retired", adventures=1)
    assert set(roster.due) == {(1, 10)}


def test_an_owed_check_lapses_with_its_character():
    roster = fold(PLAYERS, [session(1, 10, verdicts=()), Adjustment(10, fate="retired")])
    assert roster.due == {}


def test_a_check_uses_the_level_last_played():
    log = [Session(1, 1, "continues", (Played(10, 1, 2),)), session(2, 20, adventure=1)]
    assert fold(PLAYERS, log).due[2, 10] == Due(level=2, streak=1)


def test_later_sessions_carry_on_from_an_adjustment():
    log = [Adjustment(10, rest=3), Adjustment(11, streak=4, adventures=6), session(1, 11)]
    assert after(*log)[10].rest == 2
    assert after(*log)[11] == Standing(streak=5, adventures=7)


@pytest.mark.parametrize(("level", "streak", "twentieths"), [(1, 0, 3), (2, 4, 8), (3, 30, 20)])
def test_risk(level, streak, twentieths):
    assert sanity.risk(level, streak, DEFAULT_RULES) == Fraction(twentieths, 20)


def test_a_first_check_breaks_on_18_unless_the_threshold_is_changed():
    assert [sanity.breaks(face, 1, 1, 20) for face in (17, 18)] == [False, True]
    assert sanity.risk(1, 0, HouseRules.of({"sanity_threshold": 23})) == 0


characters = st.sampled_from(sorted(PLAYERS))


@st.composite
def logs(draw):
    log, ended = [], 0
    threads = {"a": 1, "b": 2}
    for number in range(1, draw(st.integers(1, 12)) + 1):
        thread = draw(st.sampled_from("ab"))
        outcome = draw(st.sampled_from(["success", "success", "failure", "continues"]))
        rolls = draw(st.dictionaries(characters, st.integers(0, 4)))
        log.append(
            session(
                number,
                *draw(st.sets(characters, min_size=1)),
                outcome=outcome,
                adventure=threads[thread],
                fates=draw(
                    st.dictionaries(characters, st.sampled_from(["dead", "retired"]), max_size=1)
                ),
                verdicts=tuple(Verdict(*roll) for roll in rolls.items()),
                left_out=draw(st.frozensets(characters, max_size=1)),
                same_evening=draw(st.booleans()),
                rest_needs_player=draw(st.booleans()),
            )
        )
        if outcome != "continues":
            ended += 1
            threads[thread] = 2 + ended
    return log


@given(logs())
@pytest.mark.sweep
def test_standings_stay_within_their_bounds(log):
    roster = fold(PLAYERS, log)
    settled = {(s.id, verdict.character) for s in log for verdict in s.verdicts}
    for character, standing in roster.standings.items():
        taken = {s.adventure for s in log if any(p.character == character for p in s.played)}
        assert 0 <= standing.rest <= standing.rest_total
        assert 0 <= standing.streak <= len(taken)
        assert standing.adventures + len(standing.unfinished) <= len(taken)
        assert standing.checks_owed == sum(c == character for _, c in roster.due.keys() - settled)
        if standing.fate:
            assert (standing.streak, standing.rest, standing.checks_owed) == (0, 0, 0)
    assert {number for number, _ in roster.due} <= {s.id for s in log if s.outcome == "success"}


@given(logs())
@pytest.mark.sweep
def test_each_session_changes_only_what_the_rules_allow(log):
    *earlier, last = log
    before, now = after(*earlier), fold(PLAYERS, log)
    present = {played.character for played in last.played}
    party = {p.character for s in log if s.adventure == last.adventure for p in s.played}
    party = set() if last.outcome == "continues" else party - last.left_out
    for character, player in PLAYERS.items():
        was, standing = before[character], now.standings[character]
        if standing.fate:
            continue
        credited = character in party and last.outcome == "success"
        rolled = sum(v.rest for v in last.verdicts if v.character == character and credited)
        counts = not last.rest_needs_player or player in map(PLAYERS.get, present)
        runs_down = counts and not last.same_evening and character not in present
        assert standing.rest == max(was.rest - runs_down, 0) + rolled
        assert standing.adventures == was.adventures + credited
        assert ((last.id, character) in now.due) == credited
        if character in party:
            assert standing.streak == (0 if rolled else was.streak + 1)
        else:
            assert standing.streak == (0 if player in map(PLAYERS.get, party) else was.streak)


@given(logs())
@pytest.mark.sweep
def test_rests_cover_just_the_sessions_that_began_with_a_counter_running(log):
    ids = [session.id for session in log]
    covered = [
        (character, number)
        for character, first, last in fold(PLAYERS, log).rests
        for number in ids[ids.index(first) : ids.index(last or ids[-1]) + 1]
    ]
    assert sorted(covered) == sorted(
        (character, session.id)
        for place, session in enumerate(log)
        for character, standing in after(*log[:place]).items()
        if standing.rest
    )


@given(logs())
@pytest.mark.sweep
def test_the_order_of_rows_within_a_session_does_not_matter(log):
    flipped = [s._replace(played=s.played[::-1], verdicts=s.verdicts[::-1]) for s in log]
    assert fold(PLAYERS, flipped) == fold(PLAYERS, log)


def test_dead_outranks_retired():
    assert (
        after(session(1, 10, fates={10: "dead"}), Adjustment(10, fate="retired"))[10].fate == "dead"
    )


adjustments = st.builds(
    Adjustment,
    characters,
    streak=st.none() | st.integers(0, 3),
    rest=st.none() | st.integers(0, 3),
    fate=st.sampled_from(["", "", "", "retired"]),
    player=st.none() | st.integers(1, 3),
)


@given(logs(), st.data())
def test_folding_on_from_a_stored_bookmark_equals_a_fresh_fold(sessions, data):
    log = [e for s in sessions for e in (*data.draw(st.lists(adjustments, max_size=1)), s)]
    marked = data.draw(st.sampled_from(sessions))
    place = log.index(marked)
    # The bookmark was left when the log went no further than its own session.
    stored = json.dumps(fold(PLAYERS, log[: place + 1], bookmark_at=marked.id).bookmark)
    resumed = fold(PLAYERS, log[place:], start=Bookmark(*json.loads(stored)))

    fresh, before = fold(PLAYERS, log), fold(PLAYERS, log[:place])
    settled = {(s.id, v.character) for s in sessions if s.id < marked.id for v in s.verdicts}
    assert resumed.standings == fresh.standings
    assert resumed.due == {key: due for key, due in fresh.due.items() if key not in settled}
    assert before.irregular | resumed.irregular == fresh.irregular
    assert {rest for rest in before.rests if rest.last} | set(resumed.rests) == set(fresh.rests)
