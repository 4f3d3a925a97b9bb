"""Stored fights, as the engine takes them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Q, QuerySet, Value

from rules.engine import book
from rules.engine.combat import state
from rules.engine.combat.targets import with_targets
from rules.engine.kit import Kit
from rules.engine.rulebook import Rulebook

from ..access import Viewer
from ..models import (
    Attendance,
    Campaign,
    Change,
    Character,
    Combatant,
    Fight,
    OwnMonster,
    Session,
    ShipCombat,
    Step,
)
from ..models.characters import prefetch_items
from ..models.compiled import compiled
from .aboard import Venue, venue_of
from .characters import characters_in, party
from .evening import session_at
from .versions import Facts


@dataclass(frozen=True)
class Loaded:
    fight: Fight
    rows: dict[str, Combatant]  # by the key of its fighter
    state: state.Fight
    venue: Venue | None = None  # the ship that it is on

    @property
    def characters(self) -> list[Character]:
        return [row.character for row in self.rows.values() if row.character]

    def player_of(self, key: str) -> int | None:
        character = self.rows[key].character
        return character.player_id if character else None


def live_fight(campaign: Campaign, table: int) -> Fight | None:
    return _live_at.first(campaign, table)


@compiled
def _live_at(campaign: Campaign, table: int) -> QuerySet[Fight]:
    return Fight.objects.filter(campaign=campaign, state=Fight.State.LIVE, table=table)


def fight_of(character: Character) -> Fight | None:
    """Return the fight under way that this character is in."""
    fight = _fights_of.first(character)
    return None if fight and _is_gone(character, fight.campaign_id, fight.table) else fight


@compiled
def _fights_of(character: Character) -> QuerySet[Fight]:
    live = Fight.objects.filter(state=Fight.State.LIVE, combatants__character=character)
    return live.select_related("campaign").order_by("-id")[:1]


@compiled
def _is_gone(character: Character, campaign: int, table: int) -> QuerySet[Attendance, int]:
    return _gone_from(campaign, table).filter(character=character).values_list("id", flat=True)


def gone_tonight(fight: Fight) -> QuerySet[Attendance]:
    """Return the parts of those who have died or retired tonight, or have left this table."""
    return _gone_from(fight.campaign_id, fight.table)


def _gone_from(campaign: int, table: int) -> QuerySet[Attendance]:
    tonight = Attendance.objects.filter(
        session__campaign=campaign, session__state=Session.State.LIVE
    )
    return tonight.filter(~Q(fate="") | Q(left_early=True, session__table=table))


def could_join(fight: Fight) -> QuerySet[Character]:
    """Return the built characters that aren't in the fight, and are free to be."""
    outside = party(fight.campaign).exclude(combatants__fight=fight)
    return outside.exclude(pk__in=gone_tonight(fight).values("character"))


def load(fight: Fight) -> Loaded:
    """Return a fight's rows, with the engine's state for them.

    A character that has died, retired or left since it was added is left out.
    """
    table = None if fight.state == Fight.State.ENDED else fight.table
    every = _combatants(fight, fight.campaign_id, table)
    characters = [row.character for row in every if row.character]
    for character in characters:
        if character.player and character.player.campaign_id == fight.campaign_id:
            character.player.campaign = fight.campaign
    prefetch_items(characters)
    rows = {
        row.uid: row
        for row in every
        if row.character is None or can_fight(row.character) or _has_typed_numbers(row)
    }
    venue = venue_of(fight, fight.aboard)
    keys = {row.pk: key for key, row in rows.items()}
    rulebook = fight.campaign.rulebook
    fighters = tuple(_placed(_fighter(row, keys, rulebook), venue) for row in rows.values())
    found = state.Fight(fighters, fight.round, fight.first, fight.turn, fight.morale_checks)
    # A target may have gone down by a change to its sheet, which the fight knows nothing of.
    return Loaded(fight, rows, with_targets(found) if fight.is_live else found, venue)


@compiled
def _combatants(fight: Fight, campaign: int, table: int | None) -> QuerySet[Combatant]:
    """Return all the combatants or, given the fight's table, those who haven't gone from it."""
    every = Combatant.objects.filter(fight=fight).select_related("character__player", "own_monster")
    if table is None:
        return every
    return every.exclude(character__in=_gone_from(campaign, table).values("character"))


def _placed(fighter: state.Fighter, venue: Venue | None) -> state.Fighter:
    if venue and venue.crew == fighter.side:
        return replace(fighter, hindrances=venue.hindrances)
    return fighter


def with_earlier_timers(loaded: Loaded) -> state.Fight:
    """Return the fight, with timers carried over from each character's last one.

    An effect that is still on from a character's last fight has at most the time it had left.
    """
    fight = loaded.state
    for fighter in fight.side(state.PARTY):
        fought = Combatant.objects.filter(
            character=loaded.rows[fighter.key].character, fight__state=Fight.State.ENDED
        )
        on = {effect.key for effect in fighter.kit.effects} if fighter.kit else set()
        last = fought.last() if on else None
        for slug, rounds in last.conditions if last else ():
            if slug in on and not fighter.has(slug):
                fighter = fighter.under(state.Condition(slug, rounds))
        fight = fight.with_fighter(fighter)
    return fight


def can_fight(character: Character) -> bool:
    return bool(character.character_class and not character.deleted and not character.fate)


def _has_typed_numbers(row: Combatant) -> bool:
    character = row.character
    return bool(character and row.defense is not None and not (character.deleted or character.fate))


def _fighter(row: Combatant, keys: dict[int, str], rulebook: Rulebook) -> state.Fighter:
    conditions = tuple(map(state.Condition._make, row.conditions))
    character = row.character
    own: Facts = {"name": character.name if character else row.name}
    if character and character.character_class:
        kit = character.kit
        conditions = _timed_by_the_sheet(conditions, kit)
        own |= {"hp": character.hp, "max_hp": character.max_hp, "kit": kit}
    else:
        typed = {"defense": row.defense, "bab": row.bab}
        own |= {"hp": row.hp, "max_hp": row.max_hp, "monster": row.monster}
        own |= {name: value for name, value in typed.items() if value is not None}
    own["target"] = keys.get(row.target_id or 0, "")
    progress = {name: getattr(row, name) for name in ("weapon_type", "spent", "extra_spent")}
    return state.Fighter(row.uid, conditions=conditions, tables_rules=rulebook, **own, **progress)


def _timed_by_the_sheet(
    stored: tuple[state.Condition, ...], kit: Kit
) -> tuple[state.Condition, ...]:
    """Return the conditions, with a timer for each effect that has a time left on the sheet.

    The sheet has the last word, since effects are switched there and the clock runs them down.
    """
    on = {effect.key for effect in kit.effects}
    conditions = {c.slug: c for c in stored if not c.is_timer or c.slug in on}
    for effect in kit.effects:
        if effect.minutes and not effect.is_custom:
            conditions[effect.key] = state.Condition(effect.key, state.in_rounds(effect.minutes))
    return tuple(conditions.values())


def fights(viewer: Viewer) -> QuerySet[Fight]:
    every = viewer.campaign.fights.exclude(state=Fight.State.DELETED).order_by("-id")
    return every if viewer.is_referee else every.filter(state__in=Fight.SHOWN_TO_PLAYERS)


def under_way(campaign: Campaign) -> list[tuple[str, str, str]]:
    """Return the route, address and name of a live fight and a live ship combat, in one query."""
    return _under_way(campaign)


@compiled
def _under_way(campaign: Campaign) -> QuerySet[Fight, Any]:
    fights = Fight.objects.filter(campaign=campaign, state=Fight.State.LIVE)
    ships = ShipCombat.objects.filter(campaign=campaign, ending="")
    return fights.values_list(Value("fight"), "uid", "name").union(
        ships.values_list(Value("ship_combat"), "uid", "foe_name")
    )


def steps(owner: Fight | ShipCombat, viewer: Viewer) -> QuerySet[Step]:
    """Return the steps, the newest first. For players, the referee's lines are never loaded."""
    every = owner.steps.order_by("-id")
    return every if viewer.is_referee else every.exclude(public=[]).defer("lines")


def playing_in(session: Session | None) -> list[Character]:
    """Return the characters still at a session's table, built or not, without their long texts."""
    if session is None:
        return []
    present = session.attendance.filter(fate="", left_early=False).values("character")
    return list(_in_play(session.campaign).filter(pk__in=present))


def name_only(campaign: Campaign) -> QuerySet[Character]:
    """Return the characters in play that have no numbers of their own to fight with."""
    return _in_play(campaign).filter(character_class="")


def _in_play(campaign: Campaign) -> QuerySet[Character]:
    every = characters_in(campaign).filter(player__left=None, deleted=None, fate="")
    return every.select_related("player__campaign").order_by("player__name", "id")


def name_only_outside(loaded: Loaded, tonight: Collection[Character]) -> list[Character]:
    """Return the name-only characters who could still join the fight, with tonight's first."""
    outside = name_only(loaded.fight.campaign).exclude(pk__in=[c.pk for c in loaded.characters])
    outside = outside.exclude(pk__in=gone_tonight(loaded.fight).values("character"))
    return sorted(outside, key=lambda character: character not in tonight)


def last_typed_numbers(character: Character, session: Session | None) -> Facts | None:
    """Return what one who is only a name last fought with, if they ever have.

    Their wounds last for as long as the adventure in which they got them.
    """
    begun = character.combatants.filter(fight__state__in=Fight.SHOWN_TO_PLAYERS)
    last = begun.exclude(defense=None).last()
    if last is None:
        return None
    steps_taken = Change.objects.filter(step__fight=last.fight_id)
    is_hurt = session and steps_taken.filter(during__adventure=session.adventure_id).exists()
    numbers: Facts = {name: getattr(last, name) for name in ("max_hp", "defense", "bab")}
    return numbers | {"hp": last.hp if is_hurt else last.max_hp}


def likely_party(campaign: Campaign) -> list[Character]:
    """Return the characters who are playing now, or else a ready one for each player.

    A character that played in the last session is preferred.
    """
    built = party(campaign)
    if tonight := built.filter(
        attendance__session__state=Session.State.LIVE,
        attendance__fate="",
        attendance__left_early=False,
    ):
        return list(tonight)
    last = campaign.sessions.filter(state=Session.State.CLOSED).order_by("position").last()
    played = set(last.attendance.values_list("character", flat=True)) if last else set()
    each_players: dict[int | None, Character] = {}
    for character in built.filter(rest=0):
        if character.player_id not in each_players or character.pk in played:
            each_players[character.player_id] = character
    return list(each_players.values())


def party_at(campaign: Campaign, table: int) -> list[Character]:
    """Return whom a new fight at this table is for. Some may be only names."""
    session = session_at(campaign, table)
    return playing_in(session) if session else likely_party(campaign)


def find_monster(campaign: Campaign, words: str) -> tuple[book.Monster, OwnMonster | None] | None:
    """Return the monster of this slug, uid or name, with its row if it is the campaign's own."""
    kinds: list[tuple[book.Monster, OwnMonster | None]] = [
        *((own.monster, own) for own in own_monsters(campaign)),
        *((monster, None) for monster in campaign.rulebook.monsters.values()),
    ]
    exact = (kind for kind in kinds if kind[0].slug == words)
    named = (kind for kind in kinds if kind[0].name.casefold() == words.casefold())
    # The wandering table has the book's names, though the campaign may have changed them.
    slugs = {slug for slug, m in book.MONSTERS.items() if m.name.casefold() == words.casefold()}
    renamed = (kind for kind in kinds if kind[0].slug in slugs)
    return next(exact, None) or next(named, None) or next(renamed, None)


def own_monsters(campaign: Campaign) -> list[OwnMonster]:
    return sorted(campaign.monsters.filter(deleted=None), key=lambda own: own.name.casefold())


def monster_facts(own: OwnMonster) -> Facts:
    return {"name": own.name, **own.stats}
