"""A campaign in which every kind of thing has been stored."""

import random
from dataclasses import astuple, replace

from django.utils import timezone

from campaigns.actions import (
    adjustments,
    characters,
    effects,
    encounters,
    exploring,
    fights,
    grants,
    hit_points,
    inventory,
    journal,
    members,
    pictures,
    plans,
    profile,
    rolls,
    session_states,
    ship_combats,
    showing,
    sites,
)
from campaigns.actions.attendance import Part
from campaigns.exchange.pictures import fit
from campaigns.exchange.portraits import shrink
from campaigns.models import Scratchpad
from rules.engine.combat.acting import Order
from rules.engine.dice import parse
from rules.engine.grants import Grant
from rules.engine.sites.colossus import roll_colossus

from .factories import CRUSADER, MAGE
from .helpers import AWKWARD_NAME, fresh, picture, scripted
from .packs import RIM, SCOUNDREL, install

SECRET = "xyzzy"


def live_in(table):
    """Fill a campaign with a little of everything, and return Mara, who plays in it.

    Every referee's secret holds the word `SECRET`.
    """
    referee, campaign = table.referee, table.campaign
    table.house_rules(ammo=True, rest_die=6, quirk_table=["hums"], earlier_sessions=3)
    install(table, RIM)
    table.add("Theo", "Vex", replace(SCOUNDREL, level=4))
    rook, ilsa = table.add("Mara", AWKWARD_NAME), table.add("Theo", "=1+1", MAGE)
    anselm, mara = table.add("Zoë", "Anselm", CRUSADER), table.holder("Mara")
    quill = characters.add_name_only(referee, table.seat("Theo"), "Quill", 2)
    profile.edit_profile(mara, rook, {"history": "Was a *welder*.", "own_quirks": ["paces"]})
    profile.edit_profile(referee, ilsa, {"private_notes": SECRET})
    profile.set_portrait(mara, rook, shrink(picture()))
    effects.add_modifier(mara, rook, "Blessed", "melee", 1)
    grants.grant(referee, rook, Grant(key="", reason="An idol", adjusts="max_hp", amount=2))
    inventory.change_credits(mara, rook, 120)
    inventory.add_item(mara, rook, {"name": "Axe", "kind": "melee", "damage": "1d8"})
    inventory.add_item(referee, campaign, {"slug": "knife"}, 3)

    first = table.play(rook, quill, outcome="continues", title="Hull", date=timezone.localdate())
    parts = Part(quill.player, quill, "dead"), Part(ilsa.player, ilsa, left_out=True)
    second = table.play(rook, *parts, anselm, adventure=first.adventure.uid, notes="Rats.")
    table.roll(second, rook, 20, 5)
    session_states.cancel_session(referee, table.play(ilsa, outcome="failure"))
    adjustments.adjust(referee, ilsa, {"streak": 2, "rest_die": 8}, "A long road")
    members.move_character(referee, table.add("Zoë", "Spare"), table.seat("Theo"))
    characters.set_deleted(referee, table.add("Theo", "Gone", replace(MAGE)), deleted=True)
    members.remove_player(table.holder("Idris"), table.seat("Idris"))
    plan = plans.plan_session(
        referee, campaign, {"starts": timezone.now(), "title": "Next", "seat_cap": 4, "repeat": 2}
    )
    plans.answer(mara, plan, table.seat("Mara"), "yes", rook)
    plans.save_scene(referee, plan, {"title": SECRET, "wins": "Loot"})
    journal.write_entry(mara, campaign, {"kind": "recap", "title": "Hull", "session_id": first.pk})
    journal.write_entry(referee, campaign, {"kind": "place", "title": SECRET, "secret": True})
    rolls.roll_dice(mara, rook, parse("2d6"), faces=[1, 2])
    rolls.roll_dice(referee, campaign, parse("d6"), label=SECRET, secret=True)
    Scratchpad.objects.create(player=referee.seats.get(), text=SECRET)
    campaign.notes.create(author="Mara", text="We owe the port 40 credits.", session=second)
    campaign.notes.create(author="Referee", text=SECRET, secret=True)
    table.own_table("Loot", "1-5 Scrap", "6 A bolt")
    table.own_table("Plot", SECRET, secret=True)

    grue = table.own_monster("Grue", notes=SECRET, specials=["paralysis"])
    _illustrate_the_journal(table)
    _board_a_site(table)
    encounters.prepare(referee, campaign, SECRET)
    fight = table.fight(rook, ilsa, foes=[grue.uid, "demon"])
    hero, _, foe, _ = (row.uid for row in fight.combatants.all())
    order = Order(foe, "paralysis", (hero,), anyway=True)
    fights.act(referee, fight, order, dice=scripted(20, 1, 2, 3))
    hit_points.change_hit_points(mara, fresh(rook), -2)
    ship_combats.choose(referee, table.ship_combat(anselm, rook), ship_combats.THEIRS, "evade", 1)
    return mara


def _illustrate_the_journal(table):
    referee, campaign = table.referee, table.campaign
    public, secret = (
        pictures.add_picture(referee, campaign, *astuple(fit(picture(color=color))))
        for color in ("green", "blue")
    )
    body = (
        f"[[Anselm]] met a [[Grue]] and a [[Mooniac]] in [[Hull]]. ![A map](picture:{public.tag})\n"
        f":::secret\n[[{SECRET}]] ![{SECRET}](picture:{secret.tag})\n:::"
    )
    journal.write_entry(referee, campaign, {"kind": "place", "title": "The hold", "body": body})
    showing.show_entry(referee, campaign.entries.latest("id"))
    showing.show_picture(referee, public)


def _board_a_site(table):
    rolled = random.Random(1)
    plan = roll_colossus(lambda sides: rolled.randint(1, sides), "small")
    site = sites.add_site(table.referee, table.campaign, replace(plan, went_wrong=SECRET))
    fitted = fit(picture())
    sites.set_picture(table.referee, site, fitted.jpeg, (fitted.width, fitted.height))
    exploring.enter(table.referee, site.rooms.get(number=site.entrance))
