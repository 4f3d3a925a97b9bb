"""What a campaign's live stream says."""

import json

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from ..queries.campaigns import Progress, progress_of

# The counters are sent only on request, since a script may take every `data` line for a number.
COUNTERS = "counters"


def as_events(progress: Progress, *, retry: int, with_counters: bool) -> str:
    """Return server-sent events. `retry` is how many milliseconds a browser waits to reconnect."""
    events = f"retry: {retry}\ndata: {progress.revision}\n\n"
    if with_counters:
        events += f"event: {COUNTERS}\ndata: {json.dumps(progress.counters)}\n\n"
    return events


@require_safe
def poll(request: HttpRequest, uid: str) -> HttpResponse:
    """Answer with one event, in place of the live stream on a server that has none."""
    if (progress := progress_of([uid]).get(uid)) is None:
        raise Http404
    events = as_events(progress, retry=2000, with_counters=COUNTERS in request.GET)
    return HttpResponse(events, content_type="text/event-stream")
