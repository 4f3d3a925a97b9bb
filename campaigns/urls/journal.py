from django.urls import path

from ..views import entry_taps, journal, journal_pictures
from ..views.evening import shown

urlpatterns = [
    path("campaigns/<slug:uid>/journal/", journal.index, name="journal"),
    path("campaigns/<slug:uid>/journal/new/", journal.create, name="entry_new"),
    path("campaigns/<slug:uid>/journal/pins/", journal.pin, name="entry_pin"),
    path("entries/<slug:uid>/", journal.entry, name="entry"),
    path("entries/<slug:uid>/edit/", journal.edit, name="entry_edit"),
    path("campaigns/<slug:uid>/journal/links/", journal.suggestions, name="entry_suggestions"),
    path("entries/<slug:uid>/tap/", entry_taps.tap, name="entry_tap"),
    path("entries/<slug:uid>/show/", entry_taps.show_entry, name="entry_show"),
    path("campaigns/<slug:uid>/journal/pictures/", journal_pictures.index, name="journal_pictures"),
    path(
        "campaigns/<slug:uid>/journal/pictures/new/", journal_pictures.add, name="entry_picture_new"
    ),
    path("pictures/<slug:uid>.jpg", journal_pictures.picture, name="entry_picture"),
    path("pictures/<slug:uid>/show/", entry_taps.show_picture, name="entry_picture_show"),
    path("pictures/<slug:uid>/delete/", journal_pictures.delete, name="entry_picture_delete"),
    path(
        "roster/<slug:token>/pictures/<slug:uid>.jpg",
        journal_pictures.shared_picture,
        name="shared_entry_picture",
    ),
    path("campaigns/<slug:uid>/tonight/shown/", shown.open_or_close, name="tonight_shown"),
    path("campaigns/<slug:uid>/tonight/shown/stop/", shown.stop, name="tonight_shown_stop"),
    path("characters/<slug:uid>/downtime/", journal.downtime, name="character_downtime"),
]
