"""The party's cards, and arriving, leaving and dying in the middle of a session."""

import pytest
from django.urls import reverse

from campaigns.actions import effects, party, undo
from campaigns.actions.attendance import Part, WalkIn
from campaigns.models import Attendance, Campaign, Change, Session
from campaigns.models.log import Fate
from campaigns.queries.fights import load
from rules.engine.refusal import Refusal

from ...factories import MAGE
from ...helpers import OpenForm, client_for, fresh, text_of


@pytest.fixture
def night(table):
    table.rook, table.ilsa = table.add("Mara", "Rook"), table.add("Theo", "Ilsa", MAGE)
    table.session = table.play(table.rook, table.ilsa, outcome="")
    return table


def panel(night, client=None):
    address = reverse("tonight", args=[night.campaign.uid])
    return (client or night.client).get(address, {"panel": "party", "stage": "fight"})


def playing(night):
    return list(night.session.attendance.values_list("character__name", "fate", "left_early"))


def fighting(fight):
    return sorted(character.name for character in load(fight).characters)


def undo_the_latest(night):
    undo.undo(night.referee, Change.objects.last())


def test_a_card_shows_how_a_character_stands_and_only_its_player_can_change_it(night):
    night.fight(night.rook, foes=["mooniac"])
    effects.set_effect(night.referee, night.ilsa, "screen", on=True)
    page = panel(night, client_for(night.holder("Theo")))
    # Rook is +4, less 1 for Acuity, with laser armor and a sonic shield.
    for fact in ("7 / 7", "−1 / −1 / 0", "Space +9", "15% risk", "to act", "Screen, 20 min"):
        assert fact in text_of(page)
    assert reverse("character_typed_hp", args=[night.ilsa.uid]) in page.text
    assert reverse("character_typed_hp", args=[night.rook.uid]) not in page.text
    assert "Dies" not in page.text
    assert "<form" not in panel(night, client_for(night.holder("Gran", "spectator"))).text


def test_with_no_session_it_shows_who_is_ready_from_last_time(night):
    night.roll(night.play(night.rook, night.ilsa, session=night.session), night.rook, 20, 2)
    Session.objects.update(ended=None)
    assert ["Rook" in panel(night).text, "Ilsa" in panel(night).text] == [False, True]


def test_hit_points_are_typed_with_a_sign(night):
    client, url = night.client, reverse("character_typed_hp", args=[night.rook.uid])
    for typed, hp in (("−4", 3), ("+1", 4), ("=6", 6), ("", 6), ("-99", 0), ("+99", 7)):
        client.post(url, {"hp": typed})
        assert fresh(night.rook).hp == hp
    page = client.post(url, {"hp": "4x"})
    assert "−4 wounds" in page.text
    assert page.text.count('value="4x"') == 1


def test_a_walk_in_joins_the_session_and_its_fight_and_undo_leaves_no_trace(night):
    fight = night.fight(night.rook, foes=["mooniac"])
    party.arrive(night.referee, night.session, WalkIn("Noor"))
    rolled = night.seat("Noor").characters.get()
    assert rolled.name in fighting(fight)
    assert playing(night)[2] == (rolled.name, "", False)
    undo_the_latest(night)
    assert (len(playing(night)), fighting(fight)) == (2, ["Rook"])
    assert not night.campaign.players.filter(name="Noor")


def test_a_resting_latecomer_needs_the_override(table):
    rook, tam = table.add("Mara", "Rook"), table.add("Tam", "Quill")
    table.roll(table.play(tam), tam, 20, 2)
    session = table.play(rook, outcome="")
    url = reverse("tonight_arrival", args=[session.uid])
    assert "tick the override" in text_of(table.client.post(url, {"who": tam.uid}))
    table.client.post(url, {"who": tam.uid, "override": "on"})
    assert session.attendance.get(character=tam).overridden


def test_nobody_arrives_twice_or_plays_at_two_tables(night):
    spare, quill = night.add("Mara", "Spare"), night.add("Tam", "Quill")
    with pytest.raises(Refusal, match="Mara is here already, as Rook"):
        party.arrive(night.referee, night.session, Part(spare.player, spare))
    Campaign.objects.update(kind=Campaign.Kind.OPEN)
    adventure = night.campaign.adventures.create()
    other = night.campaign.sessions.create(adventure=adventure, position=9, table=2, number=2)
    Attendance.objects.create(session=other, character=quill, player=quill.player, level=1)
    with pytest.raises(Refusal, match="Tam is playing in session 2"):
        party.arrive(night.referee, night.session, Part(quill.player, "Another"))


def test_the_dead_step_out_and_the_session_form_keeps_them_and_their_replacement(night):
    fight = night.fight(night.rook, night.ilsa, foes=["mooniac"])
    party.meet_fate(night.referee, night.session, night.rook, Fate.DEAD)
    assert fighting(fight) == ["Ilsa"]
    undo_the_latest(night)
    assert fighting(fight) == ["Ilsa", "Rook"]
    party.meet_fate(night.referee, night.session, night.rook, Fate.DEAD)
    sent = {"who": f"new:{night.rook.player.uid}", "character": "Vex"}
    night.client.post(reverse("tonight_arrival", args=[night.session.uid]), sent)
    OpenForm(night, reverse("session_edit", args=[night.session.uid])).send(outcome="success")
    assert playing(night) == [("Rook", "dead", False), ("Ilsa", "", False), ("Vex", "", False)]
    assert fresh(night.rook).fate == "dead"
    assert {check.character.name for check in night.session.checks.all()} == {"Ilsa", "Vex"}


def test_a_death_can_be_taken_back(night):
    fight = night.fight(night.rook, night.ilsa, foes=["mooniac"])
    party.meet_fate(night.referee, night.session, night.rook, Fate.DEAD)
    party.recover(night.referee, night.session, night.rook)
    assert (playing(night)[0], fighting(fight)) == (("Rook", "", False), ["Ilsa", "Rook"])


def test_one_who_leaves_shares_in_the_outcome_unless_the_referee_says_not(night):
    fight = night.fight(night.rook, night.ilsa, foes=["mooniac"])
    party.leave(night.referee, night.session, night.rook, shares=False)
    party.rejoin(night.referee, night.session, night.rook)
    assert (fighting(fight), night.session.left_out.count()) == (["Ilsa", "Rook"], 0)
    party.leave(night.referee, night.session, night.rook)
    party.leave(night.referee, night.session, night.ilsa, shares=False)
    assert fighting(fight) == []
    OpenForm(night, reverse("session_edit", args=[night.session.uid])).send(outcome="success")
    assert [check.character for check in night.session.checks.all()] == [night.rook]
    assert (fresh(night.rook).adventures, fresh(night.ilsa).adventures) == (1, 0)
    with pytest.raises(Refusal, match="no longer running"):
        party.rejoin(night.referee, night.session, night.ilsa)


def test_one_who_was_never_here_comes_off_the_list_unless_that_would_empty_it(night):
    fight = night.fight(night.rook, night.ilsa, foes=["mooniac"])
    foe = fight.combatants.filter(character=None)
    foe.update(target=fight.combatants.get(character=night.rook))
    party.strike_off(night.referee, night.session, night.rook)
    assert (playing(night), fighting(fight)) == ([("Ilsa", "", False)], ["Ilsa"])
    with pytest.raises(Refusal, match="only one playing"):
        party.strike_off(night.referee, night.session, night.ilsa)
    undo_the_latest(night)
    assert (len(playing(night)), foe.get().target.character) == (2, night.rook)


def test_a_name_only_character_shows_its_typed_numbers_while_it_fights(night):
    fight = night.fight(night.rook, foes=["mooniac"])
    party.arrive(night.referee, night.session, WalkIn("Noor", "Vex"))
    assert "Name only" in panel(night).text
    vex = night.seat("Noor").characters.get()
    row = fight.combatants.create(character=vex, hp=4, max_hp=9, defense=2, bab=6)
    page = panel(night)
    assert "4 / 9 hit points" in text_of(page)
    assert "Defense against any attack: +2" in text_of(page)
    assert reverse("combatant", args=[row.uid]) in page.text


def test_an_archived_campaign_offers_nothing_to_change(night):
    Campaign.objects.update(state=Campaign.State.ARCHIVED)
    address = reverse("tonight", args=[night.campaign.uid])
    for name in ("party", "purse", "clock"):
        assert "<form" not in night.client.get(address, {"panel": name}).text


def test_the_dead_do_not_come_back_beside_their_replacement(night):
    party.meet_fate(night.referee, night.session, night.rook, Fate.DEAD)
    death, vex = Change.objects.last(), night.add("Mara", "Vex")
    party.arrive(night.referee, night.session, Part(vex.player, vex))
    with pytest.raises(Refusal, match="Mara is playing Vex now"):
        undo.undo(night.referee, death)
    with pytest.raises(Refusal, match="Mara is playing Vex now"):
        party.recover(night.referee, night.session, night.rook)
    party.leave(night.referee, night.session, vex)
    party.recover(night.referee, night.session, night.rook)
    with pytest.raises(Refusal, match="Mara is playing Rook now"):
        party.rejoin(night.referee, night.session, vex)
    assert playing(night) == [("Rook", "", False), ("Ilsa", "", False), ("Vex", "", True)]
