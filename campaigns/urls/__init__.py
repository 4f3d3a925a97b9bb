"""Every address, in a module for each subject."""

from . import (
    campaigns,
    characters,
    checks,
    feed,
    fights,
    inventory,
    own_rules,
    party,
    prep,
    sessions,
    sheets,
    ships,
    site,
)

urlpatterns = [
    *campaigns.urlpatterns,
    *characters.urlpatterns,
    *checks.urlpatterns,
    *feed.urlpatterns,
    *fights.urlpatterns,
    *inventory.urlpatterns,
    *own_rules.urlpatterns,
    *party.urlpatterns,
    *prep.urlpatterns,
    *sessions.urlpatterns,
    *sheets.urlpatterns,
    *ships.urlpatterns,
    *site.urlpatterns,
]
