"""Handing over the file that some work has made."""

from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from rules.engine.refusal import Refusal

from ..actions.job_runs import Outcome
from ..exchange.downloads import Download
from ..exchange.responses import download, streamed_download
from ..models import Job
from ..queries.jobs import each_piece, has_expired, may_have_file


def send_file(request: HttpRequest, made: Outcome | Job) -> HttpResponseBase:
    if notices := made.result["notices"]:
        subject = made.result["subject"]
        messages.warning(request, f"About your download of {subject}: {' '.join(notices)}")
    return file_from(made)


def file_from(made: Outcome | Job, *, as_attachment: bool = True) -> HttpResponseBase:
    file = made.result["file"]
    response: HttpResponseBase
    if isinstance(made, Outcome):
        assert made.file
        response = download(
            Download(made.file, file["format"]).read(), file["name"], file["format"]
        )
    elif has_expired(made):
        raise Refusal("That file was kept for only a day. Download it afresh.")
    elif may_have_file(made):
        response = streamed_download(each_piece(made), **file)
    else:
        raise Refusal("Your seat has changed since that file was made. Download it afresh.")
    if not as_attachment:
        del response["Content-Disposition"]
    return response
