from rules.engine import book
from rules.engine.house_rules import SESSIONS_ATTENDED, HouseRules
from rules.engine.refusal import Refusal

from ..access import Viewer
from ..models import Campaign, Person, Player
from ..models.base import MAX_NAME, new_token
from ..queries.campaigns import settings_facts
from ..queries.versions import Facts, Version, merge
from .people import give_seat
from .writing import Writer, as_person, changed, in_campaign, spent, tidy_name, update

LINKS = {"invite": "invitation", "roster": "read-only link"}


def create_campaign(
    person: Person,
    name: str,
    *,
    kind: str = Campaign.Kind.REGULAR,
    earlier_sessions: int = 0,
    key: str = "",
) -> Campaign:
    with as_person(person):
        if (done := spent(person, key)) and done.campaign:
            return done.campaign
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
        writer.record("campaign.create", f"Started {campaign.name}", key=key)
        return campaign


def change_settings(
    person: Person, campaign: Campaign, typed: Facts, seen: Version | None = None
) -> None:
    """House rules apply from now on: each logged session keeps its own."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        campaign = viewer.campaign
        stored = settings_facts(campaign)
        facts = merge(seen, typed, stored)
        HouseRules.of(facts).check()
        before, after = changed(stored, facts)
        if "earlier_sessions" in after and campaign.sessions.exists():
            raise Refusal("The log has begun, so its numbering is fixed.", "earlier_sessions")
        quirks = facts["quirk_table"]
        values = {
            "name": tidy_name(facts["name"]),
            "kind": facts["kind"],
            "earlier_sessions": facts["earlier_sessions"],
            "quirk_table": [] if tuple(quirks) == book.QUIRKS else quirks,
            "house_rules": {k: facts[k] for k, s in book.SETTINGS.items() if facts[k] != s.default},
        }
        if after:
            update(campaign, values)
            writer.record("campaign.settings", "Changed the settings", before=before, after=after)


def set_link(person: Person, campaign: Campaign, link: str, *, on: bool) -> None:
    """Make a link anew or switch it off. Either way the old one stops working."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        summary = f"Made a new {LINKS[link]}" if on else f"Switched the {LINKS[link]} off"
        update(viewer.campaign, {f"{link}_token": new_token() if on else None})
        writer.record("campaign.link", summary)
