from collections.abc import Callable

from django.http import Http404
from django.utils import timezone
from django.utils.text import capfirst

from rules.engine.refusal import Refusal

from ..actions import job_runs, one_use
from ..actions.job_runs import Outcome
from ..actions.jobs import Order
from ..exchange.progress import Tell, tell_nobody
from ..models import Job, Person
from . import exporting, importing, printing

WORK: dict[Job.Kind, Callable[[Person, Order, Tell], Outcome]] = {
    Job.Kind.PREVIEW: importing.preview,
    Job.Kind.IMPORT: importing.store,
    Job.Kind.UNDO_IMPORT: importing.undo,
    Job.Kind.CLEAR_ARRIVALS: importing.clear,
    Job.Kind.CAMPAIGN_FILE: exporting.campaign_file,
    Job.Kind.WHOLE_JSON: exporting.whole_json,
    Job.Kind.SPREADSHEET: exporting.spreadsheet,
    Job.Kind.EVERYTHING: exporting.everything,
    Job.Kind.SHEETS: printing.sheets,
    Job.Kind.SCREEN: printing.screen,
    Job.Kind.SITE: printing.site,
}


def carry_out(person: Person, order: Order, tell: Tell = tell_nobody) -> Outcome:
    return WORK[order.kind](person, order, tell)


def perform(job: Job, tell: Tell = tell_nobody) -> None:
    """Do a job that has been claimed, and store what came of it."""
    order = Order(Job.Kind(job.kind), job.title, job.arguments, job.campaign, job.upload)
    try:
        with timezone.override(job.zone), one_use.using(""), job_runs.working_on(job):
            job_runs.finish(job, carry_out(job.person, order, tell))
    except Refusal as refusal:
        job_runs.refuse(job, capfirst(str(refusal)))
    except (Http404, Person.DoesNotExist):
        job_runs.refuse(job, "That is no longer there, or no longer yours.")
