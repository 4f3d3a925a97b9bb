import json

import pytest
from django.urls import reverse

from campaigns.actions import site_fights, sites
from campaigns.exchange import campaign_file
from campaigns.exchange.pictures import fit
from campaigns.queries.sites import expedition_at, load
from rules.engine.refusal import Refusal

from ...helpers import fresh, import_file, picture, text_of


def exported(table):
    return table.client.get(reverse("campaign_export", args=[table.campaign.uid])).getvalue()


def test_a_half_explored_site_comes_back_whole(table, aboard):
    aboard.go(2, 4)
    site_fights.fight_in(table.referee, aboard.room(2))
    sites.set_picture(table.referee, aboard.site, jpeg := fit(picture()).jpeg, (4, 3))
    campaign = import_file(table.client, exported(table))[0].campaign
    copy = campaign.sites.get()
    assert load(copy).chart == load(fresh(aboard.site)).chart
    assert bytes(copy.picture.jpeg) == jpeg
    assert expedition_at(campaign, 1).room.fight == campaign.fights.get()
    assert "Into the Galley" in text_of(table.client.get(reverse("tonight", args=[campaign.uid])))


@pytest.mark.parametrize(
    ("section", "change", "message"),
    [
        ("rooms", {"number": 0}, "rooms.0.number"),
        ("rooms", {"number": 2}, "the same site and number"),
        ("rooms", {"monsters": [{"name": "Mooniac", "count": 60}] * 2}, "at most 100 monsters"),
        ("doors", {"end": 1}, "must be two of its own site's"),
        ("sites", {"hull": [[[1, 2, 3], [4, 5]]]}, "sites.0.hull"),
    ],
)
def test_a_site_that_makes_no_sense_is_refused(table, aboard, section, change, message):
    data = json.loads(exported(table))
    data[section][0] |= change
    with pytest.raises(Refusal, match=message):
        campaign_file.read(data)
