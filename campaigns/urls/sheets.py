from django.urls import path

from ..views import rolls

urlpatterns = [
    path("characters/<slug:uid>/roll/", rolls.attempt, name="character_roll"),
    path("characters/<slug:uid>/dice/", rolls.tray, name="character_dice"),
    path("characters/<slug:uid>/effects/", rolls.switch_effect, name="character_effect"),
    path("characters/<slug:uid>/modifiers/", rolls.add_modifier, name="character_modifier"),
    path("rolls/<slug:uid>/heal/", rolls.heal, name="roll_heal"),
    path("rolls/dismiss/", rolls.dismiss, name="roll_dismiss"),
]
