from django.urls import path

from ..views import encounters, fights, monsters

urlpatterns = [
    path("campaigns/<slug:uid>/fights/", encounters.index, name="fights"),
    path("campaigns/<slug:uid>/fights/these/", encounters.fight_these, name="fight_these"),
    path("campaigns/<slug:uid>/fights/reaction/", encounters.reaction, name="fight_reaction"),
    path("fights/<slug:uid>/", fights.fight, name="fight"),
    path("fights/<slug:uid>/edit/", encounters.edit, name="fight_edit"),
    path("fights/<slug:uid>/monsters/", encounters.add_monsters, name="fight_monsters"),
    path("fights/<slug:uid>/characters/", encounters.add_characters, name="fight_characters"),
    path("fights/<slug:uid>/name-only/", encounters.add_name_only, name="fight_name_only"),
    path("fights/<slug:uid>/spoils/", encounters.loot, name="fight_spoils"),
    path("fights/<slug:uid>/deadliness/", encounters.deadliness, name="fight_deadliness"),
    path("fights/<slug:uid>/begin/", fights.begin, name="fight_begin"),
    path("fights/<slug:uid>/turn/", fights.next_turn, name="fight_turn"),
    path("fights/<slug:uid>/act/", fights.act, name="fight_act"),
    path("fights/<slug:uid>/morale/", fights.morale, name="fight_morale"),
    path("combatants/<slug:uid>/", fights.combatant, name="combatant"),
    path("steps/<slug:uid>/undo/", fights.undo, name="step_undo"),
    path("campaigns/<slug:uid>/monsters/", monsters.index, name="monsters"),
    path("campaigns/<slug:uid>/monsters/new/", monsters.create, name="monster_new"),
    path("monsters/<slug:uid>/", monsters.edit, name="monster"),
]
