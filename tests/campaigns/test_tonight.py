import datetime

from django.urls import reverse
from django.utils import timezone

from campaigns.actions import rolls
from rules.engine.dice import parse

from ..helpers import client_for, text_of


def tonight(table, client=None):
    return (client or table.client).get(reverse("tonight", args=[table.campaign.uid]))


def party(page):
    return [character.name for character, _, _ in page.context["party"]]


def test_the_party_is_whoever_is_playing_or_else_whoever_played_last_and_can_again(table):
    rook, quill, ash = (
        table.add("Mara", "Rook"),
        table.add("Theo", "Quill"),
        table.add("Zoë", "Ash"),
    )
    table.roll(table.play(rook, quill), rook, 20, 2)
    assert party(tonight(table)) == ["Quill"]
    assert "Play session 2" in text_of(tonight(table))
    table.play(ash, outcome="")
    assert party(tonight(table)) == ["Ash"]
    assert "End session 2" in text_of(tonight(table))


def test_it_shows_this_evenings_rolls_and_keeps_secret_ones_from_players(table):
    old = rolls.roll_dice(table.referee, table.campaign, parse("d4"))
    table.campaign.rolls.filter(pk=old.pk).update(created=timezone.now() - datetime.timedelta(1))
    open_roll = rolls.roll_dice(table.referee, table.campaign, parse("d6"))
    secret = rolls.roll_dice(table.referee, table.campaign, parse("d8"), secret=True)
    assert tonight(table).context["rolls"] == [secret, open_roll]
    assert tonight(table, client_for(table.holder("Mara"))).context["rolls"] == [open_roll]
