import pytest
from django.http import Http404
from django.test import Client
from django.urls import reverse

from campaigns.actions import campaigns, characters, hit_points, inventory, members, players
from campaigns.actions.undo import undo
from campaigns.models import Change, Character
from rules.engine.refusal import Refusal

from ..factories import PersonFactory
from ..helpers import OpenForm, Table, client_for, form_data, fresh, text_of


def test_a_player_who_leaves_keeps_their_characters_and_the_campaign_its_history(table):
    rook, mara = table.add("Mara", "Rook"), table.holder("Mara")
    session = table.play(rook, table.add("Theo", "Quill"))
    table.roll(session, rook, 20, 2)
    inventory.change_credits(mara, rook, 50)
    gain, client = Change.objects.latest("id"), client_for(mara)
    client.post(reverse("player_remove", args=[rook.player.uid]))
    rook = fresh(rook)
    assert (rook.owner, rook.credits, rook.rest, len(rook.all_quirks)) == (mara, 50, 0, 1)
    assert client.get(table.campaign.get_absolute_url()).status_code == 404
    groups = table.client.get(table.campaign.get_absolute_url()).context["groups"]
    assert [card.name for group in groups for card in group.cards] == ["Quill"]
    assert "Rook (Mara) · Saw too much" in text_of(table.client.get(session.get_absolute_url()))
    with pytest.raises(Refusal, match="left the campaign"):
        undo(table.referee, gain)
    elsewhere = Table()
    players.take_seat(mara, elsewhere.seat("Mara").token)
    characters.bring_to_campaign(mara, rook, elsewhere.seat("Mara"))
    OpenForm(table, reverse("session_correct", args=[session.uid])).send()
    assert (session.attendance.count(), fresh(rook).adventures) == (2, 0)


def test_a_seat_that_nobody_holds_comes_back_with_its_characters(table):
    rook = table.add("Mara", "Rook")
    members.remove_player(table.referee, rook.player)
    members.restore_player(table.referee, rook.player)
    assert "Rook" in text_of(table.client.get(table.campaign.get_absolute_url()))


def test_a_co_referee_runs_sessions_and_leaves_them_behind(table):
    rook, idris = table.add("Mara", "Rook"), table.holder("Idris", "referee")
    owner, table.referee = table.referee, idris
    table.play(rook)
    members.remove_player(idris, table.seat("Idris"))
    assert fresh(rook).adventures == 1
    assert "Ended session 1 Success By Idris" in text_of(
        client_for(owner).get(reverse("activity", args=[table.campaign.uid]))
    )


def test_a_co_referee_cannot_take_the_owners_seat(table):
    own = table.campaign.players.get()
    idris = table.holder("Idris", "referee")
    assert own.token not in client_for(idris).get(own.get_absolute_url()).content.decode()
    for attempt in (
        lambda: players.reissue_link(idris, own),
        lambda: members.remove_player(idris, own),
        lambda: members.set_role(idris, table.seat("Idris"), "owner"),
        lambda: members.set_role(idris, table.seat("Mara"), "referee"),
    ):
        with pytest.raises(Http404):
            attempt()


def test_ownership_is_handed_over_to_an_account(table):
    own = table.campaign.players.get()
    with pytest.raises(Refusal, match="Hand the campaign over first"):
        members.remove_player(table.referee, own)
    with pytest.raises(Refusal, match="must attach an account"):
        members.set_role(table.referee, table.seat("Mara"), "owner")
    table.holder("Mara", "owner")
    assert (fresh(own).role, table.seat("Mara").role) == ("referee", "owner")


def test_a_spectator_changes_nothing(table):
    gran, uid = client_for(table.holder("Gran", "spectator")), table.campaign.uid
    assert gran.post(reverse("rolls", args=[uid]), {"expression": "d6"}).status_code == 404
    assert (
        gran.post(reverse("stash", args=[uid]), {"name": "Rock", "quantity": 1}).status_code == 404
    )
    assert (
        gran.post(table.seat("Gran").get_absolute_url(), {"name": "Zed", "level": 1}).status_code
        == 404
    )


def test_a_moved_character_rests_by_its_new_players_games(table):
    table.house_rules(rest_counts="sessions-attended")
    rook, pike, quill = (
        table.add("Mara", "Rook"),
        table.add("Mara", "Pike"),
        table.add("Theo", "Quill"),
    )
    first = table.play(rook)
    table.roll(first, rook, 20, 3)
    table.client.post(reverse("character_move", args=[rook.uid]), {"player": quill.player.uid})
    table.play(pike)
    table.play(quill)
    assert (fresh(rook).player, fresh(rook).rest) == (quill.player, 2)
    OpenForm(table, reverse("session_correct", args=[first.uid])).send()
    assert first.attendance.get().player == pike.player


def test_an_archived_campaign_is_read_only_until_it_is_brought_back(table):
    rook = table.add("Mara", "Rook")
    campaigns.set_state(table.referee, table.campaign, "archived")
    assert "This campaign is archived" in text_of(
        table.client.get(table.campaign.get_absolute_url())
    )
    for write in (
        lambda: table.play(rook),
        lambda: hit_points.change_hit_points(table.referee, rook, -1),
    ):
        with pytest.raises(Refusal, match="is archived"):
            write()
    campaigns.set_state(table.referee, table.campaign, "active")
    assert table.play(rook).number == 1


def test_a_deleted_campaign_is_gone_for_all_until_its_owner_restores_it(table):
    rook, mara = table.add("Mara", "Rook"), client_for(table.holder("Mara"))
    state = reverse("campaign_state", args=[table.campaign.uid])
    assert "Restore The Ninth Colossus" in text_of(
        table.client.post(state, {"state": "deleted"}, follow=True)
    )
    assert mara.get(table.campaign.get_absolute_url()).status_code == 404
    assert Client().get(reverse("join", args=[table.campaign.invite_token])).status_code == 404
    assert "Rook (copy)" in text_of(
        mara.post(reverse("character_copy", args=[rook.uid]), follow=True)
    )
    table.client.post(state, {"state": "active"})
    assert mara.get(table.campaign.get_absolute_url()).status_code == 200


def test_leaving_and_coming_back_clears_no_rest(table):
    rook, mara = table.add("Mara", "Rook"), table.holder("Mara")
    table.roll(table.play(rook), rook, 20, 3)
    members.remove_player(mara, rook.player)
    seat = players.join(mara, table.campaign.invite_token, "Mara")
    characters.bring_to_campaign(mara, fresh(rook), seat)
    assert (fresh(rook).rest, len(fresh(rook).all_quirks), Character.objects.count()) == (3, 1, 1)


def test_a_promoted_seats_old_link_gives_nothing(table):
    table.holder("Mara")
    seen_by_others = table.seat("Mara").token
    members.set_role(table.referee, table.seat("Mara"), "owner")
    assert Client().get(reverse("personal_link", args=[seen_by_others])).status_code == 404


def test_a_referee_who_holds_a_seat_removes_it_without_taking_its_characters(table):
    rook = table.add("Mara", "Rook")
    players.take_seat(guest := PersonFactory(user=None), rook.player.token)
    rook.player.holders.add(table.referee)
    members.remove_player(table.referee, rook.player)
    assert (fresh(rook).owner, Change.objects.latest("id").summary) == (guest, "Removed Mara")


@pytest.fixture
def removed_guest(table):
    """Return Rook, who had broken, and whom a guest took along on being removed."""
    rook = table.add("Mara", "Rook")
    players.take_seat(guest := PersonFactory(user=None), rook.player.token)
    inventory.change_credits(guest, rook, 50)
    table.roll(table.play(rook), rook, 20, 3)
    members.remove_player(table.referee, rook.player)
    return fresh(rook)


def test_restoring_a_guests_seat_brings_its_sheets_back(table, removed_guest):
    members.restore_player(table.referee, table.seat("Mara"))
    [rook] = table.seat("Mara").characters.all()
    assert (rook, rook.credits, rook.rest, rook.items.count()) == (removed_guest, 50, 3, 4)


def test_a_sheet_that_a_guest_has_used_since_stays_theirs(table, removed_guest):
    inventory.change_credits(removed_guest.owner, removed_guest, 5)
    page = table.client.post(reverse("player_restore", args=[table.seat("Mara").uid]), follow=True)
    assert "Mara still has the sheet for Rook" in text_of(page)
    assert fresh(removed_guest).owner == removed_guest.owner


def test_a_guest_who_left_by_choice_keeps_their_sheets(table):
    rook = table.add("Mara", "Rook")
    players.take_seat(guest := PersonFactory(user=None), rook.player.token)
    members.remove_player(guest, rook.player)
    members.restore_player(table.referee, table.seat("Mara"))
    assert fresh(rook).owner == guest


def test_a_seat_is_not_restored_past_the_limit(table, monkeypatch):
    monkeypatch.setattr(players, "MAX_PLAYERS", 2)
    members.remove_player(table.referee, table.seat("Mara"))
    table.seat("Theo")
    with pytest.raises(Refusal, match="at most 2 players"):
        members.restore_player(table.referee, table.seat("Mara"))


@pytest.mark.parametrize(("ticked", "status"), [({}, 200), ({"renew_invitation": "on"}, 404)])
def test_removing_someone_offers_to_renew_the_invitation(table, ticked, status):
    seat, old = table.seat("Mara"), reverse("join", args=[table.campaign.invite_token])
    assert "Also replace the invitation link" in text_of(table.client.get(seat.get_absolute_url()))
    table.client.post(reverse("player_remove", args=[seat.uid]), ticked)
    assert (bool(fresh(seat).left), Client().get(old).status_code) == (True, status)
    assert fresh(table.campaign).invite_token


@pytest.mark.parametrize(
    ("role", "question"),
    [("referee", "Make Mara a co-referee?"), ("owner", "Hand The Ninth Colossus over to Mara?")],
)
def test_a_promotion_asks_first_and_warns_of_the_new_link(table, role, question):
    table.holder("Mara")
    seat, client = table.seat("Mara"), table.client
    url = reverse("player_role", args=[seat.uid])
    asked = client.post(
        url, form_data(client.get(seat.get_absolute_url()), "role") | {"role": role}
    )
    assert question in text_of(asked)
    assert "Mara's personal link is replaced" in text_of(asked)
    assert (fresh(seat).role, fresh(seat).token) == ("player", seat.token)
    client.post(url, form_data(asked, "role"))
    assert fresh(seat).role == role
