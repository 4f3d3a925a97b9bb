"""What to send to each route that writes, for `test_resending.py`."""

from django.utils import timezone

from campaigns import models
from campaigns.actions import (
    adjustments,
    characters,
    fights,
    hit_points,
    loot,
    purse,
    rolls,
    session_states,
    ship_combats,
    ships,
)
from campaigns.models import Character
from campaigns.queries.sessions import seat_key
from rules.engine.attempts import Situation, attempts
from rules.engine.loot import Stack

from ..factories import CRUSADER
from ..helpers import picture, scripted
from ..packs import RIM, install
from .routes import SUBJECTS
from .routes.terms import BEFORE, BY, ON_PAGE


def end_the_fight(w):
    fights.end(w.referee, w.fight)


def prepare_a_fight(w):
    end_the_fight(w)
    w.things["fight"] = w.table.fight(w.rook, foes=["mooniac"], begin=False).uid


def call_off_the_combat(w):
    ship_combats.call_off(w.referee, w.combat)


def damage_the_ship(w):
    call_off_the_combat(w)
    ships.save_ship(w.referee, w.campaign, {"damage": ["minor"]})


def both_engage(w):
    for side in (0, 1):
        ship_combats.choose(w.referee, w.combat, side, "engage", 1)


def hit_the_other_ship(w):
    models.ShipCombat.objects.update(foe_crew=2)
    both_engage(w)
    ship_combats.roll_exchange(w.referee, w.combat, 1, faces=[20, 2], foe_faces=[1])


def roll_a_cure(w):
    healer = w.table.add("Mara", "Anselm", CRUSADER)
    hit_points.change_hit_points(w.referee, w.rook, -6)
    cure = rolls.roll_attempt(w.referee, healer, "cure-wounds", Situation(), dice=scripted(20, 1))
    w.things["roll"] = cure.uid


def earn_a_level(w):
    adjustments.adjust(w.referee, w.rook, {"adventures": 2}, "Earlier play")


def break_rook(w):
    w.table.roll(w.session, w.rook, 20, 2)


def dispute_the_check(w):
    w.table.roll(w.session, w.rook, 17)
    w.session.attendance.update(level=3)
    w.session.checks.update(due_level=3)


def jam_a_gun(w):
    w.rook.items.update(state="broken")
    w.things["item"] = w.rook.items.get(slug="laser-rifle").uid


def start_playing(w):
    w.things["session"] = w.table.play(w.rook, outcome="").uid


def fill_the_purse(w):
    purse.change_purse(w.referee, w.campaign, 100)


def leave_some_loot(w):
    end_the_fight(w)
    loot.add_loot(w.referee, w.fight, [Stack("Rope", 3)])


def add_a_name(w):
    Character.objects.create(uid="onlyaname", name="Pip", player=w.spare.player)


def writes_of_an_evening(w):
    return {
        "rolls": {"text": "The door is warm"},
        "entry_pin": {"pin": w.things["entry"]},
        "tonight_scratchpad": {"text": "The hymn number opens the door."},
        "tonight_arrival": {BEFORE: start_playing, "who": w.spare.uid},
        "tonight_party": {BEFORE: start_playing, "character": w.rook.uid, "change": "drops-out"},
        "tonight_clock": {BEFORE: start_playing, "minutes": 10},
        "tonight_pay": {"amount": "240"},
        "tonight_give": {"name": "Rope"},
        "tonight_split": {BEFORE: fill_the_purse, "among": w.rook.uid, "amount": "10"},
        "character_typed_hp": {"hp": "-2"},
        "character_quick_modifier": {"label": "Blessed", "to": "bab", "value": 1, "minutes": 30},
        "fight_these": {"monster": "Sand Rat", "count": 2},
        "fight_reaction": {"monster": "Sand Rat", "speaker": w.rook.uid},
        "fight_name_only": {
            BEFORE: add_a_name,
            "character": "onlyaname",
            "hit_points": 5,
            "defense": 2,
        },
        "fight_spoils": {"loot": "Rope", "loot_credits": 5},
        "fight_morale": {},
        "fight_loot": {BEFORE: leave_some_loot, "thing": "Rope", "only_one": "on"},
        "session_end": {BEFORE: start_playing, "outcome": "failure"},
        "session_recap": {"recap": "We came back."},
        "check_next": {"roll": ""},
    }


def writes_of_rules():
    return {
        "own_rules_new": {ON_PAGE: "damage", "name": "Bow", "save": ""},
        "own_rules_entry": {ON_PAGE: "damage", "name": "Shiv", "save": ""},
        "own_rules_change": {"hide": ""},
        "own_rules_levels": {"needed": "9", "fit_classes": "on", "save": ""},
        "own_rules_packs": {"shipped": "veterans"},
        "own_rules_import": {"accept": ""},
        "own_rules_remove": {BEFORE: lambda w: install(w.table, RIM), "pack": "rim"},
        "character_grants": {"adjusts": "max_hp", "amount": 2, "reason": "Idol"},
        "character_admit": {"decline": ""},
        "character_withdraw": {BY: "player"},
    }


def writes(w):
    seat, hero, foe = seat_key(w.rook.player), *(row.uid for row in w.fight.combatants.all())
    night = {seat: w.rook.uid, "outcome": "failure"}
    blow = {
        "actor": hero,
        "target": foe,
        "move": attempts(w.rook.kit, Situation())[0].key,
    }
    return {
        **writes_of_an_evening(w),
        **writes_of_rules(),
        **{route: sent for subject in SUBJECTS for route, sent in subject.writes(w).items()},
        "roll_character": {},
        "campaign_sample": {},
        "campaign_new": {"name": "Another", "kind": "regular", "earlier_sessions": 0},
        "join": {"name": "Newcomer", BY: "stranger"},
        "personal_link": {BY: "stranger"},
        "character_copy": {},
        "character_edit": {ON_PAGE: "level", "name": "Rook II", "save": ""},
        "character_hp": {"amount": 2, "direction": -1},
        "character_delete": {},
        "character_restore": {
            BEFORE: lambda w: characters.set_deleted(w.referee, w.rook, deleted=True)
        },
        "character_level": {BEFORE: earn_a_level},
        "character_fate": {"fate": "retired"},
        "character_adjust": {ON_PAGE: "reason", "rest": 2, "reason": "Flu"},
        "character_bring": {BY: "player"},
        "character_roll": {"attempt": "space", "d20s": "12"},
        "character_dice": {"expression": "d6"},
        "character_effect": {"on": "stink-gas"},
        "character_modifier": {"label": "Blessed", "to": "melee", "value": 1},
        "character_credits": {"amount": 5, "direction": 1},
        "character_items": {"name": "Rope", "quantity": 1},
        "character_item_new": {ON_PAGE: "note", "name": "Rope"},
        "character_notes": {ON_PAGE: "notes", "notes": "Hums"},
        "character_portrait": {"picture": picture},
        "character_link": {},
        "character_epitaph": {"epitaph": "Brave"},
        "character_downtime": {BEFORE: break_rook},
        "character_move": {"player": w.table.seat("Theo").uid},
        "roll_heal": {"patient": w.rook.uid, BEFORE: roll_a_cure},
        "item": {ON_PAGE: "note", "name": "Grandfather"},
        "item_quantity": {"change": 1},
        "item_equip": {"off": ""},
        "item_mend": {BEFORE: jam_a_gun},
        "item_remove": {},
        "stash": {"name": "Rope", "quantity": 1},
        "stash_item_new": {ON_PAGE: "note", "name": "Rope"},
        "settings": {ON_PAGE: "kind", "name": "Renamed"},
        "campaign_link": {},
        "campaign_state": {"state": "archived"},
        "house_rules_edit": {ON_PAGE: "rest_die", "rest_die": 6, "save": ""},
        "players": {"name": "Newcomer"},
        "player": {"rename": "yes", "name": "Marah"},
        "player_roll": {},
        "player_reissue": {},
        "player_remove": {},
        "player_role": {"role": "referee"},
        "player_restore": {},
        "calendar_renew": {BY: "player"},
        "character_emblem": {"emblem": "anchor", "colour": "gold"},
        "session_play": night,
        "session_new": night | {"outcome": ""},
        "session_edit": night | {BEFORE: lambda w: w.things.update(session=w.things["plan"])},
        "session_forgotten": night | {"place": 1},
        "session_correct": {ON_PAGE: "notes", "title": "Hull"},
        "session_reopen": {},
        "session_cancel": {},
        "session_restore": {BEFORE: lambda w: session_states.cancel_session(w.referee, w.session)},
        "session_checks": {},
        "check_roll": {},
        "check_enter": {"face": 3},
        "check_waive": {},
        "check_rejudge": {BEFORE: dispute_the_check},
        "undo": {},
        "plan_new": {"starts": f"{timezone.now().year + 1}-03-05T19:30"},
        "plan_edit": {ON_PAGE: "starts", "title": "Hull"},
        "plan_answer": {"reply": "yes"},
        "scene_new": {"title": "Airlock"},
        "scene": {"remove": ""},
        "entry_new": {"kind": "place", "title": "Hull"},
        "entry_edit": {"delete": ""},
        "fights": {"name": "Another"},
        "fight_edit": {"name": "Renamed"},
        "fight_monsters": {"kind": "sand-rat", "count": 2, "weapon_type": "laser"},
        "fight_characters": {"character": w.spare.uid},
        "fight_begin": {BEFORE: prepare_a_fight},
        "fight_turn": {"moment": w.fight.moment},
        "fight_act": blow | {"d20s": "20", "other_faces": "2"},
        "combatant": {"remove": ""},
        "step_undo": {},
        "monster_new": {ON_PAGE: "bab", "name": "Wumpus", "attack": "bite"},
        "monster": {"delete": ""},
        "own_table_new": {"name": "Salvage", "lines": "Scrap"},
        "own_table": {"delete": ""},
        "campaign_tools": {"tool": "relic", "roll": ""},
        "ship_save": {"name": "Osprey", "pilot": w.rook.uid},
        "ship_repair": {"repair": f"{w.rook.uid} minor", BEFORE: damage_the_ship},
        "ship_combat_new": {
            "foe_name": "Raider",
            "foe_bonus": 7,
            "foe_crew": 0,
            BEFORE: call_off_the_combat,
        },
        "ship_combat_fly": {"choice": "engage", "round": 1},
        "ship_combat_roll": {"round": 1, BEFORE: both_engage},
        "ship_combat_repair": {"repair": "minor", BEFORE: hit_the_other_ship},
        "ship_combat_override": {"end": "off"},
        "import": {"cells": "Player,Character\nBo,Wren"},
        "campaign_import": {"cells": "Player,Character\nBo,Wren"},
        "api_tokens": {"name": "Bot"},
    }


# These store nothing in a campaign, or are tested where they are named.
NOT_RESENT = {
    *(route for subject in SUBJECTS for route in subject.NOT_RESENT),
    *("theme", "roll_dismiss", "tools"),
    *("build", "player_build", "player_build_next"),  # test_builder.py
    *("check_seen", "tonight_secret"),  # which only set a switch
    "upload",  # exchange/test_imports.py: a file is imported once, whatever is sent
}
