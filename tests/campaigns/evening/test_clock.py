"""Time passes, and effects run out."""

import pytest
from django.urls import reverse

from campaigns.actions import clock, effects, fights, rolls, undo
from campaigns.actions.ending import end_as_it_stands
from campaigns.models import Change, Character
from campaigns.models.kinds import Kind
from rules.engine.attempts import Situation
from rules.engine.durations import newly_on, tell_minutes
from rules.engine.refusal import Refusal

from ...factories import CRUSADER, MAGE
from ...helpers import fresh, scripted, text_of


def times_left(character):
    return {effect.name: effect.minutes for effect in fresh(character).active_effects}


def test_durations_are_the_books():
    lasts = {"screen": 20, "spiritual-protection": 120, "detect-evil": 60, "metamorphosis": 60}
    lasts |= {"levitate": 60 + 3 * 10, "chameleon": 0, "battle-rage": 0}
    assert {key: newly_on(key, 3, scripted()).minutes for key in lasts} == lasts
    assert newly_on("stink-gas", 1, scripted(4)).minutes == 40
    assert [tell_minutes(m) for m in (0, 60, 65, 100)] == ["0 min", "1 h", "1 h 05", "1 h 40"]


def test_the_clock_ends_effects_whoever_switched_them_on_and_undo_brings_them_back(table):
    ilsa, away = table.add("Mara", "Ilsa", MAGE), table.add("Theo", "Away", MAGE)
    session = table.play(ilsa, outcome="")
    for mage in (ilsa, away):
        effects.set_effect(table.referee, mage, "screen", on=True)
    effects.add_modifier(table.holder("Mara"), ilsa, "Blessed", "bab", 1, minutes=30)
    effects.add_modifier(table.referee, ilsa, "Cursed", "bab", -1)
    clock.advance_clock(table.referee, session, 10)
    effects.set_effect(table.referee, ilsa, "screen", on=True)  # from a second phone
    assert times_left(ilsa) == {"Screen": 10, "Blessed": 20, "Cursed": 0}
    clock.advance_clock(table.referee, session, 10)
    assert (times_left(ilsa), times_left(away)) == ({"Blessed": 10, "Cursed": 0}, {"Screen": 20})
    change = Change.objects.last()
    assert (change.summary, change.during) == (
        "10 minutes passed. Screen ran out for Ilsa",
        session,
    )
    undo.undo(table.referee, change)
    assert (fresh(session).minutes, times_left(ilsa)["Screen"]) == (10, 10)


def test_preparing_takes_ten_minutes_before_the_new_effect_begins(table):
    ilsa, anselm = table.add("Mara", "Ilsa", MAGE), table.add("Theo", "Anselm", CRUSADER)
    session = table.play(ilsa, anselm, outcome="")
    rolls.roll_attempt(table.referee, ilsa, "screen", Situation(prepared=True))
    assert (fresh(session).minutes, times_left(ilsa)) == (10, {"Screen": 20})
    rolls.roll_attempt(table.referee, anselm, "spiritual-protection", Situation())
    assert (fresh(session).minutes, times_left(anselm)) == (20, {"Spiritual Protection": 120})
    rolls.roll_attempt(table.referee, ilsa, "screen", Situation(), d20s=[1])
    assert times_left(ilsa) == {"Screen": 10}
    rolls.roll_attempt(table.referee, ilsa, "screen", Situation(), d20s=[20])
    assert (fresh(session).minutes, times_left(ilsa)) == (20, {"Screen": 20})
    assert Change.objects.filter(kind=Kind.SESSION_CLOCK).count() == 2


def test_the_clock_shortens_a_fights_timers(table):
    rook = table.add("Mara", "Rook")
    session = table.play(rook, outcome="")
    foe = table.fight(rook, foes=["mooniac"]).combatants.filter(character=None)
    foe.update(conditions=[["fleeing", 10], ["paralyzed", 13], ["own:on fire", 0]])
    clock.advance_clock(table.referee, session, 10)
    assert foe.get().conditions == [["paralyzed", 3], ["own:on fire", 0]]


def test_only_a_running_clock_moves_and_only_forwards(table):
    rook = table.add("Mara", "Rook")
    session = table.play(rook, outcome="")
    page = table.client.post(reverse("tonight_clock", args=[session.uid]), {"minutes": "-5"})
    assert "from 1 to 1,440" in text_of(page)
    table.play(rook, session=session)
    with pytest.raises(Refusal, match="clock has stopped"):
        clock.advance_clock(table.referee, session, 10)


def test_a_round_is_a_minute_for_those_in_the_fight_and_those_outside_it(table):
    ilsa, rook = table.add("Mara", "Ilsa", MAGE), table.add("Theo", "Rook")
    session = table.play(ilsa, rook, outcome="")
    fight = table.fight(ilsa, foes=["mooniac"])
    began = fresh(session).minutes
    effects.set_effect(table.referee, ilsa, "screen", on=True)
    for character in (ilsa, rook):
        effects.add_modifier(table.referee, character, "Blessed", "bab", 1, minutes=5)
    for _ in range(2):
        fights.next_turn(table.referee, fight, fresh(fight).moment, first="party")
    assert fresh(session).minutes == began + 1
    assert (times_left(ilsa), times_left(rook)) == ({"Screen": 19, "Blessed": 4}, {"Blessed": 4})


def test_an_older_effect_has_no_limit_and_a_file_carries_the_time_left(table):
    ilsa = table.add("Mara", "Ilsa", MAGE)
    session = table.play(ilsa, outcome="")
    Character.objects.update(effects=[{"key": "screen", "label": "", "to": "", "value": 0}])
    effects.add_modifier(table.referee, ilsa, "Blessed", "bab", 1, minutes=45)
    clock.advance_clock(table.referee, session, 30)
    file = table.client.get(reverse("character_export", args=[ilsa.uid])).json()
    assert [effect["minutes"] for effect in file["effects"]] == [0, 15]


def test_a_script_that_prepares_a_power_in_mid_fight_skips_no_rounds(table):
    ilsa = table.add("Mara", "Ilsa", MAGE)
    session = table.play(ilsa, outcome="")
    table.fight(ilsa, foes=["mooniac"])
    was = fresh(session).minutes
    rolls.roll_attempt(table.referee, ilsa, "screen", Situation(prepared=True))
    assert fresh(session).minutes == was


def test_only_a_free_form_effect_with_no_limit_outlasts_the_adventure(table):
    ilsa = table.add("Mara", "Ilsa", MAGE)
    session = table.play(ilsa, outcome="")
    effects.add_modifier(table.referee, ilsa, "Blessed", "bab", 2, minutes=15)
    effects.add_modifier(table.referee, ilsa, "Cursed", "bab", -1)
    end_as_it_stands(table.referee, session, "failure")
    assert times_left(ilsa) == {"Cursed": 0}
