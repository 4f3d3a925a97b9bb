"""Making and changing a site as a whole. All of it is the referee's secret."""

from dataclasses import replace

from django.utils import timezone

from rules.engine.dice import Dice
from rules.engine.refusal import Refusal
from rules.engine.sites import site as engine
from rules.engine.sites.colossus import roll_colossus
from rules.engine.sites.geometry import PIN, as_pins
from rules.engine.sites.measures import USUAL_DANGER, USUAL_SIZE
from rules.engine.sites.rerolls import Reroller, words_in

from .. import access
from ..models import Campaign, Fight, Person, Site, SitePicture
from ..models.base import FIRST_TABLE
from ..models.kinds import Kind
from ..models.sites import MAX_SITES
from ..queries.sites import Loaded, load, party_to_fit, sites
from ..queries.versions import Facts, Version, merge
from .dice import fair_dice
from .edits import update
from .one_use import repeat_gives_first_result, repeat_gives_nothing
from .site_storage import on_site, record_edit, store
from .writing import in_campaign, tidy_name

SITES_AVOIDED = 10  # A new site's words differ from those of so many before it.
MAP_SIDE = 1_000  # An uploaded map's longer side, in the units in which rooms are placed.
FACT_NAMES = {
    "name": "name",
    "guarded": "charge",
    "went_wrong": "calamity",
    "reason": "reason to go",
    "occupants": "occupants",
    "wanderers": "wanderers",
}


def roll_site(
    person: Person,
    campaign: Campaign,
    size: str = USUAL_SIZE,
    danger: str = USUAL_DANGER,
    *,
    kind: str = "",
    table: int = FIRST_TABLE,
    dice: Dice = fair_dice,
) -> Site:
    """Return a new Colossus, fitted to this table's party. It is rolled outside the lock."""
    viewer = access.member(person, campaign, referee=True)
    earlier = "\n".join(words_in(load(site).chart.plan) for site in sites(viewer)[:SITES_AVOIDED])
    party, rulebook = party_to_fit(campaign, table), campaign.rulebook
    plan = roll_colossus(
        dice, size, danger, kind=kind, party=party, rulebook=rulebook, earlier=earlier
    )
    return add_site(person, campaign, plan)


def start_empty(person: Person, campaign: Campaign, name: str) -> Site:
    return add_site(person, campaign, engine.Site(name=tidy_name(name), kind=Site.Kind.OTHER))


@repeat_gives_first_result
def add_site(person: Person, campaign: Campaign, plan: engine.Site) -> Site:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        if sites(viewer).count() >= MAX_SITES:
            raise Refusal(f"A campaign can have at most {MAX_SITES} sites. Delete one first.")
        loaded = Loaded(Site(campaign=viewer.campaign))
        store(loaded, plan)
        writer.record(Kind.SITE_EDIT, f"Added the site “{plan.name}”")
        return loaded.site


def site_facts(site: Site) -> Facts:
    return {name: getattr(site, name) for name in (*FACT_NAMES, "entrance", "heart")}


def edit_site(person: Person, site: Site, typed: Facts, seen: Version | None = None) -> None:
    with on_site(person, site) as (writer, loaded):
        facts = merge(seen, typed, site_facts(loaded.site))
        for name in ("entrance", "heart"):
            if facts[name] and facts[name] not in loaded.rooms:
                raise Refusal(f"Room {facts[name]} has been removed.", name)
        update(loaded.site, facts)
        record_edit(writer, loaded, "Edited")


@repeat_gives_nothing
def reroll_fact(
    person: Person, site: Site, fact: str, *, table: int = FIRST_TABLE, dice: Dice = fair_dice
) -> None:
    with on_site(person, site) as (writer, loaded):
        store(loaded, reroller(loaded, table, dice).fact(fact, loaded.chart.seen, _settled(loaded)))
        record_edit(writer, loaded, f"Rolled again for the {FACT_NAMES[fact]} of")


@repeat_gives_nothing
def refit(
    person: Person, site: Site, danger: str, *, table: int = FIRST_TABLE, dice: Dice = fair_dice
) -> None:
    """Fit the fights that haven't been won to this table's party."""
    with on_site(person, site) as (writer, loaded):
        if {number for number, room in loaded.rooms.items() if room.monsters} <= _settled(loaded):
            raise Refusal(f"{loaded.site.name} has no fights left to fit.")
        store(loaded, reroller(loaded, table, dice, danger).refitted(_settled(loaded)))
        record_edit(writer, loaded, "Fitted the party's fights in")


def _settled(loaded: Loaded) -> frozenset[int]:
    """Return the rooms whose monsters must stay as they are: beaten, or being fought."""
    fighting = loaded.site.rooms.filter(fight__state=Fight.State.LIVE)
    return loaded.chart.cleared.union(fighting.values_list("number", flat=True))


def reroller(loaded: Loaded, table: int, dice: Dice, danger: str = "") -> Reroller:
    campaign, plan = loaded.site.campaign, loaded.chart.plan
    plan = replace(plan, danger=danger or plan.danger)
    return Reroller(plan, dice, campaign.rulebook, party_to_fit(campaign, table))


@repeat_gives_nothing
def delete_site(person: Person, site: Site) -> None:
    with on_site(person, site) as (writer, loaded):
        update(loaded.site, {"deleted": timezone.now()})
        record_edit(writer, loaded, "Deleted")
        if loaded.chart.seen:
            writer.announce()


@repeat_gives_nothing
def set_picture(person: Person, site: Site, jpeg: bytes, size: tuple[int, int]) -> None:
    """Give the site a map of the referee's own. With no bytes, take it away.

    A rolled deck plan gives up its hull, and its rooms become pins, to be moved to their places.
    """
    with on_site(person, site) as (writer, loaded):
        SitePicture.objects.filter(site=site).delete()
        if jpeg:
            width, height = (max(round(side * MAP_SIDE / max(size)), 1) for side in size)
            SitePicture.objects.create(site=site, jpeg=jpeg, width=width, height=height)
        verb = "Uploaded a map of" if jpeg else "Removed the map of"
        writer.record(Kind.SITE_PICTURE, f"{verb} “{loaded.site.name}”")
        plan = loaded.chart.plan
        if jpeg and any(room.width > PIN for room in plan.rooms):
            rooms = as_pins(plan.rooms, width, height)
            store(loaded, replace(plan, hull=(), markings=(), rooms=rooms))
            record_edit(writer, loaded, "Made pins of the rooms of")
