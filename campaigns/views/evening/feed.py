"""Everything that happens, and the box that adds to it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from ... import access
from ...actions import rolls
from ...forms.rolls import TrayForm
from ...models.counters import Counter
from ..http import form_page, posted
from ..identity import known_person
from ..panels import Panel

FEED = Panel("feed", "feed/feed.html", lambda screen: {}, follows=Counter.FEED)
BOX = Panel("box", "feed/box.html", lambda screen: {})
PANELS = (
    FEED,
    BOX,
)


@form_page
def log(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), TrayForm(posted(request))
    viewer = access.campaign(person, uid)
    if form.is_valid():
        rolls.roll_dice(person, viewer.campaign, **form.cleaned_data)
    return redirect("tonight", uid)
