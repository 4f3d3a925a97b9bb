from django.urls import path

from ..views import (
    activity,
    corrections,
    session_end,
    session_form,
    session_start,
    sessions,
    tonight,
)

urlpatterns = [
    # Tonight
    path("campaigns/<slug:uid>/tonight/", tonight.tonight, name="tonight"),
    # Sessions
    path("campaigns/<slug:uid>/sessions/", sessions.log, name="sessions"),
    path("campaigns/<slug:uid>/sessions/new/", session_form.create, name="session_new"),
    path("campaigns/<slug:uid>/sessions/play/", session_start.play, name="session_play"),
    path("sessions/<slug:uid>/", sessions.detail, name="session"),
    path("sessions/<slug:uid>/edit/", session_form.edit, name="session_edit"),
    path("sessions/<slug:uid>/end/", session_end.end, name="session_end"),
    path("sessions/<slug:uid>/reopen/", corrections.reopen, name="session_reopen"),
    path("sessions/<slug:uid>/cancel/", corrections.cancel, name="session_cancel"),
    # Corrections
    path(
        "campaigns/<slug:uid>/sessions/forgotten/",
        session_form.add_forgotten,
        name="session_forgotten",
    ),
    path("sessions/<slug:uid>/correct/", session_form.correct, name="session_correct"),
    path("sessions/<slug:uid>/restore/", corrections.restore, name="session_restore"),
    path("campaigns/<slug:uid>/activity/", activity.feed, name="activity"),
    path("changes/<slug:uid>/undo/", activity.undo, name="undo"),
]
