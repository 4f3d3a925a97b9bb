from dataclasses import astuple

from campaigns.actions import journal, pictures, showing
from campaigns.exchange.pictures import fit
from campaigns.models import Showing
from campaigns.queries.entry_marks import picture_mark

from ...helpers import picture
from .terms import ANYONE, BEFORE, MEMBERS, REFEREE, SEAT, WRITERS

RULES = {
    **dict.fromkeys(["entry_suggestions", "entry_picture_new"], (WRITERS, "campaign")),
    **dict.fromkeys(["journal_pictures", "tonight_shown"], (MEMBERS, "campaign")),
    "tonight_shown_stop": (REFEREE, "campaign"),
    "entry_tap": (WRITERS, "entry"),
    "entry_show": (REFEREE, "entry"),
    "entry_picture": (MEMBERS, "picture"),
    "entry_picture_show": (REFEREE, "picture"),
    "entry_picture_delete": (SEAT, "picture"),
    "shared_entry_picture": (ANYONE, "roster_token picture"),
}
NOT_RESENT = {"tonight_shown"}  # which only a browser's own session remembers


def things(table):
    player, entry = table.holder("Mara"), table.campaign.entries.earliest("id")
    added = pictures.add_picture(player, table.campaign, *astuple(fit(picture())))
    journal.edit_entry(player, entry, {"body": f"[[Rook]] took 2d6. {picture_mark(added.tag)}"})
    return {"picture": added.uid}


def show_the_entry(w):
    showing.show_entry(w.referee, w.campaign.entries.get(uid=w.things["entry"]))


def writes(w):
    return {
        "entry_tap": {"dice": "2d6"},
        "entry_show": {},
        "entry_picture_new": {"picture": picture},
        "entry_picture_show": {},
        "entry_picture_delete": {},
        "tonight_shown_stop": {
            BEFORE: show_the_entry,
            "showing": lambda: Showing.objects.get().tag,
        },
    }
