"""What a referee gives to one character alone."""

from dataclasses import dataclass

from . import book, bounds
from .rulebook import Rulebook
from .words import signed

MAX_HP = "max_hp"
MAX_GRANTS = 20
GRANTED = "the referee"  # the source of an ability that was written for one character


@dataclass(frozen=True, kw_only=True)
class Grant:
    """An adjustment to a number, one of the rules' talents, or an ability that is only words."""

    key: bounds.Slug  # tells it from the character's others
    reason: bounds.Name
    adjusts: str = ""  # `MAX_HP`, or a characteristic
    amount: bounds.Modifier = 0
    talent: str = ""
    name: bounds.Line = ""
    effect: bounds.Paragraph = ""

    @property
    def is_talent(self) -> bool:
        return bool(self.talent or self.name)

    def talent_in(self, rulebook: Rulebook) -> book.Talent | None:
        if not self.name:
            return rulebook.talents.get(self.talent)
        return book.Talent(
            slug=f"granted-{self.key}",
            name=self.name,
            icon="sun-priest",
            source=GRANTED,
            effect=self.effect,
            summary=self.reason,
            use="an action roll",
            success=self.effect or "It works.",
        )

    def told(self, rulebook: Rulebook) -> str:
        if not self.adjusts:
            return self.name or rulebook.name_of(self.talent)
        number = "maximum hit points" if self.adjusts == MAX_HP else rulebook.name_of(self.adjusts)
        return f"{signed(self.amount)} {number}"

    def fault(self, rulebook: Rulebook) -> str:
        """Return why it means nothing under these rules, or nothing."""
        if [bool(self.adjusts), bool(self.talent), bool(self.name)].count(True) != 1:
            return "it needs just one of “adjusts”, “talent” and “name”"
        if self.adjusts and self.adjusts not in (MAX_HP, *book.CHARACTERISTICS):
            return f"“adjusts” should be {MAX_HP} or a characteristic"
        if self.talent and self.talent not in rulebook.talents:
            return f"there is no power or ability “{self.talent}”"
        return ""
