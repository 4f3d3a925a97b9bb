"""When a character leaves a campaign, a name-only stand-in keeps its place in the log."""

from ..models import Adjustment, Character, Person, Player, Session
from ..queries.emblems import emblem_facts
from ..queries.fitting import packs_needed_by
from ..queries.sessions import latest_place
from .edits import update
from .pack_versions import store_packs
from .roster import clear_standing, refold


def take_out(character: Character, heir: Person) -> None:
    """Take a character out of its campaign, and leave a stand-in in its place in the log.

    The character takes with it the versions of the packs that it needs.
    """
    packs = store_packs(packs_needed_by(character))
    kept = ("player", "name", "level", "deleted", "rest_die", "epitaph")
    facts = {name: getattr(character, name) for name in kept} | emblem_facts(character)
    _hand_over_history(character, Character.objects.create(stands_in_for=character, **facts))
    update(character, {"player": None, "owner": heir, "packs": packs})
    update(character, {"own_quirks": character.all_quirks})
    clear_standing(character)
    Player.objects.filter(plays_next=character).update(plays_next=None)


def take_back(character: Character, player: Player) -> None:
    """Give a returning character its history back from its stand-in, rest and fate included."""
    campaign = player.campaign
    if stand_in := character.stand_ins.filter(
        player__campaign=campaign, character_class=""
    ).first():
        _hand_over_history(stand_in, character)
        stand_in.items.update(character=character)
        if stand_in.player != player:
            place = {"campaign": campaign, "after": latest_place(campaign)}
            Adjustment.objects.create(**place, character=character, player=player)
        stand_in.delete()
        refold(campaign)


def _hand_over_history(giver: Character, taker: Character) -> None:
    left_out = Session.left_out.through.objects.filter(character=giver)
    for rows in (
        giver.attendance,
        giver.checks,
        giver.adjustments,
        giver.answers,
        giver.entries,
        giver.links,
        giver.combatants,
        giver.crewing,
        left_out,
    ):
        rows.update(character=taker)
    giver.piloting.update(pilot=taker)
