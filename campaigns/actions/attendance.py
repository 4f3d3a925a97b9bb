"""Who played whom in a session. Called from `sessions`, under its lock."""

from dataclasses import dataclass

from rules.engine.refusal import Refusal
from rules.engine.words import counted

from ..models import Attendance, Campaign, Character, Person, Player, Session
from ..queries.characters import characters_in
from ..queries.sessions import seat_key
from ..queries.versions import Facts
from .characters import add_name_only


@dataclass(frozen=True)
class Part:
    """One character's part in a session."""

    player: Player
    character: Character | str  # a name brings in a new, name-only character
    fate: str = ""
    override: bool = False  # field it even though it is resting
    left_out: bool = False  # of the party, if the adventure ends here


def party_facts(
    person: Person, campaign: Campaign, parts: list[Part], left_out: list[str]
) -> Facts:
    """The parts, in the shape of `session_facts`."""
    facts: Facts = {seat_key(player): [] for player in campaign.players.all()}
    for part in parts:
        character = part.character
        if isinstance(character, str):
            character = _newcomer(person, part.player, character)
        facts[seat_key(part.player)].append([character.uid, part.fate])
        if part.left_out:
            left_out = [*left_out, character.uid]
    return facts | {"left_out": sorted(set(left_out))}


def store_attendance(session: Session, facts: Facts, parts: list[Part]) -> None:
    characters = {c.uid: c for c in characters_in(session.campaign)}
    overrides = [part.character for part in parts if part.override]
    rows = {row.character_id: row for row in session.attendance.all()}
    kept = []
    for player in session.campaign.players.all():
        for uid, fate in facts.get(seat_key(player), ()):
            character = characters.pop(uid, None)
            if character is None or character.player_id != player.pk:
                message = f"{player.name} can play only their own characters, once each."
                raise Refusal(message, seat_key(player))
            row = rows.get(character.pk) or _new_row(
                session, player, character, character in overrides
            )
            row.fate = fate
            row.save()
            kept.append(row.pk)
    if not kept:
        raise Refusal("Nobody is playing. Choose a character for at least one player.")
    session.attendance.exclude(pk__in=kept).delete()


def _newcomer(person: Person, player: Player, name: str) -> Character:
    for other in player.characters.filter(deleted=None):
        if other.name.casefold() == name.casefold():
            message = f"{player.name} already has a character called {other.name}."
            raise Refusal(message, seat_key(player))
    return add_name_only(person, player, name)


def _new_row(session: Session, player: Player, character: Character, override: bool) -> Attendance:
    if character.fate or character.deleted:
        message = f"{character.name} is {character.fate or 'deleted'}, and can't play."
        raise Refusal(message, seat_key(player))
    if character.rest and not override:
        raise Refusal(
            f"{character.name} is sitting out {counted(character.rest, 'more session')}. "
            "Choose another character, or tick the override.",
            seat_key(player),
        )
    return Attendance(
        session=session,
        player=player,
        character=character,
        level=character.level,
        overridden=bool(character.rest),
    )
