"""Stored fights, as the engine takes them."""

from dataclasses import dataclass, replace

from django.db.models import QuerySet, Value

from rules.engine.combat import state

from ..access import Viewer
from ..models import Campaign, Character, Combatant, Fight, OwnMonster, Session, ShipCombat, Step
from .aboard import Venue, venue_of
from .characters import party
from .versions import Facts


@dataclass(frozen=True)
class Loaded:
    fight: Fight
    rows: dict[str, Combatant]  # by the key of its fighter
    state: state.Fight
    venue: Venue | None = None  # the ship that it is on

    def player_of(self, key: str) -> int | None:
        character = self.rows[key].character
        return character.player_id if character else None


def live_fight(campaign: Campaign, table: int) -> Fight | None:
    return campaign.fights.filter(state=Fight.State.LIVE, table=table).first()


def fight_of(character: Character) -> Fight | None:
    """Return the fight under way that this character is in."""
    live = Fight.objects.filter(state=Fight.State.LIVE, combatants__character=character)
    return live.select_related("campaign").last()


def load(fight: Fight) -> Loaded:
    """A character that has died, retired or left since it was added is left out."""
    every = fight.combatants.select_related("character__player__campaign", "own_monster")
    rows = {
        row.uid: row
        for row in every.prefetch_related("character__items")
        if row.character is None or can_fight(row.character)
    }
    venue = venue_of(fight, fight.aboard)
    fighters = tuple(_placed(_fighter(row), venue) for row in rows.values())
    return Loaded(fight, rows, state.Fight(fighters, fight.round, fight.first, fight.turn), venue)


def _placed(fighter: state.Fighter, venue: Venue | None) -> state.Fighter:
    if venue and venue.crew == fighter.side:
        return replace(fighter, hindrances=venue.hindrances)
    return fighter


def with_earlier_timers(loaded: Loaded) -> state.Fight:
    """An effect that is still on from a character's last fight has at most the time it had left."""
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


def _fighter(row: Combatant) -> state.Fighter:
    conditions = tuple(map(state.Condition._make, row.conditions))
    if character := row.character:
        kit = character.kit
        on = {effect.key for effect in kit.effects}  # one may have been switched off on the sheet
        conditions = tuple(c for c in conditions if not c.is_timer or c.slug in on)
        own: Facts = {"name": character.name, "hp": character.hp, "max_hp": character.max_hp}
        own["kit"] = kit
    else:
        own = {name: getattr(row, name) for name in ("name", "hp", "max_hp", "monster")}
    progress = {name: getattr(row, name) for name in ("weapon_type", "spent", "extra_spent")}
    return state.Fighter(row.uid, conditions=conditions, **own, **progress)


def fights(viewer: Viewer) -> QuerySet[Fight]:
    every = viewer.campaign.fights.exclude(state=Fight.State.DELETED).order_by("-id")
    return every if viewer.is_referee else every.filter(state__in=Fight.SHOWN_TO_PLAYERS)


def under_way(campaign: Campaign) -> list[tuple[str, str, str]]:
    """The route, address and name of a live fight and a live ship combat, in one query."""
    fight = campaign.fights.filter(state=Fight.State.LIVE).values_list(
        Value("fight"), "uid", "name"
    )
    ships = campaign.ship_combats.filter(ending="")
    return list(fight.union(ships.values_list(Value("ship_combat"), "uid", "foe_name")))


def steps(owner: Fight | ShipCombat, viewer: Viewer) -> QuerySet[Step]:
    """The newest first. For players, the referee's lines are never even loaded."""
    every = owner.steps.order_by("-id")
    return every if viewer.is_referee else every.exclude(public=[]).defer("lines")


def likely_party(campaign: Campaign) -> list[Character]:
    """Those who are playing now; failing that, whoever played last and is ready."""
    built = party(campaign)
    if tonight := built.filter(attendance__session__state=Session.State.LIVE, attendance__fate=""):
        return list(tonight)
    last = campaign.sessions.filter(state=Session.State.CLOSED).order_by("position").last()
    played = set(last.attendance.values_list("character", flat=True)) if last else set()
    each_players: dict[int | None, Character] = {}
    for character in built.filter(rest=0):
        if character.player_id not in each_players or character.pk in played:
            each_players[character.player_id] = character
    return list(each_players.values())


def own_monsters(campaign: Campaign) -> list[OwnMonster]:
    return sorted(campaign.monsters.filter(deleted=None), key=lambda own: own.name.casefold())


def monster_facts(own: OwnMonster) -> Facts:
    return {"name": own.name, **own.stats}
