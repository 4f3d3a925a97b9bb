from django.urls import path

from ..views import app, offline, offline_changes

urlpatterns = [
    path("app/", app.app, name="app"),
    path("app/start/", app.start, name="app_start"),
    path("manifest.webmanifest", app.manifest, name="manifest"),
    path("sw.js", app.service_worker, name="service_worker"),
    # Scripts that phones have kept name these, so they never move.
    path("app/kept/", offline.kept, name="offline_pages"),
    path("app/changes/", offline_changes.changes, name="offline_changes"),
    path("app/offline/", offline.home, name="offline_home"),
    path("characters/<slug:uid>/offline/", offline.sheet, name="offline_sheet"),
    path("campaigns/<slug:uid>/offline/", offline.roster, name="offline_roster"),
]
