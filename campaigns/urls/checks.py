from django.urls import path

from ..views import builder, checks, recaps, reveals

urlpatterns = [
    path("sessions/<slug:uid>/checks/", checks.roll_all, name="session_checks"),
    path("sessions/<slug:uid>/recap/", recaps.edit, name="session_recap"),
    path("checks/<slug:uid>/roll/", checks.roll, name="check_roll"),
    path("checks/<slug:uid>/dice/", checks.enter, name="check_enter"),
    path("checks/<slug:uid>/waive/", checks.waive, name="check_waive"),
    path("checks/<slug:uid>/rejudge/", checks.rejudge, name="check_rejudge"),
    path("checks/<slug:uid>/seen/", reveals.seen, name="check_seen"),
    path("checks/<slug:uid>/next/", reveals.play_next, name="check_next"),
    path(
        "players/<slug:uid>/build/next/",
        builder.build_for_seat,
        {"plays_next": True},
        name="player_build_next",
    ),
]
