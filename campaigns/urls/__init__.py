"""Every address, in a module for each subject."""

from . import (
    campaigns,
    characters,
    checks,
    discord,
    feed,
    fights,
    inventory,
    journal,
    market,
    own_rules,
    party,
    prep,
    quick_rolls,
    sessions,
    sheets,
    ships,
    site,
    sites,
)

urlpatterns = [
    # Django tries them in order, so those of the commonest taps come first.
    *sessions.urlpatterns,
    *sheets.urlpatterns,
    *campaigns.urlpatterns,
    *characters.urlpatterns,
    *checks.urlpatterns,
    *discord.urlpatterns,
    *feed.urlpatterns,
    *fights.urlpatterns,
    *inventory.urlpatterns,
    *journal.urlpatterns,
    *market.urlpatterns,
    *own_rules.urlpatterns,
    *party.urlpatterns,
    *prep.urlpatterns,
    *quick_rolls.urlpatterns,
    *ships.urlpatterns,
    *site.urlpatterns,
    *sites.urlpatterns,
]
