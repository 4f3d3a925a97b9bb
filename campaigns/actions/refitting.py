"""Putting a character under other rules, because its campaign's change or because it joins one."""

from rules.engine.attempts import talents
from rules.engine.refusal import Refusal

from ..models import Campaign, Character, Player
from ..queries.newcomers import doubts_about, move_into
from ..queries.rule_changes import Move
from .edits import changed, update
from .effects import end_effects_of
from .writing import Writer


class NeedsTheReferee(Refusal):
    def __init__(self, character: Character, doubts: list[str]) -> None:
        super().__init__(f"A referee must let {character.name} in. {' '.join(doubts)}")
        self.doubts = doubts


def check_rules_agree(character: Character, campaign: Campaign, *, by_referee: bool) -> None:
    if doubts := doubts_about(character, campaign, by_referee=by_referee):
        raise NeedsTheReferee(character, doubts)


def seat(writer: Writer, character: Character, player: Player) -> None:
    """Give a seat a character from outside, which from now on plays by the campaign's packs."""
    if character.own_rulebook != player.campaign.rulebook:
        refit(writer, character, move_into(character, player.campaign.rulebook))
    update(character, {"owner": None, "player": player, "packs": [], "asks_to_join": None})


def refit(writer: Writer, character: Character, move: Move) -> None:
    """Set aside the picks that the new rules leave no room for. Call it while the old ones hold."""
    old, new = character.build, move.refitted.build
    lost = {talent.slug for talent in talents(old)} - {talent.slug for talent in talents(new)}
    end_effects_of(writer, character, lost)
    _, after = changed(old.as_dict(), new.as_dict())
    if after:
        update(character, after | {"set_aside": list(move.refitted.set_aside)})
