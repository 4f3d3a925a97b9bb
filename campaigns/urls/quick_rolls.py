from django.urls import path

from ..views import quick_rolls

urlpatterns = [
    path("campaigns/<slug:uid>/quick-rolls/", quick_rolls.roll, name="quick_roll"),
    path("campaigns/<slug:uid>/quick-rolls/keep/", quick_rolls.keep, name="quick_roll_keep"),
    path(
        "campaigns/<slug:uid>/quick-rolls/ship-combat/",
        quick_rolls.ship_combat,
        name="quick_roll_ship_combat",
    ),
]
