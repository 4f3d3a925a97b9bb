from types import SimpleNamespace

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import (
    admissions,
    campaigns,
    characters,
    imports,
    journal,
    members,
    plans,
    profile,
    rolls,
)
from campaigns.exchange.portraits import shrink
from rules.engine.dice import parse

from ..factories import WARRIOR, PersonFactory
from ..helpers import CASES, client_for, fresh, picture
from .routes import SUBJECTS


@pytest.fixture
def world(table):
    """Return one of everything that has an address, and a client for each kind of visitor."""
    character, player = table.add("Mara", "Rook"), table.holder("Mara")
    session = table.play(character)
    campaigns.set_link(table.referee, table.campaign, "roster", on=True)
    profile.set_link(player, character, on=True)
    profile.set_portrait(player, character, shrink(picture()))
    campaign, guest = fresh(table.campaign), Client()
    guest.post(reverse("roll_character"))
    plan = plans.plan_session(table.referee, campaign, {"starts": timezone.now()})
    plans.save_scene(table.referee, plan, {"title": "Ambush"})
    journal.write_entry(player, campaign, {"kind": "recap", "title": "Hull"})
    former = table.holder("Zoë")
    members.remove_player(former, table.seat("Zoë"))
    fight = table.fight(character, foes=["mooniac"])
    newcomer = characters.create_character(player, WARRIOR)
    admissions.ask_to_join(player, newcomer, character.player)
    pack = (CASES / "pack.json").read_bytes()
    things = {
        "newcomer": newcomer.uid,
        "pack_upload": imports.keep_upload(table.referee, "pack.json", pack, campaign).uid,
        "section": "weapons",
        "rule": "knife",
        "fight": fight.uid,
        "combatant": fight.combatants.last().uid,
        "step": fight.steps.last().uid,
        "monster": table.own_monster("Grue").uid,
        "own_table": table.own_table("Loot", "A bolt").uid,
        "ship_combat": table.ship_combat(character).uid,
        "side": 0,
        "upload": imports.keep_upload(player, "log.csv", b"Player,Character", None).uid,
        "table": "log",
        "format": "csv",
        "plan": plan.uid,
        "scene": plan.scenes.get().uid,
        "entry": campaign.entries.get().uid,
        "change": session.changes.get().uid,
        "former_seat": table.seat("Zoë").uid,
        "calendar_token": character.player.calendar_token,
        "campaign": campaign.uid,
        "invite_token": campaign.invite_token,
        "roster_token": campaign.roster_token,
        "seat": character.player.uid,
        "seat_token": character.player.token,
        "character": character.uid,
        "free_character": characters.create_character(player, WARRIOR).uid,
        "session": session.uid,
        "check": session.checks.get().uid,
        "sheet_token": fresh(character).share_token,
        "item": character.items.first().uid,
        "roll": rolls.roll_dice(player, character, parse("d6")).uid,
        "level": 2,
        "link": "invite",
    }
    for subject in SUBJECTS:
        things |= subject.things(table)
    clients = {
        "visitor": Client(),
        "guest": guest,
        "stranger": client_for(PersonFactory()),
        "teammate": client_for(table.holder("Theo")),
        "player": client_for(player),
        "owner": table.client,
        "co-referee": client_for(table.holder("Idris", "referee")),
        "spectator": client_for(table.holder("Gran", "spectator")),
        "former player": client_for(former),
    }
    return SimpleNamespace(things=things, clients=clients)
