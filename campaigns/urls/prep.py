from django.urls import path

from ..views import plans, screen, tables, tools
from ..views.evening import scratchpad

urlpatterns = [
    # Plans
    path("campaigns/<slug:uid>/schedule/", plans.schedule, name="schedule"),
    path("campaigns/<slug:uid>/schedule/new/", plans.create, name="plan_new"),
    path("sessions/<slug:uid>/plan/", plans.plan, name="plan"),
    path("sessions/<slug:uid>/plan/edit/", plans.edit, name="plan_edit"),
    path("sessions/<slug:uid>/answers/<slug:seat>/", plans.answer, name="plan_answer"),
    path("sessions/<slug:uid>/scenes/new/", plans.add_scene, name="scene_new"),
    path("scenes/<slug:uid>/", plans.edit_scene, name="scene"),
    path("calendar/<slug:token>.ics", plans.calendar, name="calendar"),
    path("players/<slug:uid>/calendar/", plans.renew_calendar, name="calendar_renew"),
    # Scratchpad
    path("campaigns/<slug:uid>/scratchpad/", scratchpad.save, name="tonight_scratchpad"),
    # Tools
    path("tools/", tools.tools, name="tools"),
    path("rules/screen.pdf", screen.screen, name="screen"),
    path("campaigns/<slug:uid>/tools/", tools.campaign_tools, name="campaign_tools"),
    path("campaigns/<slug:uid>/screen.pdf", screen.campaign_screen, name="campaign_screen"),
    path("campaigns/<slug:uid>/tables/new/", tables.add_table, name="own_table_new"),
    path("tables/<slug:uid>/", tables.edit_table, name="own_table"),
]
