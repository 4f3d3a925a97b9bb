from .. import access
from ..access import Viewer
from ..actions.job_runs import Outcome
from ..actions.jobs import Order
from ..exchange import downloads
from ..exchange.downloads import Download
from ..exchange.progress import Tell
from ..exchange.shelf import size_of
from ..models import Person


def viewer_for(person: Person, order: Order) -> Viewer:
    assert order.campaign
    return access.member(person, order.campaign)


def as_outcome(made: Download, name: str) -> Outcome:
    """Return a download as a job's outcome.

    A download leaves the page as it is, so the file's name must say if it was shortened.
    """
    file = {
        "name": f"{name} (shortened)" if made.is_shortened else name,
        "format": made.format,
        "size": size_of(made.file),
    }
    return Outcome({"file": file, "subject": name, "notices": made.notices}, made.file)


def campaign_file(person: Person, order: Order, tell: Tell) -> Outcome:
    viewer = viewer_for(person, order)
    made = downloads.campaign_download(viewer, complete=order.arguments["complete"], tell=tell)
    return as_outcome(made, viewer.campaign.name)


def whole_json(person: Person, order: Order, tell: Tell) -> Outcome:
    viewer = viewer_for(person, order)
    return as_outcome(downloads.whole_json(viewer, tell), viewer.campaign.name)


def spreadsheet(person: Person, order: Order, tell: Tell) -> Outcome:
    viewer, table = viewer_for(person, order), order.arguments["table"]
    tell("Writing the spreadsheet")
    made = downloads.spreadsheet_download(viewer, table, order.arguments["format"])
    return as_outcome(made, f"{viewer.campaign.name} {table}")


def everything(person: Person, order: Order, tell: Tell) -> Outcome:
    made = downloads.everything_download(person, complete=order.arguments["complete"], tell=tell)
    return as_outcome(made, "My Star Lite data")
