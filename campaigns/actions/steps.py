"""The log of a fight or a ship combat, each step of which can be undone."""

from collections.abc import Sequence
from dataclasses import asdict

from rules.engine.combat.state import PARTY, Told, news
from rules.engine.dice import TableDice
from rules.engine.refusal import Refusal
from rules.engine.words import listed

from ..models import Edit, Fight, Person, ShipCombat, Step
from ..models.kinds import Kind
from .edits import update
from .undo import undo
from .writing import Writer, in_campaign


def log_step(
    writer: Writer,
    owner: Fight | ShipCombat,
    told: Sequence[Told],
    *,
    key: str = "",
    moves_on: bool = False,
    typed: Sequence[TableDice] = (),
    side: str = PARTY,
) -> Step:
    """Return the new step. `side` is whose rolls these are, by which the feed colours them."""
    if unused := [str(face) for dice in typed for face in dice.unused]:
        told = [*told, news(f"Typed but not needed: {listed(unused)}.")]
    public = [line for _, line in told if line]
    step = owner.steps.create(
        lines=[asdict(line) for line, _ in told],
        public=[asdict(line) for line in public],
        moves_on=moves_on,
        undone=True,
    )
    update(step, {"undone": False})  # Undo then turns this back, and leaves the row.
    summary = (public[0] if public else told[0].line).headline
    after = {"typed": any(line.typed for line, _ in told), "side": side}
    writer.record(Kind.FIGHT_STEP, summary, after=after, key=key, secret=not public, step=step)
    return step


def undo_step(person: Person, step: Step) -> None:
    with in_campaign(person, step.owner.campaign, referee=True):
        step = Step.objects.get(pk=step.pk)
        if step.undone:
            return
        edit = Edit.objects.filter(table="step", row=step.pk).select_related("change").last()
        if edit is None:
            raise Refusal("That step came in with an import, so it can't be undone.")
        undo(person, edit.change)
