from django.urls import path

from .views import builder, campaigns, characters, checks, home, players, roster, sessions

urlpatterns = [
    path("", home.home, name="home"),
    path("start/", home.landing, name="landing"),
    # Characters
    path("build/", builder.build, name="build"),
    path("build/random/", builder.roll, name="roll_character"),
    path("characters/", characters.index, name="characters"),
    path("characters/<slug:uid>/", characters.sheet, name="sheet"),
    path("characters/<slug:uid>/edit/", builder.edit, name="character_edit"),
    path("characters/<slug:uid>/hp/", characters.change_hit_points, name="character_hp"),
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
    path("characters/<slug:uid>/level/<int:level>/", characters.take_level, name="character_level"),
    path("characters/<slug:uid>/fate/", characters.fate, name="character_fate"),
    path("characters/<slug:uid>/adjust/", characters.adjust, name="character_adjust"),
    path("characters/<slug:uid>/bring/<slug:seat>/", characters.bring, name="character_bring"),
    # Campaigns
    path("campaigns/", campaigns.index, name="campaigns"),
    path("campaigns/new/", campaigns.create, name="campaign_new"),
    path("campaigns/sample/", campaigns.copy_sample, name="campaign_sample"),
    path("campaigns/<slug:uid>/", roster.roster, name="roster"),
    path("campaigns/<slug:uid>/settings/", campaigns.settings, name="settings"),
    path("campaigns/<slug:uid>/invite/", campaigns.invite, name="invite"),
    path("campaigns/<slug:uid>/links/<slug:link>/", campaigns.set_link, name="campaign_link"),
    path("roster/<slug:token>/", roster.shared_roster, name="shared_roster"),
    path("live/<slug:uid>", campaigns.revision, name="live"),
    # Players
    path("campaigns/<slug:uid>/players/", players.index, name="players"),
    path("players/<slug:uid>/", players.seat, name="player"),
    path("players/<slug:uid>/build/", builder.build_for_seat, name="player_build"),
    path("players/<slug:uid>/random/", builder.roll_for_seat, name="player_roll"),
    path("players/<slug:uid>/reissue/", players.reissue, name="player_reissue"),
    path("players/<slug:uid>/remove/", players.remove, name="player_remove"),
    path("join/<slug:token>/", players.join, name="join"),
    path("seat/<slug:token>/", players.personal_link, name="personal_link"),
    # Sessions
    path("campaigns/<slug:uid>/sessions/", sessions.log, name="sessions"),
    path("campaigns/<slug:uid>/sessions/new/", sessions.create, name="session_new"),
    path("sessions/<slug:uid>/", sessions.detail, name="session"),
    path("sessions/<slug:uid>/edit/", sessions.edit, name="session_edit"),
    path("sessions/<slug:uid>/reopen/", sessions.reopen, name="session_reopen"),
    path("sessions/<slug:uid>/cancel/", sessions.cancel, name="session_cancel"),
    path("sessions/<slug:uid>/checks/", checks.roll_all, name="session_checks"),
    path("checks/<slug:uid>/roll/", checks.roll, name="check_roll"),
    path("checks/<slug:uid>/dice/", checks.enter, name="check_enter"),
    path("checks/<slug:uid>/waive/", checks.waive, name="check_waive"),
    path("checks/<slug:uid>/rejudge/", checks.rejudge, name="check_rejudge"),
]
