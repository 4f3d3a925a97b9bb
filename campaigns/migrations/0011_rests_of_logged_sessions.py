from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db import migrations

from rules.engine import fold


def log_of(campaign: Any) -> Iterator[fold.Session | fold.Adjustment]:
    """Read the log from the tables as they are at this migration, which later code can't do."""
    adjustments = defaultdict(list)
    for row in campaign.adjustments.order_by("id"):
        adjustments[row.after_id].append(
            fold.Adjustment(
                row.character_id, row.streak, row.rest, row.adventures, row.fate, row.player_id
            )
        )
    yield from adjustments[None]
    sessions = campaign.sessions.order_by("position", "id").prefetch_related(
        "attendance", "checks", "left_out"
    )
    for session in sessions.iterator(chunk_size=500):
        if session.state == "closed":
            yield fold.Session(
                session.pk,
                session.adventure_id,
                session.outcome,
                tuple(
                    fold.Played(row.character_id, row.player_id, row.level, row.fate)
                    for row in session.attendance.all()
                ),
                tuple(
                    fold.Verdict(check.character_id, check.rest if check.broke else 0)
                    for check in session.checks.all()
                    if check.state != "owed"
                ),
                frozenset(character.pk for character in session.left_out.all()),
                session.same_evening,
                session.house_rules.get("rest_counts") == "sessions-attended",
            )
        yield from adjustments[session.pk]


def store_rests(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    Rest = apps.get_model("campaigns", "Rest")
    characters = apps.get_model("campaigns", "Character").objects.using(database)
    for campaign in apps.get_model("campaigns", "Campaign").objects.using(database):
        players = dict(characters.filter(player__campaign=campaign).values_list("id", "player"))
        Rest.objects.using(database).bulk_create(
            Rest(character_id=character, first_id=first, last_id=last)
            for character, first, last in fold.fold(players, log_of(campaign)).rests
        )


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0010_rests_and_joining")]

    operations = [migrations.RunPython(store_rests, migrations.RunPython.noop)]
