from campaigns.actions.jobs import Order, place_order
from campaigns.models import Job

from .terms import HOLDER

RULES = {
    **dict.fromkeys(["job", "job_cancel", "job_file"], (HOLDER, "job")),
    "upload_undo": (HOLDER, "upload"),
}
NOT_RESENT = {"job_cancel", "upload_undo"}  # which `tests/jobs/` sends twice


def things(table):
    asker = table.seat("Mara").holders.get()
    return {"job": place_order(asker, Order(Job.Kind.EVERYTHING, "All your data"), "/data/").uid}


def writes(w):
    return {}
