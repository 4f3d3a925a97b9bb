import datetime

from rules.engine.refusal import Refusal

from ..models import Character, Person, Roll, Session
from ..models.kinds import Kind
from ..models.log import Fate
from ..queries.characters import wounded_near
from .edits import update
from .effects import change_effects
from .one_use import repeat_gives_first_result
from .writing import Writer, on_character, spent


@repeat_gives_first_result
def change_hit_points(
    person: Person,
    character: Character,
    change: int,
    *,
    key: str = "",
    made_offline: datetime.datetime | None = None,
) -> tuple[Character, int]:
    """Add to a character's hit points, and return the character and the part that didn't fit.

    The change is a delta, so that taps on two phones both count.
    """
    with on_character(person, character) as (writer, rights):
        character = rights.character
        if not character.character_class:
            raise Refusal(f"Build {character.name} first: a name has no hit points.")
        wanted = character.hp + change
        set_hit_points(writer.late(made_offline), character, min(max(wanted, 0), character.max_hp))
        return character, wanted - character.hp


def apply_healing(person: Person, roll: Roll, patient_uid: str) -> Character:
    """Heal a patient by a roll's amount, and return them.

    A healer can heal anyone in their campaign, once for each roll.
    """
    if not roll.character or not roll.healing:
        raise Refusal("That roll heals nobody.")
    with on_character(person, roll.character) as (writer, rights):
        patient = wounded_near(rights.character).filter(uid=patient_uid).first()
        # This is a rule of the game, and not a retry: a second patient is a different request.
        if done := spent(person, roll.uid):
            return done.character or rights.character
        if patient is None:
            raise Refusal("They aren't wounded any more.")
        hp = min(patient.hp + roll.healing, patient.max_hp)
        set_hit_points(writer, patient, hp, why=f", healed by {roll.character_name}", key=roll.uid)
        return patient


def heal_party(writer: Writer, session: Session) -> None:
    """Heal the party and end its effects, after the session that has just ended an adventure."""
    party = Character.objects.filter(
        attendance__session__adventure=session.adventure,
        attendance__session__state=Session.State.CLOSED,
    ).exclude(pk__in=session.left_out.all())
    for character in party.exclude(fate=Fate.DEAD).distinct():
        if character.effects:  # only a free-form one with no time limit outlasts an adventure
            lasting = (e for e in character.active_effects if e.is_custom and not e.minutes)
            change_effects(writer, character, tuple(lasting))
        set_hit_points(writer, character, character.max_hp, why=", as the adventure ended")


def set_hit_points(
    writer: Writer, character: Character, hp: int, *, why: str = "", key: str = ""
) -> None:
    if (was := character.hp) != hp:
        update(character, {"wounds": character.max_hp - hp})
        writer.record(
            Kind.CHARACTER_HP,
            f"Took {character.name} from {was} to {hp} hit points{why}",
            character=character,
            before={"hp": was},
            after={"hp": hp},
            key=key,
        )
