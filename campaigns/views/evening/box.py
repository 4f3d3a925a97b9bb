"""The box under the feed, which takes dice, a table's name or a note."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from ... import access
from ...actions import notes, rolls
from ...forms.box import AS_A_NOTE, QUICK_DICE, BoxForm, NamedTool, Words
from ...models.counters import Counter
from ...queries.evening import Evening
from .. import roll_memory, tool_memory
from ..http import form_page, is_htmx
from ..identity import known_person, person_of
from ..panels import Context, Panel, Screen, come_back, show_here
from ..tools import campaigns_tools, roll_at_the_table
from .whereabouts import senders_evening, tonight_address


def _present(screen: Screen) -> Context:
    request, viewer = screen.request, screen.viewer
    if viewer is None or not (viewer.can_write and viewer.campaign.is_active):
        return {"box": None}
    names = [form.title for form in campaigns_tools(viewer, {})]
    return {
        "box": BoxForm(),
        "quick_dice": QUICK_DICE,
        "suggestions": list(dict.fromkeys([*tool_memory.recent_dice(request), *names])),
        "in_secret": roll_memory.in_secret(request),
    }


BOX = Panel("box", "feed/box.html", _present, follows=Counter.TABLES)


@form_page
def box(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    feed = tonight_address(viewer.campaign, column="feed")
    if request.method != "POST":
        return redirect(feed)
    form = BoxForm(request.POST)
    if viewer.is_referee:
        roll_memory.keep_secret_switch(request)
    if form.is_valid():
        with form.showing_refusals():
            evening = senders_evening(request, viewer)
            if remark := _carry_out(request, form, evening):
                return show_here(request, feed, box_remark=remark)
            if "quick" in request.POST and (unsent := request.POST.get("text")):
                return show_here(request, feed, box=BoxForm(initial={"text": unsent}))
            return come_back(request, feed)
    if not (viewer.can_write and viewer.campaign.is_active):
        # This viewer has no box to show it in.
        messages.error(request, form.every_error())
        return come_back(request, feed)
    return show_here(request, feed, box=form)


def _carry_out(request: HttpRequest, form: BoxForm, evening: Evening) -> str:
    """Return a remark on how the text was taken, if that wasn't plain."""
    person, campaign, session = known_person(request), evening.campaign, evening.session
    faces, secret = form.cleaned_data["faces"], form.cleaned_data["secret"]
    match form.meaning(campaigns_tools(evening.viewer, tool_memory.options(request))):
        case Words(text):
            notes.write_note(person, campaign, text, secret=secret, session=session)
        case NamedTool(tool, is_named_in_full):
            roll_at_the_table(person, evening, tool, faces, secret=secret)
            if not is_named_in_full:
                return f"Rolled “{tool.title}”. {AS_A_NOTE}"
        case dice:
            label = form.cleaned_data["label"]
            rolls.roll_dice(
                person, campaign, dice, label=label, faces=faces, secret=secret, session=session
            )
            if "quick" not in request.POST:
                tool_memory.keep_dice(request, form.cleaned_data["text"])
    return ""


@require_POST
def switch_secret(request: HttpRequest, uid: str) -> HttpResponse:
    """Keep the switch as it was just set, even if nothing is rolled before the next page."""
    viewer = access.campaign(person_of(request), uid, referee=True)
    roll_memory.keep_secret_switch(request)
    if is_htmx(request):
        return HttpResponse(status=204)
    return come_back(request, tonight_address(viewer.campaign))
