"""Undo is a new action. It needs what the old one wrote still to hold, and never erases a roll."""

from collections import Counter
from typing import Any, NoReturn

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Case, ForeignKey, Model, Q, When

from rules.engine.kit import WORN_SINGLY, standard_gear
from rules.engine.refusal import Refusal
from rules.engine.words import listed

from .. import access
from ..access import Viewer
from ..models import (
    Bookmark,
    Campaign,
    Change,
    Character,
    Check,
    Edit,
    Expedition,
    Fight,
    Item,
    Link,
    Note,
    OwnTable,
    Person,
    Rest,
    Roll,
    Session,
    Step,
)
from ..models.kinds import Kind
from ..queries import site_secrets
from ..queries.fitting import is_at_odds, under_its_rules
from ..queries.headlines import NAMES_A_SESSION, headline, undo_headline
from ..queries.party import playing_now
from ..queries.plans import seating
from ..queries.versions import Facts
from .attendance import check_plays_no_other
from .edits import facts_of, insert, remove, table_of, update
from .links import tie_links
from .positions import leave_evening
from .roster import refold_edited
from .side_by_side import check_party_is_free
from .writing import Writer, in_campaign

# These change by deltas, so they are reversed by deltas.
DELTAS = {
    ("character", "wounds"),
    ("character", "credits"),
    ("item", "quantity"),
    ("campaign", "purse"),
    ("session", "minutes"),
    ("session", "purse"),
}
# Dice that a correction rolled stay on the check, to be used if they are called for again.
ROLLED = ("rest", "rest_die", "rest_typed", "quirk")


def undo(person: Person, change: Change) -> None:
    assert change.campaign
    with in_campaign(person, change.campaign) as (writer, viewer):
        change = viewer.campaign.changes.get(pk=change.pk)
        access.require(viewer.may_undo(change))
        if change.undone:
            return
        if not change.undoable:
            raise Refusal("That can't be undone here. Rolls, in particular, always stand.")
        entries = viewer.campaign.entries.filter(
            pk__in=change.edits.filter(table="entry").values("row")
        )
        access.require(viewer.is_referee or not entries.filter(secret=True))
        asked, change = change, _standing_redo_of(change) or change
        _check_steps_in_order(change)
        _leave_evenings(change)
        seated, touched = _others_with_a_seat(asked, viewer), set()
        for edit in change.edits.order_by("-id"):
            try:
                with transaction.atomic():
                    touched.add(_reverse(change, edit))
            except IntegrityError:
                _refuse(change, edit.table, None)
        for character in Character.objects.filter(pk__in=touched - {None}):
            _check_still_legal(change, character)
        _check_rules_still_fit(change)
        _check_order(change)
        _check_tables(change)
        if unseated := seated - _others_with_a_seat(asked, viewer):
            raise Refusal(
                f"That can't be undone: {min(unseated)} has that seat now. "
                "Say yes again to join the waiting list."
            )
        for entry in entries.all():
            tie_links(viewer, entry, is_undo=True)
        _refold_after(change, viewer.campaign)
        Change.objects.filter(pk=change.pk).update(undone=True)
        if change.kind == Kind.UNDO:  # A redo makes the first change stand again.
            first = viewer.campaign.changes.filter(uid=change.after.get("first"))
            first.update(undone=change.after["is_redo"])
        _record(writer, Change.objects.get(pk=change.pk))  # Its character or session may have gone.


def _refold_after(change: Change, campaign: Campaign) -> None:
    """Fold the log again after an undo, and note the checks that this drops.

    The fold drops a check that is owed again but no longer due, and a redo needs to know of it.
    """
    edited = change.edits.filter(table="check").values("row")
    owed = Check.objects.filter(pk__in=edited, state=Check.State.OWED)
    before = set(owed.all())
    refold_edited(campaign)
    remove(*before.difference(owed.all()))


def _standing_redo_of(change: Change) -> Change | None:
    """Return the redo that brought this change back. Its edits are the ones that now hold."""
    redos = Change.objects.filter(campaign=change.campaign, pk__gt=change.pk, kind=Kind.UNDO)
    return redos.filter(after__first=change.uid, after__is_redo=True, undone=False).last()


def _others_with_a_seat(change: Change, viewer: Viewer) -> set[str]:
    """Return whom a player's undo of an answer must leave seated. A referee may overrule."""
    if change.kind != Kind.PLAN_ANSWER or viewer.is_referee or change.session is None:
        return set()
    seated = seating(change.session).seated
    return {answer.player.name for answer in seated if not viewer.holds(answer.player_id)}


def _record(writer: Writer, undone: Change) -> None:
    """Record an undo, with what is needed to tell the first change however often it is redone."""
    if undone.kind == Kind.UNDO:
        after = undone.after | {"is_redo": not undone.after["is_redo"]}
    else:
        after = {"summary": headline(undone), "is_redo": False, "first": undone.uid}
        if undone.kind in (*NAMES_A_SESSION, Kind.CAMPAIGN_SETTINGS):
            after["original"] = {
                "kind": undone.kind,
                "before": undone.before,
                "after": undone.after,
            }
    writer.at(undone.during).record(
        Kind.UNDO,
        undo_headline(after["summary"], is_redo=after["is_redo"]),
        after=after,
        character=undone.character,
        session=undone.session,
        secret=undone.secret,
    )
    if undone.secret and any(map(_shows_to_players, undone.edits.all())):
        writer.announce()


def _shows_to_players(edit: Edit) -> bool:
    """Return whether a secret change's edit may alter what players see all the same."""
    before, after = edit.before or {}, edit.after or {}
    if edit.table == "fight":
        if after and after.keys() <= {"loot", "loot_credits"}:
            return False
        return Fight.objects.filter(pk=edit.row, state__in=Fight.SHOWN_TO_PLAYERS).exists()
    if edit.table in ("site", "room", "door"):
        return site_secrets.is_visible(edit.table, edit.row, before, after)
    if edit.table == "owntable" and OwnTable.objects.filter(pk=edit.row, secret=False).exists():
        return True
    return False in (before.get("secret"), after.get("secret"))


def _leave_evenings(change: Change) -> None:
    """Take each session that the undo removes out of its evening, which it may have begun."""
    edits, counted = change.edits.filter(table="session"), Q(state__in=Session.NUMBERED)
    made = edits.filter(before__isnull=True).values("row")
    for session in Session.objects.filter(counted, pk__in=made):
        # The second test finds a session that was planned earlier.
        since = Q(pk__gt=session.pk) | Q(created__gt=change.created)
        if Session.objects.filter(since, campaign=change.campaign).exists():
            leave_evening(session)
    started = edits.filter(before__state=Session.State.PLANNED).values("row")
    for session in Session.objects.filter(counted, pk__in=started):
        # A mark that this very change made is taken back with the rest of it.
        if not edits.filter(after__same_evening=True).exclude(row=session.pk).exists():
            leave_evening(session)


def _reverse(change: Change, edit: Edit) -> int | None:
    """Reverse one edit, and return the id of any character whose build or gear it touched."""
    model = _model_of(edit)
    if edit.after is None:
        row = model(pk=edit.row, **_values(change, model, edit.before))
        insert(row)
    else:
        row = model.objects.filter(pk=edit.row).first()
        if row is None:
            _refuse(change, edit.table, edit.row)
        _check_in_campaign(change, row)
        if edit.before is None:
            _check_unchanged(change, row, edit.after)
            _check_nothing_needs(change, row)
            remove(row)
        else:
            update(row, _values(change, model, _restored(change, row, edit.before, edit.after)))
    if isinstance(row, Item):
        return row.character_id
    return edit.row if isinstance(row, Character) else None


def _model_of(edit: Edit) -> Any:
    """Return the edit's model. Passing over a column that it lacks would undo only a part."""
    tables = apps.get_app_config("campaigns").get_models(include_auto_created=True)
    model = next((each for each in tables if each._meta.model_name == edit.table), None)
    columns = {column.attname for column in model._meta.fields} if model else set()
    if unknown := sorted({*(edit.before or ()), *(edit.after or ())} - columns):
        raise Refusal(
            f"That can't be undone: it changed the {edit.table}'s {listed(unknown)}, which this "
            "version of Star Lite doesn't store. Make a correction instead."
        )
    return model


def _restored(change: Change, row: Model, before: Facts, after: Facts) -> Facts:
    # A session's purse is None unless it has one of its own, and then there is no sum to do.
    deltas = [
        name
        for name in after
        if (table_of(row), name) in DELTAS
        if None not in (before[name], after[name], getattr(row, name))
    ]
    whole = {name: value for name, value in after.items() if name not in deltas}
    values = dict(before)
    if isinstance(row, Campaign) and "house_rules" in whole:
        became = whole.pop("house_rules")
        values["house_rules"] = _restored_rules(change, row, before["house_rules"], became)
    _check_unchanged(change, row, whole)
    for name in deltas:
        values[name] = getattr(row, name) + before[name] - after[name]
        if isinstance(row, Character) and name == "wounds":
            # They may have been healed or hurt since.
            values[name] = min(max(values[name], 0), max(row.max_hp, before[name]))
        elif values[name] < 0:  # Some has been spent since.
            _refuse(change, table_of(row), row.pk, name)
    if isinstance(row, Check) and not before.get("rest", True):
        return {name: value for name, value in values.items() if name not in ROLLED}
    return values


def _restored_rules(change: Change, campaign: Campaign, was: Facts, became: Facts) -> Facts:
    """Return the house rules with this change taken back, and later changes to others kept."""
    now = campaign.house_rules
    moved = {rule for rule in was | became if was.get(rule) != became.get(rule)}
    if any(now.get(rule) != became.get(rule) for rule in moved):
        _refuse(change, table_of(campaign), campaign.pk, "house_rules")
    untouched = {rule: value for rule, value in now.items() if rule not in moved}
    return untouched | {rule: value for rule, value in was.items() if rule in moved}


def _values(change: Change, model: type[Model], facts: Facts) -> Facts:
    values: Facts = {}
    for column in model._meta.fields:
        if column.attname in facts:
            value = values[column.attname] = column.to_python(facts[column.attname])
            if isinstance(column, ForeignKey) and value is not None:
                target: Any = column.related_model
                if (parent := target.objects.filter(pk=value).first()) is None:
                    _refuse(change, target._meta.model_name, value)
                _check_in_campaign(change, parent)
    return values


def _check_in_campaign(change: Change, row: Model) -> None:
    if isinstance(row, Character | Item) and row.campaign != change.campaign:
        raise Refusal("That can't be undone: the character has since left the campaign.")


def _check_unchanged(change: Change, row: Model, after: Facts) -> None:
    now = facts_of(row, after)
    for name, value in after.items():
        if now.get(name, value) != value:
            _refuse(change, table_of(row), row.pk, name)


def _check_nothing_needs(change: Change, row: Model) -> None:
    for link in row._meta.get_fields(include_hidden=True):
        model: Any = link.related_model
        if (
            link.auto_created
            and not link.concrete
            and not link.many_to_many
            and model not in (Bookmark, Change, Roll, Rest, Note, Link, Expedition)
        ):
            others = model.objects.filter(**{link.field.name: row})  # type: ignore[union-attr]
            if model is Check:
                others.filter(state=Check.State.OWED).delete()  # These are the fold's own.
            if other := others.first():
                _refuse(change, table_of(other), other.pk)


def _check_still_legal(change: Change, character: Character) -> None:
    worn = Counter(gear.kind for gear in character.kit.equipped if gear.kind in WORN_SINGLY)
    if is_at_odds(character):
        _refuse(change, "character", character.pk)
    if max(worn.values(), default=0) > 1:
        _refuse(change, "item", character.items.filter(equipped=True).latest("id").pk)


def _check_rules_still_fit(change: Change) -> None:
    """Refuse an undo that takes away rules in use, or brings back a thing whose rules have gone."""
    campaign = Campaign.objects.get(pk=change.campaign_id or 0)
    has_new_packs = change.edits.filter(table="campaign", after__has_key="packs").exists()
    if has_new_packs and (character := next(filter(is_at_odds, under_its_rules(campaign)), None)):
        raise Refusal(f"That can't be undone: {character.name} now needs those rules.")
    if campaign.stash.exclude(slug__in=["", *standard_gear(campaign.rulebook)]).exists():
        raise Refusal("That can't be undone: the stash would hold an item that the rules lack.")


def _check_order(change: Change) -> None:
    sessions = Session.objects.filter(campaign=change.campaign)
    placed = sessions.filter(pk__in=change.edits.filter(table="session").values("row"))
    if (
        rival := sessions.filter(position__in=placed.values("position"))
        .exclude(pk__in=placed)
        .first()
    ):
        _refuse(change, "session", rival.pk)
    # An old session must not become tonight's, to be ended under today's rules.
    moves = change.edits.filter(table="session").filter(
        Q(after__isnull=True) | Q(after__has_any_keys=["state", "position"])
    )
    moved = set(moves.values_list("row", flat=True))
    if not moved:
        return
    for tonight in sessions.filter(state=Session.State.LIVE, outcome=""):
        later = sessions.filter(state__in=Session.NUMBERED, position__gt=tonight.position)
        # A session that had already begun at another table was played beside this one, and not
        # after it.
        later = later.filter(Q(table=tonight.table) | Q(created__gt=change.created))
        if rival := (later if tonight.pk in moved else later.filter(pk__in=moved)).first():
            _refuse(change, "session", rival.pk)


def _check_tables(change: Change) -> None:
    """Refuse an undo that leaves a player in two places, or an adventure at two tables."""
    if not change.edits.filter(table__in=("session", "attendance")).exists():
        return
    assert change.campaign
    for row in playing_now(change.campaign).filter(character=change.character_id):
        check_plays_no_other(row)
    live = Session.objects.filter(campaign=change.campaign, state=Session.State.LIVE)
    if len(live) > 1:
        for session in live:
            check_party_is_free(session)


def _check_steps_in_order(change: Change) -> None:
    """Refuse to undo a fight's steps out of order.

    Turns go back one by one. Within a turn, so do the blows to any one character.
    """
    for step in Step.objects.filter(pk__in=change.edits.filter(table="step").values("row")):
        steps = step.owner.steps.all()
        since = Edit.objects.filter(table="step", row__in=steps.values("pk"), change__gt=change)
        if step.undone and since.exists():
            raise Refusal("Play has gone on since that was undone. Do it again instead.")
        later = steps.filter(pk__gt=step.pk, undone=False)
        if obstacle := (later if step.moves_on else later.filter(moves_on=True)).last():
            _refuse(change, "step", obstacle.pk)
        standing = since.filter(row__in=later.values("pk")).values("change")
        wounds = Edit.objects.filter(table="character", after__has_key="wounds")
        if rival := wounds.filter(
            change__in=standing, row__in=wounds.filter(change=change).values("row")
        ).last():
            _refuse(change, "character", rival.row, "wounds")
        if step.ship_combat and step.ship_combat.has_led_to_a_fight:
            raise Refusal("The boarding fight has begun. Undo its steps first.")


def _refuse(change: Change, table: str, row: int | None, name: str = "") -> NoReturn:
    later = Edit.objects.filter(table=table, change__campaign=change.campaign, change__gt=change)
    later = later.exclude(change__undone=True)
    later = later.filter(row=row) if row else later
    # An undo is rarely the cause: what it brought back is.
    is_undo = Case(When(change__kind=Kind.UNDO, then=1), default=0)
    for edit in later.select_related("change").order_by(is_undo, "-id").iterator():
        if not name or edit.after is None or name in edit.after:
            culprit = edit.change
            if table == "entry" and culprit.secret and not change.secret:
                break  # Its author mustn't learn that a secret passage was added.
            what = (
                "a private change"
                if culprit.secret and not change.secret
                else f"“{headline(culprit)}”"
            )
            advice = (
                "Undo that first."
                if culprit.undoable
                else "That stands, so make a correction instead."
            )
            raise Refusal(
                f"Undoing this would trample a later change: {what}, by {culprit.author}. {advice}"
            )
    raise Refusal("Undoing this would trample what has happened since. Make a correction instead.")
