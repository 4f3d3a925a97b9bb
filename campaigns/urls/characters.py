from django.urls import path

from ..views import builder, characters, emblems, levels, paper, profile, sheet

urlpatterns = [
    # Characters
    path("build/", builder.build, name="build"),
    path("build/random/", builder.roll, name="roll_character"),
    path("characters/", characters.index, name="characters"),
    path("characters/<slug:uid>/", sheet.sheet, name="sheet"),
    path("characters/<slug:uid>/edit/", builder.edit, name="character_edit"),
    path("characters/<slug:uid>/hp/", sheet.change_hit_points, name="character_hp"),
    path("characters/<slug:uid>/copy/", characters.copy, name="character_copy"),
    path(
        "characters/<slug:uid>/delete/",
        characters.set_deleted,
        {"deleted": True},
        name="character_delete",
    ),
    path(
        "characters/<slug:uid>/restore/",
        characters.set_deleted,
        {"deleted": False},
        name="character_restore",
    ),
    path("characters/<slug:uid>/level/<int:level>/", levels.level_up, name="character_level"),
    path("characters/<slug:uid>/fate/", characters.fate, name="character_fate"),
    path("characters/<slug:uid>/adjust/", characters.adjust, name="character_adjust"),
    path("characters/<slug:uid>/bring/<slug:seat>/", characters.bring, name="character_bring"),
    # Profile
    path("characters/<slug:uid>/notes/", profile.notes, name="character_notes"),
    path("characters/<slug:uid>/portrait/", profile.change_portrait, name="character_portrait"),
    path("characters/<slug:uid>/emblem/", emblems.choose, name="character_emblem"),
    path("characters/<slug:uid>/portrait.jpg", profile.portrait, name="portrait"),
    path("characters/<slug:uid>/story/", profile.story, name="character_story"),
    # Printing and sharing
    path("characters/<slug:uid>/share/", paper.share, name="character_share"),
    path("characters/<slug:uid>/link/", paper.set_link, name="character_link"),
    path("characters/<slug:uid>/file", paper.sheet_file, name="sheet_file"),
    path("sheet/<slug:token>/", sheet.shared_sheet, name="shared_sheet"),
    path("sheet/<slug:token>/file", paper.shared_sheet_file, name="shared_sheet_file"),
    path("sheet/<slug:token>/portrait.jpg", profile.shared_portrait, name="shared_portrait"),
    path("campaigns/<slug:uid>/print/", paper.party_page, name="party"),
    path("campaigns/<slug:uid>/print/file", paper.party_file, name="party_file"),
    path("build/blank.pdf", paper.blank, name="blank_sheet"),
]
