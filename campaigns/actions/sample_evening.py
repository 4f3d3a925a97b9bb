"""The sample campaign's latest evening, played blow by blow, and the prep for its next."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import F
from django.utils import timezone

from rules.engine.attempts import Situation
from rules.engine.combat.acting import Order
from rules.engine.combat.moves import moves
from rules.engine.combat.state import FOES, PARTY
from rules.engine.dice import Dice
from rules.engine.loot import Stack

from ..models import Campaign, Character, Fight, Person, Room, Session
from ..queries.fights import load
from . import (
    clock,
    encounters,
    exploring,
    fights,
    journal,
    loot,
    monsters,
    notes,
    plans,
    rolls,
    scratchpad,
    ships,
    sightings,
    tables,
)

Script = dict[str, Any]
Cast = Mapping[str, Character]


def play_out(person: Person, session: Session, cast: Cast, events: Sequence[Script]) -> None:
    for event in events:
        match event:
            case {"note": text}:
                notes.write_note(person, session.campaign, text)
            case {"minutes": minutes}:
                clock.advance_clock(person, session, minutes, dice=_nothing_wanders)
            case {"room": number}:
                room = Room.objects.get(site__campaign=session.campaign, number=number)
                exploring.enter(person, room, session, dice=_nothing_wanders)
            case {"who": name, "tries": attempt, "dice": faces}:
                rolls.roll_attempt(person, cast[name], attempt, Situation(), dice=_showing(faces))
            case _:
                _fight(person, _prepare(person, session.campaign, event), event["blows"])


def move_back(session: Session, by: datetime.timedelta) -> None:
    """Date a session that has just been played, and all that happened in it, to an earlier day."""
    for rows in (session.events, session.rolls, session.feed_notes, session.campaign.fights):
        rows.update(created=F("created") - by)
    times = {name: F(name) - by for name in ("created", "ended")}
    Session.objects.filter(pk=session.pk).update(date=timezone.localdate() - by, **times)


def prepare_tonight(person: Person, campaign: Campaign, cast: Cast, script: Script) -> None:
    starts = timezone.localtime().replace(minute=0, second=0, microsecond=0)
    plan = plans.plan_session(person, campaign, {"starts": starts, **script["plan"]})
    for character in map(cast.__getitem__, script["coming"]):
        assert character.player
        plans.answer(person, plan, character.player, "yes", character)
    for scene in script["scenes"]:
        plans.save_scene(person, plan, scene)
    journal.write_entry(person, campaign, script["pinned"] | {"pinned": True})
    monsters.save_monster(person, campaign, script["monster"])
    tables.save_table(person, campaign, script["table"])
    pilot = cast[script["ship"]["pilot"]]
    ships.save_ship(person, campaign, {"name": script["ship"]["name"], "pilot_id": pilot.pk})
    scratchpad.save_scratchpad(person, campaign, script["scratchpad"])
    _prepare(person, campaign, script["fight"])


def _prepare(person: Person, campaign: Campaign, script: Script) -> Fight:
    fight = encounters.prepare(person, campaign, script["name"])
    for name, hit_points in script["monsters"].items():
        monster, _ = sightings.monster_called(campaign, name)
        encounters.add_monsters(person, fight, monster.slug, len(hit_points), hit_points=hit_points)
    loot.set_loot(person, fight, [Stack(name) for name in script["loot"]], script["credits"])
    return fight


def _fight(person: Person, fight: Fight, blows: Sequence[Sequence[Any]]) -> None:
    """Play out a scripted fight.

    Each blow is its attacker, its target and its dice. The party always wins the initiative.
    """
    fights.begin(person, fight, surprise="neither", first=PARTY)
    rows = {(row.character or row).name: row for row in fight.combatants.all()}
    for attacker, target, faces in blows:
        character = rows[attacker].character
        fight.refresh_from_db()
        if fight.turn != (PARTY if character else FOES):
            fights.next_turn(person, fight, fight.moment, first=PARTY)
        state = load(fight).state
        actor = state.find(rows[attacker].uid)
        assert actor
        order = Order(actor.key, moves(state, actor, None)[0].attempt.key, (rows[target].uid,))
        fights.act(person, fight, order, dice=_showing(faces))
    fights.end(person, fight)
    loot.give_all(person, fight)


def _nothing_wanders(sides: int) -> int:
    return sides


def _showing(faces: Sequence[int]) -> Dice:
    """Return dice that fall as the script says."""
    left = iter(faces)
    return lambda sides: next(left)
