"""A referee's private notes, which `scratchpad.js` saves as they are typed."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from ... import access
from ...actions.scratchpad import save_scratchpad
from ...forms.scratchpad import ScratchpadForm
from ...models.counters import Counter
from ...queries.scratchpad import checksum, scratchpad_seat, scratchpad_text
from ..identity import known_person
from ..panels import Context, Panel, Screen, come_back, show_here
from .whereabouts import tonight_address


def _present(screen: Screen) -> Context:
    if screen.viewer is None or not screen.viewer.is_referee:
        return {}
    text = scratchpad_text(screen.viewer)
    return {
        "scratchpad_seat": scratchpad_seat(screen.viewer),
        "scratchpad_text": text,
        "scratchpad_form": ScratchpadForm(None, text),
    }


@require_POST
def save(request: HttpRequest, uid: str) -> HttpResponse:
    """Save the notes. The script asks for JSON, so that saving redraws nothing."""
    person, form = known_person(request), ScratchpadForm(request.POST)
    campaign = access.campaign(person, uid, referee=True).campaign
    is_from_script = request.headers.get("Accept") == "application/json"
    tonight = tonight_address(campaign, column="feed")
    if "text" not in request.POST:
        return come_back(request, tonight)
    if form.is_valid():
        with form.showing_refusals():
            typed, seen = form.cleaned_data["text"], form.cleaned_data["seen"].split()
            saved = save_scratchpad(person, campaign, typed, seen)
            if not is_from_script:
                return come_back(request, tonight)
            version = {"seen": checksum(saved.text), "revision": saved.revision}
            return JsonResponse(version | {"added": saved.added})
    if is_from_script:
        return JsonResponse({"refusal": form.every_error()}, status=422)
    return show_here(request, tonight, scratchpad_form=form)


SCRATCHPAD = Panel("scratchpad", "prep/scratchpad.html", _present, follows=Counter.SCRATCHPAD)
PANELS = (SCRATCHPAD,)
