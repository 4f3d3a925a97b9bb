from types import SimpleNamespace

import pytest
from django.urls import reverse

from campaigns.actions import exploring, sites

from ...helpers import client_for, scripted
from ...sites import small_site


@pytest.fixture
def aboard(table):
    """Return a session under way, whose party has just come into the airlock."""
    rook = table.add("Mara", "Rook")
    site = sites.add_site(table.referee, table.campaign, small_site())
    session = table.play(rook, outcome="")

    def room(number):
        return site.rooms.get(number=number)

    def go(number, *faces, session=session):
        exploring.enter(table.referee, room(number), session, dice=scripted(*faces))

    go(1)
    return SimpleNamespace(
        rook=rook,
        site=site,
        session=session,
        room=room,
        door=lambda number: site.doors.get(number=number),
        go=go,
        player=client_for(table.holder("Mara")),
        tonight=reverse("tonight", args=[table.campaign.uid]),
    )
