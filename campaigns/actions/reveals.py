"""What follows a sanity check for its player: seeing it, and saying whom they play next."""

from django.db import transaction

from rules.engine.dice import Dice
from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..models import Character, Check, Person, Player
from ..models.kinds import Kind
from ..queries.reveals import able_to_play, own_seats
from . import one_use
from .characters import roll_character
from .dice import fair_dice
from .edits import update
from .writing import for_seat, in_campaign


def mark_seen(person: Person, check: Check, *, only_earlier: bool = False) -> None:
    """Note that its player has seen this check, and needn't be shown any earlier one.

    With `only_earlier`, they have seen just the offer of its die. This is bookkeeping, so it goes
    round `edits`, records no change, and may be sent any number of times.
    """
    with one_use.using(""), in_campaign(person, check.session.campaign) as (_, viewer):
        session = access.check(person, check.uid).row.session
        seen = Check.objects.filter(
            unseen=True,
            character__player__in=own_seats(viewer),
            session__position__lte=session.position,
        )
        (seen.exclude(session=session) if only_earlier else seen).update(unseen=False)


def choose_next(person: Person, player: Player, character_uid: str) -> Character:
    """Return the character that the next session's form will now suggest for this player."""
    with for_seat(person, player) as (writer, viewer, player):
        character = able_to_play(player).filter(uid=character_uid).first()
        if character is None:
            raise Refusal(
                f"Choose one of {player.name}'s characters who is alive and isn't sitting out."
            )
        _forget_unseen(viewer, player)
        if player.plays_next != character:
            update(player, {"plays_next": character})
            summary = f"{player.name} will play {character.name} next"
            writer.record(Kind.PLAYER_NEXT, summary, character=character)
        return character


def roll_next(person: Person, player: Player, *, dice: Dice = fair_dice) -> Character:
    """Return a newly rolled character, who plays next. Undoing the answer keeps the character."""
    with transaction.atomic():
        return choose_next(person, player, roll_character(person, player=player, dice=dice).uid)


def _forget_unseen(viewer: Viewer, player: Player) -> None:
    """Mark a player's checks as seen, unless a referee is answering on their behalf."""
    if viewer.is_own_seat(player):
        Check.objects.filter(unseen=True, character__player=player).update(unseen=False)
