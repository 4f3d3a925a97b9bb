"""Rolling how monsters take to the party."""

from collections.abc import Sequence

from rules.engine import book
from rules.engine.combat import reaction
from rules.engine.dice import Dice, TableDice
from rules.engine.refusal import Refusal

from ..models import Campaign, Person, Roll
from ..models.base import FIRST_TABLE
from ..queries.characters import characters_in
from ..queries.evening import session_at
from .dice import fair_dice
from .one_use import repeat_gives_first_result
from .rolls import log_roll
from .writing import in_campaign


@repeat_gives_first_result
def roll_reaction(
    person: Person,
    campaign: Campaign,
    monsters: Sequence[book.Monster],
    speaker_uid: str = "",
    *,
    table: int = FIRST_TABLE,
    faces: Sequence[int] = (),
    secret: bool = False,
    key: str = "",
    dice: Dice = fair_dice,
) -> Roll:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        if not monsters:
            raise Refusal("There are no monsters to react.")
        speaker = characters_in(viewer.campaign).filter(uid=speaker_uid, deleted=None).first()
        if speaker_uid and speaker is None:
            raise Refusal("That speaker is no longer in the campaign.")
        typed = TableDice(faces, dice, "faces")
        line = reaction.roll_reaction(monsters, speaker.build if speaker else None, typed)
        if typed.unused:
            raise Refusal(f"A reaction is {book.REACTION.dice}. Type only those.", "faces")
        return log_roll(writer.at(session_at(viewer.campaign, table)), None, [line], secret)
