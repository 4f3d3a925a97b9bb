"""Asking a referee to let in a character whose rules differ from the campaign's, and the answer."""

from enum import StrEnum

from rules.engine.refusal import Refusal
from rules.engine.words import listed

from ..models import Campaign, Character, Person, Player
from ..models.kinds import Kind
from ..queries.newcomers import asking_to_join, lacking, propose_with_packs_of
from .characters import check_room, enter_campaign
from .edits import update
from .own_rules import adopt
from .writing import for_seat, in_campaign, on_character


class Packs(StrEnum):
    """What becomes of the packs of a character that is let in. The values name a page's buttons."""

    FOR_IT_ALONE = "with_packs_hidden"
    FOR_ALL = "with_packs"
    NONE = "admit"


def ask_to_join(person: Person, character: Character, player: Player) -> None:
    """Ask the referees to let a character into their campaign.

    Until there is an answer, the campaign's referees can see the character's numbers.
    """
    with (
        for_seat(person, player) as (writer, viewer, player),
        on_character(person, character) as (_, rights),
    ):
        character = rights.character
        if character.campaign:
            raise Refusal(f"{character.name} is already in {character.campaign.name}. Use a copy.")
        if not viewer.holds(player.pk):
            raise Refusal(f"Bring {character.name} in under your own seat, and then move them.")
        check_room(player)
        if character.asks_to_join != player or character.was_turned_away:
            update(character, {"asks_to_join": player, "was_turned_away": False})
            writer.record(Kind.CHARACTER_ASK, f"Asked to bring in {character.name}")


def withdraw(person: Person, character: Character) -> None:
    with on_character(person, character) as (_, rights):
        update(rights.character, {"asks_to_join": None})


def admit(
    person: Person, campaign: Campaign, character: Character, *, packs: Packs, accept: str = ""
) -> None:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        campaign, character = viewer.campaign, _still_asking(viewer.campaign, character)
        player = character.asks_to_join
        assert player
        if packs is not Packs.NONE:
            proposal = propose_with_packs_of(character, campaign, for_all=packs is Packs.FOR_ALL)
            adopt(writer, campaign, proposal, accept)
        if things := lacking(character, campaign.rulebook):
            raise Refusal(f"{campaign.name} would still have no {listed(things, 'or')}.")
        player.campaign = campaign  # It may have new packs by now.
        enter_campaign(writer, character, player)


def decline(person: Person, campaign: Campaign, character: Character) -> None:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        character = _still_asking(viewer.campaign, character)
        # The request stays until its player has seen the answer, and withdraws it.
        update(character, {"was_turned_away": True})
        writer.record(Kind.CHARACTER_ASK, f"Didn't let {character.name} in")


def _still_asking(campaign: Campaign, character: Character) -> Character:
    Character.objects.select_for_update().only("id").filter(pk=character.pk).first()
    found = asking_to_join(campaign).filter(pk=character.pk).first()
    if found is None:
        raise Refusal(f"{character.name} is no longer asking to come in.")
    return found
