"""Making, changing and deleting characters."""

from collections.abc import Callable
from dataclasses import replace

from django.utils import timezone

from rules.engine import build as builds
from rules.engine import generator
from rules.engine.amend import revise, without_unused_words
from rules.engine.attempts import talents
from rules.engine.build import Build
from rules.engine.dice import Dice
from rules.engine.packs.compiling import rulebook_of
from rules.engine.refusal import Refusal
from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.words import listed

from .. import access
from ..models import Campaign, Character, Person, Player, Portrait
from ..models.base import MAX_CHARACTERS, MAX_NAME
from ..models.characters import MAX_CREDITS
from ..models.kinds import Kind
from ..queries.characters import characters_in, open_levels, profile_facts, settled_choices
from ..queries.emblems import emblem_of, has_chosen_icon
from ..queries.fitting import packs_needed_by
from ..queries.in_use import names_in_use
from ..queries.versions import Version, merge
from .dice import fair_dice
from .edits import changed, insert, update
from .effects import end_effects_of
from .emblems import count_as_chosen, keep_through_renaming, suit_first_class, tell_apart
from .inventory import copy_items, swap_starting_gear
from .levels import follow_level
from .one_use import repeat_gives_first_result
from .pack_versions import store_packs
from .refitting import check_rules_agree, seat
from .stand_ins import take_back
from .writing import Writer, as_person, for_seat, on_character, tidy_name


@repeat_gives_first_result
def create_character(
    person: Person, build: Build, *, player: Player | None = None, key: str = ""
) -> Character:
    return _create(person, replace(build, off_book=False, grants=()), player, _finished)


@repeat_gives_first_result
def roll_character(
    person: Person, *, player: Player | None = None, key: str = "", dice: Dice = fair_dice
) -> Character:
    taken = names_in_use(person, player.campaign if player else None)
    blank = Build(rulebook=_rulebook_of_seat(player))
    return create_character(person, generator.roll_rest(blank, dice, taken), player=player)


@repeat_gives_first_result
def add_name_only(
    person: Person, player: Player, name: str, level: int = 1, *, key: str = ""
) -> Character:
    return _create(person, Build(name=name, level=level), player, _name_only)


@repeat_gives_first_result
def copy_character(person: Person, character: Character, *, key: str = "") -> Character:
    """Return a new copy of the character.

    It belongs to this person, is outside any campaign, and has no history and no shared link.
    """
    with as_person(person) as writer:
        rights = access.character(person, character.uid)
        original, suffix = rights.character, " (copy)"
        name = original.name[: MAX_NAME - len(suffix)] + suffix
        rulebook = rulebook_of(packs_needed_by(original))
        twin = _store_new(writer, replace(original.build, name=name, rulebook=rulebook), None)
        profile = profile_facts(original) | {"own_quirks": original.all_quirks}
        if not rights.can_edit:
            del profile["private_notes"]
        update(twin, profile | {"credits": original.credits, "portrait_tag": original.portrait_tag})
        update(twin, {"grants": original.grants})
        update(twin, {"emblem": original.emblem, "colour": emblem_of(original).colour})
        if has_chosen_icon(original):
            count_as_chosen(writer, twin)
        if original.portrait_tag:
            Portrait.objects.create(character=twin, jpeg=original.portrait.jpeg)
        copy_items(original, twin)
        return twin


@repeat_gives_first_result
def edit_character(
    person: Person,
    character: Character,
    build: Build,
    *,
    seen: Version | None = None,
    set_aside: tuple[str, ...] = (),
    key: str = "",
) -> Character:
    with on_character(person, character) as (writer, rights):
        character = rights.character
        stored = character.build
        build = stored.with_choices(merge(seen, build.as_dict(), stored.as_dict()))
        build = replace(build, off_book=stored.off_book)  # Only a referee sets this.
        for field, reason in settled_choices(rights).items():
            if not set(stored.picks(field)) <= set(build.picks(field)):
                raise Refusal(reason, field)
        if build.level not in open_levels(rights):
            raise Refusal(
                f"Only the referee can make {character.name} level {build.level}.", "level"
            )
        if seen is not None:  # The other person's change may have closed a choice.
            revised = revise(build, build, set_aside)
            build, set_aside = revised.build, revised.set_aside
        unbuilt = not stored.character_class and not build.character_class
        build = _name_only(build) if unbuilt else _finished(build, stored)
        before, after = changed(stored.as_dict(), build.as_dict())
        if "name" in after:
            keep_through_renaming(character)
        update(character, after | {"set_aside": list(set_aside)})
        if build.character_class and not stored.character_class:
            suit_first_class(character)
            _pay_starting_credits(character)
        follow_level(character)
        swap_starting_gear(character, stored, build)
        end_effects_of(
            writer, character, {t.slug for t in talents(stored) if t not in talents(build)}
        )
        summary = f"{'Edited' if stored.character_class or unbuilt else 'Built'} {character.name}"
        writer.record(Kind.CHARACTER_EDIT, summary, character=character, before=before, after=after)
        return character


def bring_to_campaign(person: Person, character: Character, player: Player) -> None:
    with (
        for_seat(person, player) as (writer, viewer, player),
        on_character(person, character) as (_, rights),
    ):
        character = rights.character
        if character.campaign:
            raise Refusal(f"{character.name} is already in {character.campaign.name}. Use a copy.")
        if character.off_book and not viewer.is_referee:
            raise Refusal(f"{character.name} is off-book, which only a referee can bring in.")
        check_rules_agree(character, player.campaign, by_referee=viewer.is_referee)
        enter_campaign(writer, character, player)


def enter_campaign(writer: Writer, character: Character, player: Player) -> None:
    check_room(player)
    seat(writer, character, player)
    take_back(character, player)
    tell_apart(character)
    summary, after = f"Brought in {character.name}", {"player": player.uid}
    writer.record(Kind.CHARACTER_JOIN, summary, character=character, after=after)


def set_deleted(person: Person, character: Character, *, deleted: bool) -> None:
    """Delete or restore a character.

    Deleting takes it off lists and rosters, but its history stays.
    """
    with on_character(person, character, deleted=True) as (writer, rights):
        character = rights.character
        if bool(character.deleted) != deleted:
            update(character, {"deleted": timezone.now() if deleted else None})
            writer.record(
                Kind.CHARACTER_DELETE if deleted else Kind.CHARACTER_RESTORE,
                f"{'Deleted' if deleted else 'Restored'} {character.name}",
                character=character,
                before={"deleted": not deleted},
                after={"deleted": deleted},
            )


def _rulebook_of_seat(player: Player | None) -> Rulebook:
    """Return the rulebook of the seat's campaign, or the book if there is no seat.

    The campaign is read again, since the caller's copy may be older than its packs.
    """
    return Campaign.objects.get(pk=player.campaign_id).rulebook if player else BOOK


def _create(
    person: Person, build: Build, player: Player | None, checked: Callable[[Build], Build]
) -> Character:
    if player is None:
        with as_person(person) as writer:
            return _store_new(writer, checked(build), None)
    with for_seat(person, player) as (writer, _, player):
        build = replace(build, rulebook=player.campaign.rulebook)
        return _store_new(writer, checked(build), player)


def _store_new(writer: Writer, build: Build, player: Player | None) -> Character:
    if player:
        check_room(player)
    facts = build.as_dict()
    home = (
        {"player": player}
        if player
        else {"owner": writer.person, "packs": store_packs(build.rulebook.packs)}
    )
    character = insert(Character(**home, **facts))
    swap_starting_gear(character, Build(), build)
    if build.character_class:
        _pay_starting_credits(character)
    tell_apart(character)
    summary = f"Made {character.name}"
    writer.record(Kind.CHARACTER_CREATE, summary, character=character, after=facts)
    return character


def _pay_starting_credits(character: Character) -> None:
    """Give a character its campaign's starting credits.

    They come with its first class, as its gear does, and so only once. A stand-in gets none, since
    the character that it replaces has had them already.
    """
    if character.campaign and not character.stands_in_for_id:
        credits = character.credits + character.rules.starting_credits
        update(character, {"credits": min(credits, MAX_CREDITS)})


def check_room(player: Player) -> None:
    access.require(not player.is_spectator)
    if characters_in(player.campaign).count() >= MAX_CHARACTERS:
        raise Refusal(f"A campaign can have at most {MAX_CHARACTERS:,} characters.")


def _name_only(build: Build) -> Build:
    build = build.with_choices({"name": tidy_name(build.name), "level": build.level})
    if problems := builds.unreadable(build):
        raise Refusal(f"The {listed(problems)}.", "level")
    return build


def _finished(build: Build, held: Build | None = None) -> Build:
    """Return the build ready to store, or refuse it if it is unfinished or illegal.

    `held` is the character's earlier build, whose picks it may keep even if they are now hidden.
    """
    build = without_unused_words(build)
    if hidden := builds.hidden_picks(build, held):
        raise Refusal(f"This campaign no longer offers {listed(hidden, 'or')}. Choose again.")
    if not builds.unreadable(build) and (wanted := builds.missing(build)):
        raise Refusal(f"Still to choose: {listed(wanted.values())}. “Roll the rest” can do it.")
    if problems := builds.problems(build):
        raise Refusal(f"That build isn't legal: {'; '.join(problems)}.")
    return replace(build, name=tidy_name(build.name))
