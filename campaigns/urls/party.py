from django.urls import path

from ..views.evening import clock, party, purse

urlpatterns = [
    path("characters/<slug:uid>/hp/typed/", party.type_hit_points, name="character_typed_hp"),
    path(
        "characters/<slug:uid>/modifiers/quick/",
        party.add_modifier,
        name="character_quick_modifier",
    ),
    path("sessions/<slug:uid>/arrival/", party.arrive, name="tonight_arrival"),
    path("sessions/<slug:uid>/party/", party.change_part, name="tonight_party"),
    path("sessions/<slug:uid>/clock/", clock.advance, name="tonight_clock"),
    path("campaigns/<slug:uid>/tonight/pay/", purse.pay, name="tonight_pay"),
    path("campaigns/<slug:uid>/tonight/give/", purse.give, name="tonight_give"),
    path("campaigns/<slug:uid>/tonight/split/", purse.split, name="tonight_split"),
    path("fights/<slug:uid>/loot/", purse.settle_loot, name="fight_loot"),
]
