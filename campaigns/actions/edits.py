"""Row-by-row notes of what an action wrote, from which it can be undone.

Actions write facts through `insert`, `update` and `remove`. What is derived is left out, since
the fold brings it back, and so are tokens.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from django.db import transaction
from django.db.models import Model, TextField
from django.db.models.functions import Cast, Length

from rules.engine.fold import Standing

from ..models import Change, Edit
from ..queries.versions import Facts
from . import sql
from .links import follow_renames

DERIVED = {
    "character": Standing._fields,
    "session": ("number",),
    "attendance": ("irregular",),
    "check": ("due_level", "due_streak"),
}
LONG_EDIT = 2_000  # characters
VERSIONS_KEPT = 20
_Row = TypeVar("_Row", bound=Model)


@dataclass
class _Action:
    changes: list[Change] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    rows: list[Model] = field(default_factory=list)  # the one that each edit is about


_current: ContextVar[_Action | None] = ContextVar("action", default=None)


@contextmanager
def one_action() -> Iterator[None]:
    """Open the transaction of an action, and store its edits when it ends.

    An action that calls others is undone as a whole, under the last change that it records.
    """
    if _current.get():
        yield
        return
    token = _current.set(action := _Action())
    try:
        with transaction.atomic():
            yield
            if action.changes and action.changes[-1].campaign_id:
                _store(action)
    finally:
        _current.reset(token)


def _store(action: _Action) -> None:
    *parts, whole = action.changes
    if parts:
        Change.objects.filter(pk__in=[part.pk for part in parts]).update(part_of=whole)
    if action.edits and whole.kind not in Change.FINAL_KINDS:
        sql.update_row(whole, {"undoable": True})
    for edit in action.edits:
        edit.change = whole
    Edit.objects.bulk_create(action.edits)
    follow_renames(whole.campaign_id, action.edits)
    for edit in action.edits:
        if edit.before and edit.after and len(json.dumps(edit.after)) > LONG_EDIT:
            _forget_old_versions(edit)


def _forget_old_versions(edit: Edit) -> None:
    """Drop the undo notes of all but the latest saves of a long text.

    Each save stores the text twice, so keeping them all would take too much room.
    """
    rewrites = Edit.objects.filter(
        table=edit.table, row=edit.row, before__isnull=False, after__isnull=False
    )
    # Undos are counted apart, or going back through the saves would use up the earlier ones.
    rewrites = rewrites.filter(change__kind=edit.change.kind)
    long = rewrites.alias(size=Length(Cast("after", TextField()))).filter(size__gt=LONG_EDIT)
    old = list(long.order_by("-id").values_list("change", flat=True)[VERSIONS_KEPT:])
    Change.objects.filter(pk__in=old).update(undoable=False)
    Edit.objects.filter(change__in=old).delete()


def note_change(change: Change) -> None:
    if action := _current.get():
        action.changes.append(change)


def has_edits() -> bool:
    action = _current.get()
    return bool(action and action.edits)


def edits_so_far() -> list[tuple[Model, Edit]]:
    """Return each row that the action under way has written, with the note of what changed."""
    action = _current.get()
    assert action, "only an action has edits"
    return list(zip(action.rows, action.edits, strict=True))


def facts_of(row: Model, names: Iterable[str] | None = None) -> Facts:
    """Return the row's values that undo tracks, as they would come back from JSON."""
    untracked = ("id", "created", *DERIVED.get(table_of(row), ()))
    wanted = None if names is None else set(names)
    values = {
        column.attname: getattr(row, column.attname)
        for column in row._meta.fields
        if column.name not in untracked and not column.name.endswith("token")
        if wanted is None or wanted & {column.name, column.attname}
    }
    facts: Facts = json.loads(json.dumps(values, default=str))
    return facts


def table_of(row: Model) -> str:
    return str(row._meta.model_name)


def _note(row: Model, before: Facts | None, after: Facts | None) -> None:
    if (action := _current.get()) and before != after:
        action.edits.append(Edit(table=table_of(row), row=row.pk, before=before, after=after))
        action.rows.append(row)


def insert(row: _Row) -> _Row:
    row.save(force_insert=True)
    _note(row, None, facts_of(row))
    return row


def remove(*rows: Model) -> None:
    for row in rows:
        _note(row, facts_of(row), None)
        row.delete()


def update(row: Model, values: Facts) -> None:
    """Write these fields and no others, so that nobody else's change is lost."""
    with changing(row, list(values)):
        for name, value in values.items():
            setattr(row, name, value)


@contextmanager
def changing(row: Model, names: list[str] | None = None) -> Iterator[None]:
    before = facts_of(row, names)
    yield
    row.save(update_fields=names)
    _note(row, *changed(before, facts_of(row, names)))


def changed(before: Facts, after: Facts) -> tuple[Facts, Facts]:
    """Return `before` and `after`, each cut down to the values that differ."""
    names = [name for name in after if after[name] != before.get(name)]
    return {name: before.get(name) for name in names}, {name: after[name] for name in names}
