from rules.engine.words import counted, listed

from ..models import Person, Player
from ..queries.campaigns import seats_of


def tell_belongings(guest: Person | None) -> list[str]:
    """Return a line for each thing that would go with a guest into an account."""
    if guest is None:
        return []
    lines = []
    if names := list(guest.characters.order_by("name").values_list("name", flat=True)):
        lines.append(f"The {'character' if len(names) == 1 else 'characters'} {listed(names)}")
    for seat in seats_of(guest):
        cast = seat.characters.filter(deleted=None).order_by("name").values_list("name", flat=True)
        if seat.campaign.is_sample and seat.role == Player.Role.OWNER:
            lines.append(f"A copy of the sample campaign, {seat.campaign.name}")
        else:
            where = f"{seat.name}'s seat in {seat.campaign.name}"
            lines.append(f"{where}, with {listed(cast)}" if cast else where)
    if drafts := guest.drafts.count():
        lines.append(f"{counted(drafts, 'draft')} in the builder")
    if uploads := guest.uploads.filter(done=False).count():
        lines.append(f"{counted(uploads, 'file')} waiting to be imported")
    return lines
