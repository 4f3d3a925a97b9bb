"""What the offline scripts are told: a sheet's numbers, and which pages to keep."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.urls import reverse

from rules.engine.dice import MAX_DICE, MAX_SIDES
from rules.engine.offline import worked_out

from ..models import Campaign, Character
from ..models.base import MAX_MODIFIER
from ..models.characters import MAX_CREDITS
from ..models.counters import Counter
from ..queries.offline import sheet_version
from .sheet import Sheet, class_and_level


def snapshot_of(sheet: Sheet, uid: str = "") -> dict[str, Any]:
    """Return the values from which a script runs a built character's sheet."""
    assert sheet.numbers
    return worked_out(sheet.kit) | {
        "character": uid,
        "name": sheet.build.name,
        "amounts": {"hit-points": sheet.hp, "credits": sheet.particulars.credits},
        "most": {
            "hit-points": sheet.numbers.max_hp.value,
            "credits": MAX_CREDITS,
            "modifier": MAX_MODIFIER,
            "dice": MAX_DICE,
            "sides": MAX_SIDES,
        },
    }


def amounts_of(character: Character) -> dict[str, int]:
    return {"hit-points": character.hp, "credits": character.credits}


@dataclass(frozen=True)
class KeptPage:
    address: str  # at which the copy stands in for the live page
    source: str  # from which the copy is fetched
    title: str
    detail: str = ""
    version: str = ""  # The copy is fetched again when this changes.
    character: str = ""
    amounts: dict[str, int] = field(default_factory=dict)


def pages_to_keep(sheets: Sequence[Character], campaign: Campaign | None) -> Iterator[KeptPage]:
    """Yield the pages, with those that would be missed most first."""
    for character in sheets:
        summary = class_and_level(character.character_class, character.level, character.rulebook)
        yield KeptPage(
            character.get_absolute_url(),
            reverse("offline_sheet", args=[character.uid]),
            character.name,
            f"{summary}, in {character.campaign.name}" if character.campaign else summary,
            sheet_version(character),
            character.uid,
            amounts_of(character),
        )
    yield _kept_whole(reverse("offline_home"), title="")
    if campaign:
        version = str(campaign.counters.get(Counter.SCREEN, 0))
        source = reverse("offline_roster", args=[campaign.uid])
        yield KeptPage(campaign.get_absolute_url(), source, "The roster", campaign.name, version)
        if campaign.packs or campaign.house_rules:
            address = reverse("rulebook", args=[campaign.uid])
            rules = str([campaign.packs, campaign.house_rules])
            yield KeptPage(address, address, "This table's rules", campaign.name, rules)
    yield _kept_whole(reverse("rules"), "The rules")
    yield _kept_whole(reverse("bestiary"), "Bestiary")
    yield _kept_whole(reverse("how_to_play"), "How to play")


def _kept_whole(address: str, title: str) -> KeptPage:
    return KeptPage(address, address, title)
