"""A site's key: each room in words, for a page, a panel or a PDF."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.engine import book
from rules.engine.house_rules import HouseRules
from rules.engine.rulebook import Rulebook
from rules.engine.sites.measures import DANGERS, EXPLORING
from rules.engine.sites.site import HIDDEN, LOCKED, OPEN, Door, Group, Room, Site
from rules.engine.sites.wandering import TURN
from rules.engine.table_results import monsters_in, plural_of
from rules.engine.tools import read_table
from rules.engine.words import listed, several, signed, tell_credits, true_minus

from ..queries.sites import Chart, Exit

FACT_LABELS = {
    "guarded": "What it guarded",
    "went_wrong": "What went wrong",
    "reason": "Why go",
    "occupants": "Who is aboard",
}
_COMPASS = (
    "right",
    "lower right",
    "bottom",
    "lower left",
    "left",
    "upper left",
    "top",
    "upper right",
)


@dataclass(frozen=True)
class Way:
    """A door, as it is met from one of its rooms."""

    door: Door
    to: Room
    is_shut: bool  # still locked, or not yet found
    key_room: Room | None

    @property
    def state(self) -> str:
        if self.door.kind == OPEN:
            return ""
        opened = "unlocked" if self.door.kind == LOCKED else "hidden, found"
        return self.door.kind if self.is_shut else opened

    @property
    def icon(self) -> str:
        if not self.is_shut:
            return "door-open"
        return "lock" if self.door.kind == LOCKED else "eye-off"

    @property
    def where_key_is(self) -> str:
        if self.door.kind != LOCKED or not self.key_room:
            return ""
        key = f"Its key, {self.door.key}, is" if self.door.key else "Its key is"
        return f"{key} in room {self.key_room.number}, {self.key_room.name}."


@dataclass(frozen=True)
class KeyedRoom:
    room: Room
    roles: list[str]
    is_seen: bool
    is_cleared: bool
    is_taken: bool
    ways: list[Way]
    keys: list[Door]
    unexplored: list[str]  # where a player's map shows doors that lead on

    @property
    def monsters(self) -> str:
        return tell_monsters(self.room.monsters)

    @property
    def odds(self) -> str:
        return "" if self.room.odds is None else f"A fresh party wins {tell_odds(self.room.odds)}."

    @property
    def finds(self) -> list[str]:
        """Return a sentence for each thing that has a note, and one for all the rest."""
        things = [(several(thing.name, thing.quantity), thing.note) for thing in self.room.salvage]
        noted = [f"{name}. {note}" for name, note in things if note]
        plain = [name for name, note in things if not note]
        plain += [tell_credits(self.room.credits)] if self.room.credits else []
        return [*noted, f"{'Also: ' if noted else ''}{listed(plain)}."] if plain else noted


def keyed(chart: Chart) -> list[KeyedRoom]:
    return [keyed_room(chart, room) for room in chart.plan.rooms]


def keyed_room(chart: Chart, room: Room) -> KeyedRoom:
    plan, number = chart.plan, room.number
    roles = {"entrance": plan.entrance, "goal": plan.heart}
    ways = [
        Way(
            door,
            plan.by_number[door.beyond(number)],
            not chart.is_passable(door),
            plan.by_number.get(door.key_room or 0),
        )
        for door in plan.doors_of(number)
    ]
    unexplored = [_tell_exit(exit) for exit in chart.exits if exit.room == number]
    return KeyedRoom(
        room,
        [role for role, holder in roles.items() if holder == number],
        number in chart.seen,
        number in chart.cleared,
        number in chart.taken,
        sorted(ways, key=lambda way: (way.door.kind == HIDDEN, way.to.number)),
        list(plan.keys_in(number)),
        unexplored,
    )


def _tell_exit(exit: Exit) -> str:
    side = _COMPASS[round(exit.bearing / 360 * len(_COMPASS)) % len(_COMPASS)]
    return f"{'a locked door' if exit.is_locked else 'a door'} at the {side}"


def facts_of(plan: Site) -> list[tuple[str, str, str]]:
    """Return each fact's field, label and text."""
    return [(name, label, getattr(plan, name)) for name, label in FACT_LABELS.items()]


def tell_monsters(groups: Iterable[Group]) -> str:
    return listed(map(tell_group, groups))


def tell_group(group: Group) -> str:
    return f"{group.count} {group.name if group.count == 1 else plural_of(group.name)}"


def tell_odds(percent: int) -> str:
    """Return a chance in words. It is an estimate, so it is rounded to what a referee needs."""
    if percent >= 98:
        return "almost always"
    if percent >= 93:
        return "about 19 in 20"
    return f"about {round(percent / 10)} in 10" if percent > 5 else "almost never"


def monsters_in_site(
    plan: Site, rulebook: Rulebook, own: Sequence[book.Monster] = ()
) -> list[book.Monster]:
    """Return the monsters in a site's rooms and among its wanderers. `own` are a campaign's own."""
    names = [group.name for room in plan.rooms for group in room.monsters]
    slugs = [group.slug for room in plan.rooms for group in room.monsters]
    every = [*own, *rulebook.monsters.values()]
    known = [monster.name for monster in every]
    names += [met.name for line in plan.wanderers for met in monsters_in(line, known)]
    return [monster for monster in every if monster.slug in slugs or monster.name in names]


def stat_line(monster: book.Monster) -> str:
    parts: Sequence[str] = (
        f"Def {signed(monster.defense)}",
        f"HP {true_minus(monster.hit_points)}",
        f"BAB {signed(monster.bab)}",
        f"{monster.attack} {true_minus(monster.damage)}",
        f"Move {monster.move}",
    )
    return f"{', '.join(parts)}. {monster.notes}"


def tell_wandering(rules: HouseRules) -> str:
    if not rules.wander_on:
        return "The house rules have wanderers switched off."
    faces = "a 1" if rules.wander_on == 1 else f"1 to {rules.wander_on}"
    minutes = rules.wander_every * TURN
    return f"Every {minutes} minutes, a secret d{EXPLORING.wanderers_die} brings them on {faces}."


def wanderers_of(plan: Site) -> list[tuple[str, str]]:
    """Return each line of the wanderers' table, after the rolls that give it."""
    table = read_table("Wanderers", plan.wanderers) if plan.wanderers else None
    return [(span, text) for span, _, text in table.ranges()] if table else []


def tell_misfit(chart: Chart) -> str:
    """Return a warning if the hardest fight that is left lies outside the danger asked for."""
    left = (room for room in chart.plan.rooms if room.number not in chart.cleared)
    odds = min((room.odds for room in left if room.odds is not None), default=None)
    low, high = DANGERS[chart.plan.danger]
    if odds is None or low <= odds <= high:
        return ""
    return (
        f"No group of monsters makes a fight that is {chart.plan.danger} for this party. "
        f"It wins the hardest one here {tell_odds(odds)}."
    )


def tell_what_followed(before: Site, after: Site) -> str:
    """Return what else changed when one of a site's facts was rolled again."""
    parts = [f"room {room.number}" for room in after.rooms if room not in before.rooms]
    parts += ["the wanderers"] if after.wanderers != before.wanderers else []
    if not parts:
        return (
            "No room changed with it. Those that are seen, or in your own words, stay as they are."
        )
    return f"Changed to match: {listed(parts)}. Undo takes it all back."
