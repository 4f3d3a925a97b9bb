"""Template tags for the Fight tab, and for the buttons that lead to it from other pages."""

from weakref import WeakKeyDictionary

from django.http import HttpRequest
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString

from ..models import Campaign, Session
from ..presenters.fight_rows import Speaker, present_speakers
from ..queries.campaigns import seats_of
from ..queries.fights import party_at
from .identity import person_of
from .panel_tags import here

# A feed can offer many reactions, which one query serves.
_speakers: WeakKeyDictionary[HttpRequest, list[Speaker]] = WeakKeyDictionary()


def fight_pick(context: Context, **picks: object) -> SafeString:
    """Return the attributes of a link that changes what the Fight tab shows."""
    address = here(context, stage="fight", column="stage", **picks)
    return format_html('href="{0}" hx-get="{0}"', address)


def speakers(context: Context) -> list[Speaker]:
    """Return who at the viewer's table could speak to monsters."""
    request, evening = context["request"], context["evening"]
    if request not in _speakers:
        _speakers[request] = present_speakers(party_at(evening.campaign, evening.table))
    return _speakers[request]


def campaigns_to_fight_in(context: Context) -> list[Campaign]:
    """Return the campaigns that the reader referees: the one asked for, then any in mid-session."""
    request = context["request"]
    if not hasattr(request, "user"):  # The search draws the bestiary for nobody, to read its text.
        return []
    seats = (seat for seat in seats_of(person_of(request)) if seat.is_referee)
    campaigns = list(dict.fromkeys(seat.campaign for seat in seats if seat.campaign.is_active))
    live = Session.objects.filter(campaign__in=campaigns, state=Session.State.LIVE)
    playing, asked = set(live.values_list("campaign", flat=True)), request.GET.get("campaign")
    return sorted(campaigns, key=lambda each: (each.uid != asked, each.pk not in playing))
