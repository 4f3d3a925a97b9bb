"""The stage's Tables tab."""

from django.urls import reverse

from ...models.counters import Counter
from ...presenters.quick_rolls import present_quick_rolls
from .. import roll_memory, tool_memory
from ..panels import Context, Panel, Screen
from ..quick_rolls import EARLIER, PICK
from ..tools import ToolCard, campaigns_tools

# Past this many of the campaign's own results, a table's odds are drawn only when asked for.
MOST_ODDS_DRAWN = 300


def _present(screen: Screen) -> Context:
    request, viewer = screen.request, screen.viewer
    assert viewer
    sent: ToolCard | None = screen.shown.get("sent_card")
    cards, results = [], 0
    for form in campaigns_tools(viewer, tool_memory.options(request)):
        card = sent if sent and sent.form.slug == form.slug else ToolCard(form)
        if form.own:
            results += len(form.own.lines)
            card.is_open |= form.slug == screen.query.get("odds")
            card.has_odds_drawn = results <= MOST_ODDS_DRAWN or card.is_open
        cards.append(card)
    return {
        "cards": cards,
        "tools_address": reverse("campaign_tools", args=[viewer.campaign.uid]),
        "in_secret": roll_memory.in_secret(request),
    }


def _present_quick_rolls(screen: Screen) -> Context:
    viewer = screen.viewer
    assert viewer
    if not viewer.is_referee:
        return {}
    return {
        "quick": present_quick_rolls(
            screen.query.get(PICK, ""), viewer.campaign, screen.query.get(EARLIER, "")
        ),
        "quick_address": reverse("quick_roll", args=[viewer.campaign.uid]),
    }


TABLES = Panel("tables", "tools/stage.html", _present, follows=Counter.TABLES, reads=("odds",))
QUICK_ROLLS = Panel("quick-rolls", "quick_rolls/panel.html", _present_quick_rolls, reads=(PICK,))
PANELS = (TABLES, QUICK_ROLLS)
