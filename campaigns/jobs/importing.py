from typing import Any

from django.utils.text import capfirst

from rules.engine.refusal import Refusal

from .. import access
from ..actions import imports
from ..actions.arrivals import clear_arrivals
from ..actions.import_undo import undo_import
from ..actions.job_runs import Outcome
from ..actions.jobs import Order
from ..exchange import reading, seats
from ..exchange.progress import Tell
from ..forms.imports import OptionsForm
from ..models import Person, Upload
from ..models.base import MAX_NAME
from ..presenters.imports import present_campaign
from ..queries.records import LOG, dump

MOST_PROBLEMS = 500
READING = "Reading the file"


def preview(person: Person, order: Order, tell: Tell) -> Outcome:
    """Say what importing would lead to, in plain values for the preview's page."""
    tell(READING)
    try:
        upload, read, questions = _read(person, order)
    except Refusal as refusal:
        return Outcome({"refusal": capfirst(str(refusal))})
    is_new = upload.onto is None
    shown = [
        present_campaign(each, only_new=not is_new) for each in read.campaigns if not read.errors
    ]
    summary = {
        "kind": read.kind,
        "errors": len(read.errors),
        "problem_count": len(read.problems),
        "problems": [
            {"text": str(problem), "is_error": problem.is_error}
            for problem in read.problems[:MOST_PROBLEMS]
        ],
        "more_problems": max(len(read.problems) - MOST_PROBLEMS, 0),
        "columns": [
            {"heading": each.heading, "meaning": each.meaning, "example": each.example}
            for each in read.columns
        ],
        "characters": [{"name": each.name, "level": each.level} for each in read.characters],
        "campaigns": [
            vars(each) | {"roster": [row._asdict() for row in each.roster]} for each in shown
        ],
        "has_campaigns": bool(read.campaigns),
        "adds_nothing": not read.characters and not any(each.counts or is_new for each in shown),
        "unclear_date": read.unclear_date,
        "lacks_outcomes": read.lacks_outcomes,
        "seat_questions": questions,
    }
    return Outcome({"reading": summary})


def store(person: Person, order: Order, tell: Tell) -> Outcome:
    if _upload(person, order).done:
        # An earlier run stored it, and was killed before it could say so.
        return Outcome()
    tell(READING)
    upload, read, _ = _read(person, order)
    if read.errors:
        raise Refusal(str(read.errors[0]))
    if read.unclear_date and not OptionsForm(order.arguments).chosen().get("date_order"):
        raise Refusal(f"Say whether the day or the month is first in “{read.unclear_date}”.")
    characters = [character.to_store() for character in read.characters]
    for done in imports.import_upload(person, upload, read.campaigns, characters, read.levels):
        tell("Saving", done)
    return Outcome()


def undo(person: Person, order: Order, tell: Tell) -> Outcome:
    tell("Taking it out again")
    undo_import(person, _upload(person, order))
    return Outcome()


def clear(person: Person, order: Order, tell: Tell) -> Outcome:
    clear_arrivals()
    return Outcome()


def _upload(person: Person, order: Order) -> Upload:
    assert order.upload
    upload, _ = access.upload(person, order.upload.uid)
    return upload


def _read(person: Person, order: Order) -> tuple[Upload, reading.Reading, list[dict[str, Any]]]:
    """Return the upload, what it holds under the order's options, and any questions of seats."""
    upload, form = _upload(person, order), OptionsForm(order.arguments)
    log = dump(access.member(person, upload.onto, referee=True), LOG) if upload.onto else None
    options = reading.Options(**form.chosen(), owner=person.name[:MAX_NAME])
    read = reading.read(bytes(upload.content), options, log)
    if upload.onto and read.kind == reading.OWN_FILES:
        raise Refusal("only a spreadsheet can be added to a campaign. Import this from Campaigns.")
    questions = form.seat_questions(read)
    if questions:
        chosen = [int(question["chosen"]) for question in questions]
        read.campaigns = list(map(seats.owned_from, read.campaigns, chosen))
    return upload, read, questions
