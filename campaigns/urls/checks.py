from django.urls import path

from ..views import checks

urlpatterns = [
    path("sessions/<slug:uid>/checks/", checks.roll_all, name="session_checks"),
    path("checks/<slug:uid>/roll/", checks.roll, name="check_roll"),
    path("checks/<slug:uid>/dice/", checks.enter, name="check_enter"),
    path("checks/<slug:uid>/waive/", checks.waive, name="check_waive"),
    path("checks/<slug:uid>/rejudge/", checks.rejudge, name="check_rejudge"),
]
