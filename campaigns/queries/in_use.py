"""The names and quirks that a roll should avoid."""

from ..models import Campaign, Check, Person
from .characters import characters_in, characters_of


def names_in_use(person: Person, campaign: Campaign | None) -> list[str]:
    """Return the names of a campaign's characters and players, or else of the person's characters.

    The dead and the deleted count too, since the log still names them.
    """
    if campaign is None:
        return list(characters_of(person).values_list("name", flat=True))
    return [
        *characters_in(campaign).values_list("name", flat=True),
        *campaign.players.values_list("name", flat=True),
    ]


def quirks_in_use(campaign: Campaign) -> list[str]:
    """Return every quirk that was rolled in a campaign or written on one of its sheets.

    The checks are read rather than the standings, which lag while several are rolled together.
    """
    rolled = Check.objects.filter(session__campaign=campaign).exclude(quirk="")
    written = characters_in(campaign).values_list("own_quirks", flat=True)
    return [*rolled.values_list("quirk", flat=True), *(quirk for own in written for quirk in own)]
