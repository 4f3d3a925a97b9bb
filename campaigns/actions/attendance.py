"""Who played whom in a session. Everything here is called under the campaign's lock."""

from dataclasses import dataclass, replace

from rules.engine.refusal import Refusal
from rules.engine.words import counted

from ..models import Adjustment, Attendance, Campaign, Character, Person, Player, Session
from ..queries.characters import characters_in
from ..queries.party import playing_now
from ..queries.sessions import fates_since_last_session, left_out_so_far, seat_key
from ..queries.versions import Facts
from .characters import add_name_only, roll_character
from .edits import insert, remove, update
from .players import add_player
from .side_by_side import check_at_no_other_table, check_in_no_other_party


@dataclass(frozen=True)
class Part:
    """One character's part in a session."""

    player: Player
    character: Character | str  # a name brings in a name-only character, and "" a rolled one
    fate: str = ""
    override: bool = False  # field it even though it is resting
    left_out: bool = False  # of the party, if the adventure ends here
    level: int | None = None  # on that day, in a correction


@dataclass(frozen=True)
class WalkIn:
    """Someone who came, and has no seat in the campaign yet."""

    name: str
    character: str = ""  # the name of a name-only character; with none, a whole one is rolled


def seat_walk_in(person: Person, campaign: Campaign, walk_in: WalkIn) -> Part:
    return Part(add_player(person, campaign, walk_in.name), walk_in.character)


def roll_if_unnamed(person: Person, part: Part, *, past: bool) -> Part:
    """Return the part, with a newly rolled character if it names none.

    This is refused for a past session. A change to the past is previewed and then made again, so it
    must not depend on dice.
    """
    if part.character != "":
        return part
    if past:
        message = f"Type the name of the character that {part.player.name} played."
        raise Refusal(message, seat_key(part.player))
    return replace(part, character=roll_character(person, player=part.player))


def with_the_fallen(session: Session, parts: list[Part], taken_out: list[str]) -> list[Part]:
    """Return the parts, after those of any who fell earlier in this session and aren't named.

    A player who brings in a new character has still played the old one.
    """
    named = [part.character for part in parts]
    fallen = session.attendance.exclude(fate="").exclude(character__uid__in=taken_out)
    return [
        Part(row.player, row.character, row.fate)
        for row in fallen.select_related("player", "character")
        if row.character not in named
    ] + parts


def still_left_out(
    session: Session, adventure_uid: str, parts: list[Part], *, is_new: bool
) -> set[str]:
    """Return the uids of those who were left out of this adventure's party before now."""
    adventure = session.campaign.adventures.filter(uid=adventure_uid).first()
    stored = set(session.left_out.values_list("uid", flat=True))
    if adventure == session.adventure and not is_new:
        return stored
    playing = {part.character.uid for part in parts if isinstance(part.character, Character)}
    earlier = left_out_so_far([adventure], session)[adventure.pk] if adventure else set()
    return earlier | (stored & playing)


def pass_on_left_out(session: Session, added: set[str], put_back: set[str]) -> None:
    """Carry a correction of who is left out into the adventure's later sessions."""
    later = session.adventure.sessions.filter(
        state__in=Session.NUMBERED, position__gt=session.position
    )
    cast = characters_in(session.campaign)
    if added or put_back:
        for each in later:
            uids = (set(each.left_out.values_list("uid", flat=True)) | added) - put_back
            _store_left_out(each, set(cast.filter(uid__in=uids).values_list("pk", flat=True)))


def take_over_fates(session: Session) -> None:
    """Remove from sheets the fates that this session records, so that nobody dies twice."""
    for row in session.attendance.exclude(fate=""):
        for mark in Adjustment.objects.filter(character=row.character_id, fate=row.fate):
            if (mark.streak, mark.rest, mark.adventures, mark.player_id) == (None,) * 4:
                remove(mark)
            else:
                update(mark, {"fate": ""})


def party_facts(
    person: Person, campaign: Campaign, parts: list[Part], left_out: list[str]
) -> Facts:
    """Return the parts, in the shape of `session_facts`."""
    facts: Facts = {seat_key(player): [] for player in campaign.players.all()}
    for part in parts:
        character = part.character
        if isinstance(character, str):
            character = _newcomer(person, part.player, character)
        facts[seat_key(part.player)].append([character.uid, part.fate])
        if part.left_out:
            left_out = [*left_out, character.uid]
    return facts | {"left_out": sorted(set(left_out))}


def store_attendance(session: Session, facts: Facts, parts: list[Part], *, past: bool) -> None:
    characters = {c.uid: c for c in characters_in(session.campaign)}
    _store_left_out(session, {characters[uid].pk for uid in facts["left_out"] if uid in characters})
    asked = {part.character: part for part in parts}
    rows = {row.character_id: row for row in session.attendance.all()}
    playing = 0
    for player in session.campaign.players.all():
        for uid, fate in facts.get(seat_key(player), ()):
            character = characters.pop(uid, None)
            row = rows.pop(character.pk, None) if character else None
            if character is None or player.pk not in (character.player_id, row and row.player_id):
                message = f"{player.name} can play only their own characters, once each."
                raise Refusal(message, seat_key(player))
            part = asked.get(character, Part(player, character))
            if row is None:
                row = (
                    _past_row(session, character)
                    if past
                    else _new_row(session, player, character, fate, part.override)
                )
                row.player = player
                insert(row)
            update(row, {"player": player, "fate": fate, "level": part.level or row.level})
            playing += 1
    if not playing:
        raise Refusal("Nobody is playing. Add at least one player to the list.")
    remove(*rows.values())


def _store_left_out(session: Session, characters: set[int]) -> None:
    link = Session.left_out.through
    stored = {row.character_id: row for row in link.objects.filter(session=session)}
    remove(*(row for character, row in stored.items() if character not in characters))
    for character in characters - stored.keys():
        insert(link(session=session, character_id=character))


def _past_row(session: Session, character: Character) -> Attendance:
    """Return an unsaved attendance row, at the level that the character had around then."""
    rows = character.attendance.order_by("session__position")
    nearest = rows.filter(session__position__lt=session.position).last() or rows.first()
    return Attendance(session=session, character=character, level=(nearest or character).level)


def _newcomer(person: Person, player: Player, name: str) -> Character:
    for other in player.characters.filter(deleted=None):
        if other.name.casefold() == name.casefold():
            message = f"{player.name} already has a character called {other.name}."
            raise Refusal(message, seat_key(player))
    return add_name_only(person, player, name)


def _new_row(
    session: Session, player: Player, character: Character, fate: str, override: bool
) -> Attendance:
    fell_here = fate and fates_since_last_session(session.campaign).get(character.uid) == fate
    if (character.fate and not fell_here) or character.deleted:
        message = f"{character.name} is {character.fate or 'deleted'}, and can't play."
        raise Refusal(message, seat_key(player))
    if character.rest and not override:
        raise Refusal(
            f"{character.name} is sitting out {counted(character.rest, 'more session')}. "
            "Choose another character, or tick the override.",
            seat_key(player),
        )
    check_at_no_other_table(session, player)
    check_in_no_other_party(session, player, character)
    return Attendance(
        session=session,
        character=character,
        level=character.level,
        overridden=bool(character.rest),
    )


def check_plays_no_other(row: Attendance) -> None:
    """Refuse a character's return to play, if its player has brought in another meanwhile."""
    playing = playing_now(row.session.campaign).filter(session=row.session, player=row.player)
    if other := playing.exclude(pk=row.pk).first():
        raise Refusal(
            f"{row.player.name} is playing {other.character.name} now. "
            f"First have {other.character.name} leave, or take them off the list."
        )
