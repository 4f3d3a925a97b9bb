from typing import Any

from django.db import migrations


def row(table: str, pk: int | None) -> dict[str, object] | None:
    return {"table": table, "row": pk} if pk else None


def result_of(change: Any, fights: Any) -> object:
    """What the action that recorded this change returned, as a receipt stores it."""
    match change.kind:
        case "campaign.create":
            return row("campaign", change.campaign_id)
        case "character.create" | "character.edit":
            return row("character", change.character_id)
        case "character.hp":
            return change.character_id and [row("character", change.character_id), 0]
        case "fight.prepare":
            found = fights.filter(uid=change.after.get("fight")).first()
            return found and row("fight", found.pk)
    return row("session", change.session_id)


def write_receipts(apps: Any, schema_editor: Any) -> None:
    """Keys used to be kept only on the changes and rolls that they made."""
    database = schema_editor.connection.alias
    Receipt = apps.get_model("campaigns", "Receipt")
    fights = apps.get_model("campaigns", "Fight").objects.using(database)

    def keyed(model: str) -> Any:
        rows = apps.get_model("campaigns", model).objects.using(database)
        return rows.exclude(key="").exclude(person=None).iterator()

    receipts = [
        Receipt(person_id=roll.person_id, key=roll.key, result=row("roll", roll.pk))
        for roll in keyed("Roll")
    ]
    receipts += [
        Receipt(person_id=change.person_id, key=change.key, result=result_of(change, fights))
        for change in keyed("Change")
    ]
    Receipt.objects.using(database).bulk_create(receipts, batch_size=1000, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0006_receipts")]

    operations = [migrations.RunPython(write_receipts, migrations.RunPython.noop)]
