from rules.engine import book
from rules.engine.house_rules import SESSIONS_ATTENDED, HouseRules
from rules.engine.packs.contradictions import against_house_rules
from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..models import Campaign, Person, Player
from ..models.base import MAX_NAME, new_token
from ..models.kinds import Kind
from ..queries.campaigns import settings_facts
from ..queries.versions import Facts, Version, merge
from .edits import changed, update
from .one_use import repeat_gives_first_result
from .people import give_seat
from .roster import refold
from .writing import Writer, action_by, as_person, in_campaign, lock_campaign, tidy_name

LINKS = {"invite": "invitation", "roster": "read-only link"}


@repeat_gives_first_result
def create_campaign(
    person: Person,
    name: str,
    *,
    kind: str = Campaign.Kind.REGULAR,
    earlier_sessions: int = 0,
    key: str = "",
) -> Campaign:
    with as_person(person):
        campaign = Campaign.objects.create(
            name=tidy_name(name),
            kind=kind,
            earlier_sessions=earlier_sessions,
            house_rules={"rest_counts": SESSIONS_ATTENDED} if kind == Campaign.Kind.OPEN else {},
        )
        own_name = person.name if person.user else "Referee"
        seat = campaign.players.create(name=tidy_name(own_name[:MAX_NAME]), role=Player.Role.OWNER)
        give_seat(person, seat)
        writer = Writer(person, Viewer(campaign, (seat,)))
        writer.record(Kind.CAMPAIGN_CREATE, f"Started {campaign.name}")
        return campaign


def change_settings(
    person: Person, campaign: Campaign, typed: Facts, seen: Version | None = None
) -> None:
    """Store a campaign's settings.

    House rules apply from now on, and each logged session keeps its own.
    """
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        campaign = viewer.campaign
        stored = settings_facts(campaign)
        facts = merge(seen, typed, stored)
        rules = HouseRules.of(facts)
        rules.check()
        if rules.level_3_at != campaign.rules.level_3_at and any(
            against_house_rules(campaign.rulebook, rules)
        ):
            raise Refusal("Level 3 can't come later than this campaign's level 4.", "level_3_at")
        before, after = changed(stored, facts)
        quirks, events = facts["quirk_table"], facts["downtime_table"]
        values = {
            "name": tidy_name(facts["name"]),
            "kind": facts["kind"],
            "earlier_sessions": facts["earlier_sessions"],
            "quirk_table": [] if tuple(quirks) == book.QUIRKS else quirks,
            "downtime_table": [] if tuple(events) == book.DOWNTIME else events,
            "house_rules": {k: facts[k] for k, s in book.SETTINGS.items() if facts[k] != s.default},
        }
        if after:
            update(campaign, values)
            if "earlier_sessions" in after:
                refold(campaign)
            writer.record(
                Kind.CAMPAIGN_SETTINGS, "Changed the settings", before=before, after=after
            )


def set_link(person: Person, campaign: Campaign, link: str, *, on: bool) -> None:
    """Make a link anew or switch it off. Either way the old one stops working."""
    with in_campaign(person, campaign, referee=True, archived=True) as (writer, viewer):
        summary = f"Made a new {LINKS[link]}" if on else f"Switched the {LINKS[link]} off"
        update(viewer.campaign, {f"{link}_token": new_token() if on else None})
        writer.record(Kind.CAMPAIGN_LINK, summary)


def set_state(person: Person, campaign: Campaign, state: str) -> None:
    """Archive, delete or restore. Nothing in the campaign is lost by any of them."""
    with action_by(person):
        viewer = access.owned_campaign(person, lock_campaign(campaign, archived=True).uid)
        if state not in Campaign.State.values:
            raise Refusal("A campaign can be archived, deleted or restored.")
        before = {"state": viewer.campaign.state}
        update(viewer.campaign, {"state": state})
        verb = "Restored" if state == Campaign.State.ACTIVE else state.title()
        Writer(person, viewer).record(
            Kind.CAMPAIGN_STATE, f"{verb} the campaign", before=before, after={"state": state}
        )
