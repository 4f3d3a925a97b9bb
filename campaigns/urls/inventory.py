from django.urls import path

from ..views import inventory

urlpatterns = [
    path("characters/<slug:uid>/credits/", inventory.credits, name="character_credits"),
    path("characters/<slug:uid>/items/", inventory.add, name="character_items"),
    path(
        "characters/<slug:uid>/items/new/",
        inventory.design_for_character,
        name="character_item_new",
    ),
    path("campaigns/<slug:uid>/stash/", inventory.stash, name="stash"),
    path("campaigns/<slug:uid>/stash/new/", inventory.design_for_stash, name="stash_item_new"),
    path("items/<slug:uid>/", inventory.item, name="item"),
    path("items/<slug:uid>/quantity/", inventory.quantity, name="item_quantity"),
    path("items/<slug:uid>/equip/", inventory.equip, name="item_equip"),
    path("items/<slug:uid>/mend/", inventory.mend, name="item_mend"),
    path("items/<slug:uid>/remove/", inventory.remove, name="item_remove"),
]
