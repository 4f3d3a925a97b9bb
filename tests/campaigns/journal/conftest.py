from dataclasses import astuple

import pytest
from django.urls import reverse

from campaigns.actions import journal, pictures
from campaigns.exchange.pictures import fit
from campaigns.models import Room, Site

from ...helpers import client_for, picture


class Desk:
    """A campaign in which Mara plays Rook, and ways to write in its journal."""

    def __init__(self, table):
        self.table, self.campaign, self.referee = table, table.campaign, table.referee
        self.rook, self.mara = table.add("Mara", "Rook"), table.holder("Mara")
        self.referees, self.maras = table.client, client_for(self.mara)

    def url(self, route):
        return reverse(route, args=[self.campaign.uid])

    def write(self, title, body="", by=None, **facts):
        facts = {"kind": "place", "title": title, "body": body} | facts
        journal.write_entry(by or self.referee, self.campaign, facts)
        return self.campaign.entries.latest("id")

    def edit(self, entry, by=None, **facts):
        journal.edit_entry(by or self.referee, entry, facts)
        entry.refresh_from_db()

    def upload(self, color="red", by=None):
        fitted = fit(picture(color=color))
        return pictures.add_picture(by or self.referee, self.campaign, *astuple(fitted))

    def site(self, name, *, seen):
        site = Site.objects.create(campaign=self.campaign, name=name)
        Room.objects.create(site=site, number=1, x=0, y=0, width=60, height=60, seen=seen)
        return site

    def latest_change(self):
        return self.campaign.changes.latest("id")


@pytest.fixture
def desk(table):
    return Desk(table)
