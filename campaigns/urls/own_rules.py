from django.urls import path

from ..views.own_rules import admissions, entries, grants, packs, reference

_RULES = "campaigns/<slug:uid>/own-rules/"

urlpatterns = [
    path("campaigns/<slug:uid>/rulebook/", reference.reference, name="rulebook"),
    # Packs
    path(f"{_RULES}packs/", packs.index, name="own_rules_packs"),
    path(f"{_RULES}packs/remove/", packs.remove, name="own_rules_remove"),
    path("campaigns/<slug:uid>/export/pack", packs.export, name="own_rules_export"),
    path("import/<slug:uid>/pack/", packs.preview, name="own_rules_import"),
    path("rules/pack.schema.json", packs.schema, name="pack_schema"),
    # The editor
    path(_RULES, entries.index, name="own_rules"),
    path(f"{_RULES}levels/", entries.levels, name="own_rules_levels"),
    path(f"{_RULES}<slug:section>/new/", entries.edit, name="own_rules_new"),
    path(f"{_RULES}<slug:section>/<str:slug>/", entries.edit, name="own_rules_entry"),
    path(f"{_RULES}<slug:section>/<str:slug>/change/", entries.change, name="own_rules_change"),
    # One character
    path("characters/<slug:uid>/grants/", grants.edit, name="character_grants"),
    path("characters/<slug:uid>/withdraw/", admissions.withdraw, name="character_withdraw"),
    path(
        "campaigns/<slug:uid>/newcomers/<slug:character_uid>/",
        admissions.answer,
        name="character_admit",
    ),
]
