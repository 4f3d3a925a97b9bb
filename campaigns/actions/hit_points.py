from rules.engine.refusal import Refusal

from ..models import Character, Person, Session
from ..models.log import Fate
from .effects import store_effects
from .writing import Writer, on_character, spent, update


def change_hit_points(
    person: Person, character: Character, change: int, *, key: str = ""
) -> tuple[Character, int]:
    """By a delta, so that taps on two phones both count. Gives the part that didn't fit."""
    with on_character(person, character) as (writer, rights):
        character = rights.character
        if not character.character_class:
            raise Refusal(f"Build {character.name} first: a name has no hit points.")
        if spent(person, key):
            return character, 0
        wanted = character.hp + change
        _set(writer, character, min(max(wanted, 0), character.max_hp), key=key)
        return character, wanted - character.hp


def heal_party(writer: Writer, session: Session) -> None:
    """For the session that has just ended an adventure."""
    party = Character.objects.filter(
        attendance__session__adventure=session.adventure,
        attendance__session__state=Session.State.CLOSED,
    ).exclude(pk__in=session.left_out.all())
    for character in party.exclude(fate=Fate.DEAD).distinct():
        if character.effects:  # none of the book's outlasts an adventure; a free-form one may
            store_effects(character, tuple(e for e in character.active_effects if e.label))
        _set(writer, character, character.max_hp, why=", as the adventure ended")


def _set(writer: Writer, character: Character, hp: int, *, why: str = "", key: str = "") -> None:
    if (was := character.hp) != hp:
        update(character, {"wounds": character.max_hp - hp})
        writer.record(
            "character.hp",
            f"Took {character.name} from {was} to {hp} hit points{why}",
            character=character,
            before={"hp": was},
            after={"hp": hp},
            key=key,
        )
