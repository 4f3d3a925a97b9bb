from django.urls import path

from ..views import ship_combats, ships

urlpatterns = [
    path("campaigns/<slug:uid>/ship/", ships.ship, name="ship"),
    path("campaigns/<slug:uid>/ship/save/", ships.save, name="ship_save"),
    path("campaigns/<slug:uid>/ship/repair/", ships.repair, name="ship_repair"),
    path("campaigns/<slug:uid>/ship/combat/", ships.start_combat, name="ship_combat_new"),
    path("ship-combats/<slug:uid>/", ship_combats.combat, name="ship_combat"),
    path("ship-combats/<slug:uid>/fly/<int:side>/", ship_combats.fly, name="ship_combat_fly"),
    path("ship-combats/<slug:uid>/roll/", ship_combats.roll, name="ship_combat_roll"),
    path("ship-combats/<slug:uid>/repair/", ship_combats.repair, name="ship_combat_repair"),
    path("ship-combats/<slug:uid>/override/", ship_combats.override, name="ship_combat_override"),
]
