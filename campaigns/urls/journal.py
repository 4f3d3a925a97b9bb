from django.urls import path

from ..views import journal

urlpatterns = [
    path("campaigns/<slug:uid>/journal/", journal.index, name="journal"),
    path("campaigns/<slug:uid>/journal/new/", journal.create, name="entry_new"),
    path("campaigns/<slug:uid>/journal/pins/", journal.pin, name="entry_pin"),
    path("entries/<slug:uid>/", journal.entry, name="entry"),
    path("entries/<slug:uid>/edit/", journal.edit, name="entry_edit"),
    path("characters/<slug:uid>/downtime/", journal.downtime, name="character_downtime"),
]
