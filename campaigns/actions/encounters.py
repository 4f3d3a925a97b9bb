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
from ..models import Campaign, Character, Combatant, Fight, OwnMonster, Person
from ..models.base import FIRST_TABLE, MAX_NAME
from ..models.kinds import Kind
from ..queries.aboard import venue_of
from ..queries.evening import session_at
from ..queries.fights import (
    could_join,
    last_typed_numbers,
    live_fight,
    load,
    name_only,
    party_at,
)
from ..queries.versions import Facts
from .dice import fair_dice
from .edits import insert, remove, update
from .fight_storage import store
from .one_use import repeat_gives_first_result, repeat_gives_nothing
from .steps import log_step
from .writing import Writer, in_campaign, tidy_name


@contextmanager
def on_fight(
    person: Person, fight: Fight, *, referee: bool = True
) -> Iterator[tuple[Writer, Viewer, Fight]]:
    """Lock the campaign, and yield the writer, the viewer and the fight as it now stands."""
    with in_campaign(person, fight.campaign, referee=referee) as (writer, viewer):
        fight = access.fight(person, fight.uid).row
        yield writer.at(session_at(viewer.campaign, fight.table)), viewer, fight


@repeat_gives_first_result
def prepare(
    person: Person, campaign: Campaign, name: str = "", *, table: int = FIRST_TABLE, key: str = ""
) -> Fight:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        name = name or f"Fight {viewer.campaign.fights.count() + 1}"
        fight = new_fight(viewer.campaign, tidy_name(name), table)
        enlist(fight, party_at(viewer.campaign, table))
        writer.record(Kind.FIGHT_PREPARE, f"Prepared “{fight.name}”", after={"fight": fight.uid})
        return fight


def new_fight(campaign: Campaign, name: str, table: int = FIRST_TABLE) -> Fight:
    """Return a new prepared fight. Undoing this only marks it as deleted, so its log is kept."""
    fight = campaign.fights.create(name=name, table=table, state=Fight.State.DELETED)
    update(fight, {"state": Fight.State.PREPARED})
    return fight


def rename(person: Person, fight: Fight, name: str) -> None:
    with on_fight(person, fight) as (writer, _, fight):
        update(fight, {"name": tidy_name(name)})
        writer.record(Kind.FIGHT_EDIT, f"Named a fight “{fight.name}”")
        if fight.state in Fight.SHOWN_TO_PLAYERS:
            writer.announce()


def carry_on_at(person: Person, fight: Fight, table: int) -> None:
    """Bring a fight that was left under way at one table to another."""
    with on_fight(person, fight) as (writer, viewer, fight):
        if not fight.is_live or fight.table == table:
            return
        if session_at(viewer.campaign, fight.table):
            raise Refusal("That fight belongs to another session that is under way.")
        log_step(put_at_table(writer, fight, table), fight, [news("The fight goes on.")])


def put_at_table(writer: Writer, fight: Fight, table: int) -> Writer:
    """Move a fight to a table that has none under way, and return a writer for that table."""
    if other := live_fight(fight.campaign, table):
        raise Refusal(f"“{other.name}” is still under way. End that first.")
    update(fight, {"table": table})
    return writer.at(session_at(fight.campaign, table))


def check_not_fighting_elsewhere(fight: Fight, characters: Sequence[Character]) -> None:
    others = Combatant.objects.filter(character__in=characters, fight__state=Fight.State.LIVE)
    if (row := others.exclude(fight=fight).first()) and row.character:
        raise Refusal(
            f"{row.character.name} is in “{row.fight.name}”, which is under way at another table. "
            "Take them out of one of the two."
        )


def set_aboard(person: Person, fight: Fight, aboard: str) -> None:
    """Say which ship the fight is on, by a value of `Fight.Aboard`."""
    with on_fight(person, fight) as (writer, _, fight):
        check_not_over(fight)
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
        if fight.state in Fight.SHOWN_TO_PLAYERS:
            writer.announce()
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
    """Add monsters to a fight, and roll any hit points that aren't given.

    `kind` is a slug from the rulebook, or the uid of one of the campaign's own monsters.
    """
    with on_fight(person, fight) as (writer, viewer, fight):
        own = viewer.campaign.monsters.filter(uid=kind, deleted=None).first()
        monster = own.monster if own else viewer.campaign.rulebook.monsters.get(kind)
        if monster is None:
            raise Refusal("Choose a monster.", "kind")
        if len(hit_points) > count or 0 in hit_points:
            raise Refusal(f"Give at most {counted(count, 'number')}, each 1 or more.", "hit_points")
        given = list(hit_points) * (count if len(hit_points) == 1 else 1)
        added = muster(fight, monster, own, count, given, weapon_type, dice=dice)
        log_arrival(writer, fight, added)


def muster(
    fight: Fight,
    monster: book.Monster,
    own: OwnMonster | None,
    count: int,
    hit_points: Sequence[int] = (),
    weapon_type: str = book.COMBAT.weapon_type,
    *,
    dice: Dice,
) -> list[Combatant]:
    _check_room(fight, count)
    kind = {"own_monster": own, "book_monster": "" if own else monster.slug}
    rolled = [*hit_points, *(roll_hit_points(monster, dice) for _ in range(count))][:count]
    return [
        insert(Combatant(fight=fight, name=name, hp=hp, max_hp=hp, weapon_type=weapon_type, **kind))
        for name, hp in zip(_free_names(fight, monster.name, count), rolled, strict=True)
    ]


def log_arrival(writer: Writer, fight: Fight, monsters: Sequence[Combatant]) -> None:
    _keep_targets(writer, fight)
    exact = f"Added {listed(f'{row.name} ({row.hp} hp)' for row in monsters)}."
    public = f"Enter {listed(row.name for row in monsters)}."
    log_step(writer, fight, [_once_live(fight, exact, public)])


def _keep_targets(writer: Writer, fight: Fight) -> None:
    """Store the targets that monsters have just picked, as part of the step that made them."""
    if fight.is_live:
        loaded = load(fight)
        store(writer, loaded, loaded.state)


def add_characters(person: Person, fight: Fight, uids: Sequence[str]) -> None:
    with on_fight(person, fight) as (writer, _, fight):
        if not uids:
            raise Refusal("Tick at least one character.")
        if added := enlist(fight, list(could_join(fight).filter(uid__in=uids))):
            _log_entrance(writer, fight, added)


def add_name_only(
    person: Person,
    fight: Fight,
    uid: str,
    hit_points: int,
    defense: int,
    bab: int = book.NAME_ONLY.bab,
) -> None:
    """Bring in a character that hasn't been built, with numbers that only fights keep."""
    with on_fight(person, fight) as (writer, viewer, fight):
        character = name_only(viewer.campaign).filter(uid=uid).first()
        if character is None:
            raise Refusal("Choose a character who is only a name.", "character")
        _check_room(fight, 1)
        numbers = {"hp": hit_points, "max_hp": hit_points, "defense": defense, "bab": bab}
        row = fight.combatants.filter(character=character).first()
        if row and row.defense is not None:
            raise Refusal(f"{character.name} is in the fight already.", "character")
        if row:  # The fight still holds the stand-in from when this character left.
            update(row, numbers)
        else:
            insert(Combatant(fight=fight, character=character, **numbers))
        _log_entrance(writer, fight, [character])


def _log_entrance(writer: Writer, fight: Fight, characters: Sequence[Character]) -> None:
    if fight.is_live:
        check_not_fighting_elsewhere(fight, characters)
    text = f"Enter {listed(character.name for character in characters)}."
    log_step(writer, fight, [_once_live(fight, text, text)])


def use_tonights_party(person: Person, fight: Fight, table: int) -> None:
    """Swap the characters of a fight that was prepared earlier for those at this table."""
    with on_fight(person, fight) as (writer, viewer, fight):
        if not fight.is_prepared:
            raise Refusal("That fight has begun. Add or take out its characters one by one.")
        tonight = party_at(viewer.campaign, table)
        for row in fight.combatants.exclude(character=None).exclude(character__in=tonight):
            remove_combatant(row)
        update(fight, {"table": table})
        enlist(fight, tonight)
        writer.record(Kind.FIGHT_EDIT, f"Put tonight's party in “{fight.name}”")


def take_out(person: Person, row: Combatant) -> None:
    with on_fight(person, row.fight) as (writer, _, fight):
        check_not_over(fight)
        if found := fight.combatants.filter(pk=row.pk).first():
            text = f"{found.character.name if found.character else found.name} leaves the fight."
            remove_combatant(found)
            _keep_targets(writer, fight)
            log_step(writer, fight, [_once_live(fight, text, text)])


def remove_combatant(row: Combatant) -> None:
    # The database would clear these by itself, but then undo couldn't bring them back.
    for attacker in Combatant.objects.filter(target=row):
        update(attacker, {"target": None})
    remove(row)


def enlist(fight: Fight, characters: Sequence[Character]) -> list[Character]:
    """Add characters to a fight, and return those that joined.

    One that is only a name joins if it has numbers from before.
    """
    present = set(fight.combatants.values_list("character", flat=True))
    new = [character for character in characters if character.pk not in present]
    _check_room(fight, len(new))
    joined = []
    for character in new:
        numbers: Facts | None = {}
        if not character.character_class:
            numbers = last_typed_numbers(character, session_at(fight.campaign, fight.table))
        if numbers is not None:
            insert(Combatant(fight=fight, character=character, **numbers))
            joined.append(character)
    return joined


def _once_live(fight: Fight, text: str, public: str) -> Told:
    return news(text, public if fight.is_live else "")


def check_not_over(fight: Fight) -> None:
    if fight.state == Fight.State.ENDED:
        raise Refusal("That fight is over.")


def _check_room(fight: Fight, more: int) -> None:
    check_not_over(fight)
    if fight.combatants.count() + more > MAX_FIGHTERS:
        raise Refusal(f"A fight can have at most {MAX_FIGHTERS} combatants.", "count")


def _free_names(fight: Fight, name: str, count: int) -> list[str]:
    taken = set(fight.combatants.values_list("name", flat=True))
    stem = name[: MAX_NAME - 4]
    first = 2 if name in taken else 1
    numbered = (f"{stem} {number}" for number in range(first, 2 * MAX_FIGHTERS))
    free = [each for each in numbered if each not in taken]
    return [name] if count == 1 and not taken & {name, f"{stem} 1"} else free[:count]
