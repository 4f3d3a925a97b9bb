import io

from .. import access
from ..actions.job_runs import Outcome
from ..actions.jobs import Order
from ..exchange import sheet_formats, site_files
from ..exchange.downloads import Download
from ..exchange.paper import NoFont, screen_pdf
from ..exchange.paper.limits import MAX_SHEETS, as_many_as_fit
from ..exchange.progress import Tell
from ..forms.printing import PartyForm
from ..models import Person, SitePicture
from ..presenters import site_key
from ..presenters.sheet import present_for_paper
from ..queries.fights import own_monsters
from ..queries.sites import load
from ..queries.snapshot import snapshot
from .exporting import as_outcome, viewer_for

DRAWING = "Drawing the pages"


def sheets(person: Person, order: Order, tell: Tell) -> Outcome:
    """Make the file, or else say how many of the sheets `fit`, or that there is `no_font`."""
    viewer, asked = viewer_for(person, order), order.arguments
    tell("Reading the sheets")
    with snapshot():
        form = PartyForm(asked["choice"], viewer.campaign)
        chosen, places = form.chosen()
        characters = chosen.select_related("portrait").prefetch_related("items")
        found = as_many_as_fit(
            map(present_for_paper, characters.iterator(MAX_SHEETS)), asked["format"]
        )
    if len(found) < len(places):
        return Outcome({"fit": len(found)})
    tell(DRAWING)
    try:
        content = sheet_formats.write(found, asked["format"], asked["paper"])
    except NoFont as refusal:
        return Outcome({"no_font": str(refusal)})
    return _file(content, form.file_name(places), asked["format"])


def screen(person: Person, order: Order, tell: Tell) -> Outcome:
    campaign, paper = viewer_for(person, order).campaign, order.arguments["paper"]
    tell(DRAWING)
    pdf = screen_pdf(campaign.name, campaign.rules, campaign.quirks, paper, campaign.rulebook)
    return _file(pdf, f"{campaign.name} screen")


def site(person: Person, order: Order, tell: Tell) -> Outcome:
    found = access.site(person, order.arguments["site"]).row
    tell(DRAWING)
    loaded, campaign = load(found), found.campaign
    plan, own = loaded.chart.plan, [each.monster for each in own_monsters(campaign)]
    uploaded = SitePicture.objects.filter(site=found).first()
    pdf = site_files.as_pdf(
        plan,
        order.arguments["paper"],
        site_key.monsters_in_site(plan, campaign.rulebook, own),
        campaign.rules,
        picture=(bytes(uploaded.jpeg), uploaded.width, uploaded.height) if uploaded else None,
        notes={number: room.note for number, room in loaded.rooms.items()},
    )
    return _file(pdf, found.name)


def _file(content: bytes, name: str, format: str = "pdf") -> Outcome:
    return as_outcome(Download(io.BytesIO(content), format), name)
