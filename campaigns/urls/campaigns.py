from django.urls import path

from ..views import (
    builder,
    campaigns,
    epitaphs,
    house_rules,
    journal,
    live,
    manage,
    members,
    players,
    roster,
    unfurl,
)

urlpatterns = [
    # Campaigns
    path("campaigns/", campaigns.index, name="campaigns"),
    path("campaigns/new/", campaigns.create, name="campaign_new"),
    path("campaigns/sample/", campaigns.copy_sample, name="campaign_sample"),
    path("campaigns/<slug:uid>/", roster.roster, name="roster"),
    path("campaigns/<slug:uid>/manage/", manage.manage, name="manage"),
    path("campaigns/<slug:uid>/settings/", campaigns.settings, name="settings"),
    path("campaigns/<slug:uid>/invite/", players.invite, name="invite"),
    path("campaigns/<slug:uid>/links/<slug:link>/", campaigns.set_link, name="campaign_link"),
    path("roster/<slug:token>/", roster.shared_roster, name="shared_roster"),
    path("live/<slug:uid>", live.poll, name="live"),
    # Players
    path("campaigns/<slug:uid>/players/", players.index, name="players"),
    path("players/<slug:uid>/", players.seat, name="player"),
    path("players/<slug:uid>/build/", builder.build_for_seat, name="player_build"),
    path("players/<slug:uid>/random/", builder.roll_for_seat, name="player_roll"),
    path("players/<slug:uid>/reissue/", players.reissue, name="player_reissue"),
    path("players/<slug:uid>/remove/", members.remove, name="player_remove"),
    path("join/<slug:token>/", players.join, name="join"),
    path("seat/<slug:token>/", players.personal_link, name="personal_link"),
    # Members
    path("players/<slug:uid>/role/", members.set_role, name="player_role"),
    path("players/<slug:uid>/restore/", members.restore, name="player_restore"),
    path("characters/<slug:uid>/move/", members.move_character, name="character_move"),
    path("campaigns/<slug:uid>/state/", members.set_state, name="campaign_state"),
    # Other views of the roster
    path("campaigns/<slug:uid>/timeline/", roster.roster, name="timeline"),
    path("campaigns/<slug:uid>/table/", roster.roster, {"beside": "hp"}, name="table"),
    path("campaigns/<slug:uid>/forecast/", roster.roster, {"sort": "forecast"}, name="forecast"),
    path("campaigns/<slug:uid>/hall/", roster.roster, {"show": "fallen"}, name="hall"),
    path("characters/<slug:uid>/epitaph/", epitaphs.epitaph, name="character_epitaph"),
    path("roster/<slug:token>/timeline/", roster.shared_roster, name="shared_timeline"),
    path("roster/<slug:token>/board.png", unfurl.picture, name="shared_picture"),
    path("roster/<slug:token>/recaps/", journal.shared_recaps, name="shared_recaps"),
    # House rules
    path("campaigns/<slug:uid>/rules/", house_rules.read, name="house_rules"),
    path("campaigns/<slug:uid>/rules/edit/", house_rules.edit, name="house_rules_edit"),
]
