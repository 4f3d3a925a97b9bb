"""A campaign as plain rows, which is what its file holds and what an import inserts.

Rows point at each other by `id`. What the fold derives is left out, and so is every token.
"""

from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Field, ForeignKey, Model, Q, QuerySet

from rules.engine.packs.compiling import rulebook_of
from rules.engine.packs.pack import Pack
from rules.engine.refusal import Refusal
from rules.engine.rulebook import Rulebook

from .. import models
from ..access import Viewer
from ..models import Campaign, Fight, Session
from ..models.base import MAX_CHARACTERS, MAX_PLAYERS, MAX_SESSIONS
from ..models.characters import BUILD_FIELDS, TEXT_FIELDS
from ..models.items import DESIGN
from ..models.packs import rulebook_for
from ..models.plans import Series
from . import site_secrets
from .activity import SEEN_BY_AUTHOR
from .pictures import tags_seen_by
from .secret_passages import public_text
from .showings import STILL_PUBLIC
from .snapshot import snapshot

Row = dict[str, Any]
Records = dict[str, list[Row]]


@dataclass(frozen=True)
class Section:
    model: type[Model]
    paths: str  # from a row to its campaign; any one of them
    names: str

    @cached_property
    def fields(self) -> "dict[str, Field[Any, Any]]":
        by_name = {field.name: field for field in self.model._meta.fields}
        return {name: by_name[name] for name in self.names.split()}

    @cached_property
    def links(self) -> dict[str, str]:
        """Return the section that each link points into."""
        sections = {section.model: name for name, section in SECTIONS.items()}
        return {
            name: sections[field.related_model]  # type: ignore[index]
            for name, field in self.fields.items()
            if isinstance(field, ForeignKey)
        }

    @cached_property
    def late_links(self) -> dict[str, str]:
        """Return the links into this section or a later one, which an import fills in last."""
        order = list(SECTIONS.values())
        later = [name for name in SECTIONS if order.index(SECTIONS[name]) >= order.index(self)]
        return {link: into for link, into in self.links.items() if into in later}

    def rows_of(self, campaign: Campaign) -> QuerySet[Any]:
        inside = Q(*((path, campaign.pk) for path in self.paths.split()), _connector=Q.OR)
        return self.model._default_manager.filter(inside).order_by("pk")


_SHEET = " ".join((*BUILD_FIELDS, *TEXT_FIELDS))
_VIA_SESSION, _VIA_CHARACTER = "session__campaign", "character__player__campaign"
_VIA_SITE = "site__campaign"
# An import inserts the sections in this order. A link to a row that comes later may be null.
SECTIONS = {
    "campaign": Section(
        Campaign,
        "pk",
        "name state kind house_rules quirk_table downtime_table earlier_sessions is_sample purse "
        "packs pack_id market_closed prices discord_topics reminder_hours",
    ),
    "players": Section(models.Player, "campaign", "name role left created plays_next"),
    "scratchpads": Section(models.Scratchpad, "player__campaign", "player text"),
    "characters": Section(
        models.Character,
        "player__campaign",
        f"player {_SHEET} intended_class set_aside wounds rest_die credits effects epitaph "
        "own_quirks portrait_tag deleted emblem colour grants",
    ),
    "portraits": Section(models.Portrait, _VIA_CHARACTER, "character jpeg"),
    "items": Section(
        models.Item,
        f"{_VIA_CHARACTER} stash",
        f"character quantity equipped state {' '.join(DESIGN)}",
    ),
    "adventures": Section(models.Adventure, "campaign", "name"),
    "series": Section(Series, "campaign", "weeks starts first_week zone title notes seat_cap"),
    "sessions": Section(
        Session,
        "campaign",
        "adventure position number skipped state outcome date starts title notes same_evening "
        "house_rules created plan_notes seat_cap series series_week table referee purse minutes "
        "ended recap",
    ),
    "attendance": Section(
        models.Attendance, _VIA_SESSION, "session character player level overridden fate left_early"
    ),
    "left_out": Section(Session.left_out.through, _VIA_SESSION, "session character"),
    "checks": Section(
        models.Check,
        _VIA_SESSION,
        "session character state face typed level streak threshold broke rest_die rest rest_typed "
        "quirk unseen",
    ),
    "adjustments": Section(
        models.Adjustment, "campaign", "after character streak rest adventures fate player reason"
    ),
    "answers": Section(models.Answer, _VIA_SESSION, "session player reply character place_in_line"),
    "scenes": Section(models.Scene, _VIA_SESSION, "session title wins loses runs stays_out"),
    "entries": Section(
        models.Entry,
        "campaign",
        "author kind title body secret session character created deleted pinned",
    ),
    "rolls": Section(
        models.Roll,
        "campaign",
        "character author character_name lines typed healing secret created monsters during "
        "made_offline",
    ),
    "notes": Section(models.Note, "campaign", "session author text secret withdrawn created"),
    "monsters": Section(models.OwnMonster, "campaign", "name stats deleted"),
    "tables": Section(models.OwnTable, "campaign", "name lines secret"),
    "fights": Section(
        Fight,
        "campaign",
        "name state round first turn created aboard table morale_checks loot loot_credits",
    ),
    "combatants": Section(
        models.Combatant,
        "fight__campaign",
        "fight character book_monster own_monster name hp max_hp weapon_type conditions spent "
        "extra_spent defense bab target",
    ),
    "sites": Section(
        models.Site,
        "campaign",
        "name kind danger guarded went_wrong reason occupants factions wanderers hull markings "
        "entrance heart created deleted",
    ),
    "site_pictures": Section(models.SitePicture, _VIA_SITE, "site jpeg width height"),
    "rooms": Section(
        models.Room,
        _VIA_SITE,
        "site number name x y width height zone text monsters doing odds hazard wonder "
        "hiding_place salvage credits seen cleared taken note fight",
    ),
    "doors": Section(
        models.Door,
        _VIA_SITE,
        "site number start end kind text key key_room key_place key_taken opened",
    ),
    "expeditions": Section(
        models.Expedition, "campaign", "table room session checked_at wanderers"
    ),
    "links": Section(
        models.Link,
        "entry__campaign",
        "entry name secret removed character target_entry site session own_monster book_monster",
    ),
    "pictures": Section(models.Picture, "campaign", "tag uploader jpeg width height"),
    "showings": Section(models.Showing, "campaign", "tag table entry picture ended created"),
    "ships": Section(models.Ship, "campaign", "name pilot damage"),
    "ship_combats": Section(
        models.ShipCombat,
        "campaign",
        "round ending fight created choice edge deciding foe_name foe_bonus foe_crew foe_repairs "
        "foe_damage foe_choice foe_edge foe_deciding",
    ),
    "crew": Section(models.CrewMember, "combat__campaign", "combat character has_repaired"),
    "steps": Section(
        models.Step,
        "fight__campaign ship_combat__campaign",
        "fight ship_combat lines public moves_on undone",
    ),
    "changes": Section(
        models.Change,
        "campaign",
        "author character session kind summary before after secret part_of undone created during "
        "step note room",
    ),
}
# All that the roster and the spreadsheets need.
LOG = (
    "campaign",
    "players",
    "characters",
    "adventures",
    "series",
    "sessions",
    "attendance",
    "left_out",
    "checks",
    "adjustments",
)
_SHOWN_FIGHT = Q(fight__state__in=Fight.SHOWN_TO_PLAYERS)
_NOTHING = Q(pk=None)
_SHOWN_TO_PLAYERS = {
    "portraits": Q(character__deleted=None),
    "items": Q(character__deleted=None),
    "scratchpads": _NOTHING,
    "scenes": _NOTHING,
    "entries": Q(secret=False, deleted=None),
    "links": Q(secret=False, removed=False, entry__secret=False, entry__deleted=None),
    "showings": STILL_PUBLIC,
    "rolls": Q(secret=False),
    "notes": Q(secret=False, withdrawn=False),
    "monsters": _NOTHING,
    "tables": Q(secret=False),
    "fights": Q(state__in=Fight.SHOWN_TO_PLAYERS),
    "combatants": _SHOWN_FIGHT & Q(character__isnull=False),
    **site_secrets.SHOWN_TO_PLAYERS,
    "steps": (_SHOWN_FIGHT | Q(fight=None)) & ~Q(public=[]),
    "changes": Q(secret=False) & ~Q(part_of__secret=True) & ~Q(kind__in=SEEN_BY_AUTHOR),
}


def blank_row(section: str) -> Row:
    return {name: field.get_default() for name, field in SECTIONS[section].fields.items()}


def check_limits(records: Mapping[str, Sized]) -> None:
    limits = {"players": MAX_PLAYERS, "characters": MAX_CHARACTERS, "sessions": MAX_SESSIONS}
    for name, most in limits.items():
        rows: Any = records[name]
        if name == "players":
            rows = [row for row in rows if not row["left"]]
        if len(rows) > most:
            raise Refusal(f"that would be over a campaign's limit of {most:,} {name}.")


def dump(viewer: Viewer, sections: Iterable[str] = SECTIONS) -> Records:
    """Return the rows as they stood at one moment, with database keys for ids.

    Only a referee's hold the secrets.
    """
    with snapshot():
        return {name: list(each_row(viewer, name)) for name in sections}


def each_row(viewer: Viewer, section: str, *, newest_first: bool = False) -> Iterator[Row]:
    """Yield one section of `dump`, reading a few rows at a time. Call it inside a `snapshot`."""
    rows = _rows(viewer, section, "-pk" if newest_first else "pk")
    if viewer.is_referee:
        return rows
    public = (row | _in_place_of_secrets(viewer, section, row) for row in rows)
    return site_secrets.without_secrets(section, public)


def _rows(viewer: Viewer, section: str, order: str) -> Iterator[Row]:
    rows = SECTIONS[section].rows_of(viewer.campaign).order_by(order)
    if not viewer.is_referee:
        rows = rows.filter(_SHOWN_TO_PLAYERS.get(section, Q()))
    if section == "pictures":
        rows = rows.filter(tag__in=tags_seen_by(viewer))
    if section == "scratchpads" and not viewer.is_owner:  # whose file is the campaign's backup
        rows = rows.filter(player__in=viewer.seats)
    names = tuple(SECTIONS[section].fields)
    at_once = 5 if "jpeg" in names else 50
    for values in rows.values_list("pk", *names).iterator(chunk_size=at_once):
        row = dict(zip(("id", *names), values, strict=True))
        if section == "campaign":  # A digest means nothing on another site.
            row["packs"] = [pack.data() for pack in rulebook_for(row["packs"]).packs]
        elif section == "sessions" and row["state"] not in Session.NUMBERED:
            row["number"] = 0  # What is stored is some other session's.
        yield row


def packs_in(records: Records) -> tuple[Pack, ...]:
    return tuple(map(Pack.of, records["campaign"][0]["packs"]))


def rulebook_in(records: Records) -> Rulebook:
    return rulebook_of(packs_in(records))


def _in_place_of_secrets(viewer: Viewer, section: str, row: Row) -> Row:
    match section:
        case "characters":
            hidden = TEXT_FIELDS if row["deleted"] else ("private_notes",)
            texts = () if viewer.acts_for(row["player"]) else hidden
            return dict.fromkeys((*texts, "portrait_tag") if row["deleted"] else texts, "")
        case "entries":
            return {"pinned": False, "body": public_text(row["body"])}
        case "rolls":
            return {"monsters": []}  # which would tell of a referee's own
        case "fights":
            return {"loot": [], "loot_credits": 0}
        case "steps":
            return {"lines": row["public"]}
        case "ship_combats" if not row["choice"]:
            return {"foe_choice": ""}
    return {}


def renumbered(records: Records) -> Records:
    """Return the rows with ids from 1, so that a file doesn't depend on its database.

    A link to a row that was left out becomes null.
    """
    return {name: list(rows) for name, rows in each_renumbered(records)}


def each_renumbered(records: Mapping[str, Iterable[Row]]) -> Iterator[tuple[str, Iterator[Row]]]:
    """Yield the sections of `renumbered`, holding only the ids of rows that links can point at."""
    targets = {into for name in records for into in SECTIONS[name].links.values()}
    ids = {name: {row["id"]: n for n, row in enumerate(records[name], 1)} for name in targets}

    def rows_of(name: str) -> Iterator[Row]:
        links = SECTIONS[name].links.items()
        for number, row in enumerate(records[name], 1):
            yield row | {"id": number} | {link: ids[into].get(row[link]) for link, into in links}

    return ((name, rows_of(name)) for name in records)
