"""Preparing a fight, and changing who is in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rules.engine import book
from rules.engine.combat.state import MAX_FIGHTERS, Told, news, roll_hit_points
from rules.engine.dice import Dice
from rules.engine.refusal import Refusal
from rules.engine.words import counted, listed

from .. import access
from ..access import Viewer
from ..models import Campaign, Character, Combatant, Fight, Person
from ..models.base import MAX_NAME
from ..models.kinds import Kind
from ..queries.aboard import venue_of
from ..queries.characters import party
from ..queries.fights import likely_party
from .dice import fair_dice
from .edits import insert, remove, update
from .one_use import repeat_gives_first_result, repeat_gives_nothing
from .steps import log_step
from .writing import Writer, in_campaign, tidy_name


@contextmanager
def on_fight(
    person: Person, fight: Fight, *, referee: bool = True
) -> Iterator[tuple[Writer, Viewer, Fight]]:
    """Gives the fight as it stands once the lock is held."""
    with in_campaign(person, fight.campaign, referee=referee) as (writer, viewer):
        yield writer, viewer, access.fight(person, fight.uid)[1]


@repeat_gives_first_result
def prepare(person: Person, campaign: Campaign, name: str = "", *, key: str = "") -> Fight:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        name = name or f"Fight {viewer.campaign.fights.count() + 1}"
        fight = new_fight(viewer.campaign, tidy_name(name))
        enlist(fight, likely_party(viewer.campaign))
        writer.record(Kind.FIGHT_PREPARE, f"Prepared “{fight.name}”", after={"fight": fight.uid})
        return fight


def new_fight(campaign: Campaign, name: str) -> Fight:
    """Undoing this marks it as deleted, so that its log is kept."""
    fight = campaign.fights.create(name=name, state=Fight.State.DELETED)
    update(fight, {"state": Fight.State.PREPARED})
    return fight


def rename(person: Person, fight: Fight, name: str) -> None:
    with on_fight(person, fight) as (writer, _, fight):
        update(fight, {"name": tidy_name(name)})
        writer.record(Kind.FIGHT_EDIT, f"Named a fight “{fight.name}”")


def set_aboard(person: Person, fight: Fight, aboard: str) -> None:
    """Say which ship the fight is on, by a value of `Fight.Aboard`."""
    with on_fight(person, fight) as (writer, _, fight):
        _check_not_over(fight)
        venue = venue_of(fight, aboard)
        if venue is None and aboard != Fight.Aboard.NEITHER:
            raise Refusal("The campaign has no such ship.", "aboard")
        if aboard != fight.aboard:
            update(fight, {"aboard": aboard})
            text = f"The fight is aboard {venue.name}." if venue else "The fight isn't on a ship."
            log_step(writer, fight, [_once_live(fight, text, text)])


def delete(person: Person, fight: Fight) -> None:
    with on_fight(person, fight) as (writer, _, fight):
        if fight.is_live:
            raise Refusal("End the fight first.")
        update(fight, {"state": Fight.State.DELETED})
        writer.record(Kind.FIGHT_EDIT, f"Deleted “{fight.name}”")


@repeat_gives_nothing
def add_monsters(
    person: Person,
    fight: Fight,
    kind: str,
    count: int = 1,
    *,
    hit_points: Sequence[int] = (),
    weapon_type: str = book.COMBAT.weapon_type,
    key: str = "",
    dice: Dice = fair_dice,
) -> None:
    """`kind` is a slug from the book, or the uid of the campaign's own. Hit points that aren't
    given are rolled."""
    with on_fight(person, fight) as (writer, viewer, fight):
        own = viewer.campaign.monsters.filter(uid=kind, deleted=None).first()
        monster = own.monster if own else book.MONSTERS.get(kind)
        if monster is None:
            raise Refusal("Choose a monster.", "kind")
        if len(hit_points) > count or 0 in hit_points:
            raise Refusal(f"Give at most {counted(count, 'number')}, each 1 or more.", "hit_points")
        _check_room(fight, count)
        kin = {"own_monster": own, "book_monster": "" if own else kind}
        given = list(hit_points) * (count if len(hit_points) == 1 else 1)
        rolled = [*given, *(roll_hit_points(monster, dice) for _ in range(count))][:count]
        names = _free_names(fight, monster.name, count)
        for name, hp in zip(names, rolled, strict=True):
            own_values = {"name": name, "hp": hp, "max_hp": hp, "weapon_type": weapon_type}
            insert(Combatant(fight=fight, **own_values, **kin))
        told = f"Added {listed(f'{n} ({hp} hp)' for n, hp in zip(names, rolled, strict=True))}."
        log_step(writer, fight, [_once_live(fight, told, f"Enter {listed(names)}.")])


def add_characters(person: Person, fight: Fight, uids: Sequence[str]) -> None:
    with on_fight(person, fight) as (writer, viewer, fight):
        if not uids:
            raise Refusal("Tick at least one character.")
        if added := enlist(fight, list(party(viewer.campaign).filter(uid__in=uids))):
            text = f"Enter {listed(character.name for character in added)}."
            log_step(writer, fight, [_once_live(fight, text, text)])


def take_out(person: Person, row: Combatant) -> None:
    with on_fight(person, row.fight) as (writer, _, fight):
        _check_not_over(fight)
        if found := fight.combatants.filter(pk=row.pk).first():
            text = f"{found.character.name if found.character else found.name} leaves the fight."
            remove(found)
            log_step(writer, fight, [_once_live(fight, text, text)])


def enlist(fight: Fight, characters: Sequence[Character]) -> list[Character]:
    """Gives those that weren't in it already."""
    present = set(fight.combatants.values_list("character", flat=True))
    new = [character for character in characters if character.pk not in present]
    _check_room(fight, len(new))
    for character in new:
        insert(Combatant(fight=fight, character=character))
    return new


def _once_live(fight: Fight, text: str, public: str) -> Told:
    return news(text, public if fight.is_live else "")


def _check_not_over(fight: Fight) -> None:
    if fight.state == Fight.State.ENDED:
        raise Refusal("That fight is over.")


def _check_room(fight: Fight, more: int) -> None:
    _check_not_over(fight)
    if fight.combatants.count() + more > MAX_FIGHTERS:
        raise Refusal(f"A fight can have at most {MAX_FIGHTERS} combatants.", "count")


def _free_names(fight: Fight, name: str, count: int) -> list[str]:
    taken = set(fight.combatants.values_list("name", flat=True))
    stem = name[: MAX_NAME - 4]
    numbered = (f"{stem} {number}" for number in range(1 + (name in taken), 2 * MAX_FIGHTERS))
    free = [each for each in numbered if each not in taken]
    return [name] if count == 1 and not taken & {name, f"{stem} 1"} else free[:count]
