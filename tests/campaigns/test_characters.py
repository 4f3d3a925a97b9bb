from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.actions import characters
from campaigns.models import Character
from rules.engine.refusal import Refusal

from ..factories import MAGE, WARRIOR
from ..helpers import form_data, fresh, text_of


def send(table, route, character, *more, **data):
    return table.client.post(reverse(route, args=[character.uid, *more]), data, follow=True)


def test_the_sheet_shows_terms_and_odds(table):
    text = text_of(table.client.get(table.add("Mara", "Rook").get_absolute_url()))
    assert "Laser rifle 45% · 1d6, 100 ft 45% against Def 0: BAB 7, Acuity +1" in text
    assert "Laser Defense −1: Unarmored 4, Acuity −1, Mirror mail −3, Damper shield −1" in text
    assert "Space 50% · Hard Science specialty 50%: BAB 7, Acuity +1 ruling, Space +1" in text


def test_hit_points_stay_between_zero_and_the_maximum(table):
    rook = table.add("Mara", "Rook")
    page = send(table, "character_hp", rook, amount=99, direction=-1)
    assert "can't go below 0" in text_of(page)
    assert (fresh(rook).hp, fresh(rook).fate) == (0, "")
    page = send(table, "character_hp", rook, amount=99, direction=1)
    assert "can't go above the maximum of 7" in text_of(page)
    assert fresh(rook).hp == 7
    assert "Enter a whole number" in text_of(
        send(table, "character_hp", rook, amount="x", direction=1)
    )


def test_a_copy_is_separate_and_has_no_history(table):
    rook = table.add("Mara", "Rook")
    table.play(rook)
    twin = characters.copy_character(table.referee, rook)
    characters.edit_character(table.referee, twin, replace(MAGE, name="Twin"))
    assert fresh(rook).build == WARRIOR
    assert (twin.campaign, twin.adventures) == (None, 0)


def test_a_deleted_character_leaves_the_roster_but_not_the_log(table):
    rook = table.add("Mara", "Rook")
    session = table.play(rook)
    send(table, "character_delete", rook)
    assert "Rook" not in text_of(table.client.get(table.campaign.get_absolute_url()))
    assert "Rook (Mara, level 1)" in text_of(table.client.get(session.get_absolute_url()))
    send(table, "character_restore", rook)
    assert "Rook owes a sanity check" in text_of(
        table.client.get(table.campaign.get_absolute_url())
    )


def test_a_character_is_in_one_campaign_at_a_time(table):
    rook = characters.create_character(table.referee, WARRIOR)
    characters.bring_to_campaign(table.referee, rook, table.seat("Mara"))
    with pytest.raises(Refusal, match="already in The Ninth Colossus"):
        characters.bring_to_campaign(table.referee, rook, table.seat("Theo"))


def test_an_adjustment_needs_a_reason_and_shows_in_the_log(table):
    rook = table.add("Mara", "Rook")
    url = reverse("character_adjust", args=[rook.uid])
    typed = form_data(table.client.get(url), "streak") | {"rest": 2, "adventures": 4}
    refused = table.client.post(url, typed)
    assert "Give a reason" in refused.context["form"].errors["reason"][0]
    table.client.post(url, form_data(refused, "streak") | {"reason": "From the index card"})
    assert (fresh(rook).rest, fresh(rook).adventures) == (2, 4)
    log = text_of(table.client.get(reverse("sessions", args=[table.campaign.uid])))
    assert "Rook was set to rest 2 and adventures 4: From the index card" in log


def test_a_stale_adjustment_form_sets_only_what_was_typed(table):
    rook = table.add("Mara", "Rook")
    url = reverse("character_adjust", args=[rook.uid])
    typed = form_data(table.client.get(url), "streak") | {"rest": 1, "reason": "Flu"}
    table.play(rook)
    table.client.post(url, typed)
    assert (fresh(rook).rest, fresh(rook).streak, fresh(rook).adventures) == (1, 1, 1)


def test_undoing_a_retirement_does_not_clear_the_rest_counter(table):
    rook = table.add("Mara", "Rook")
    table.roll(table.play(rook), rook, 20, 3)
    send(table, "character_fate", rook, fate="retired")
    assert fresh(rook).standing.status == "retired"
    send(table, "character_fate", rook, fate="")
    assert (fresh(rook).standing.status, fresh(rook).rest) == ("resting", 3)


def test_a_full_campaign_names_the_limit(table):
    seat = table.seat("Mara")
    Character.objects.bulk_create(Character(player=seat, name="Extra") for _ in range(2000))
    with pytest.raises(Refusal, match="at most 2,000 characters"):
        table.add("Mara", "Rook")
