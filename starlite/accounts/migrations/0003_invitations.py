import datetime
from typing import Any

from django.db import migrations, models

PREFIX = ":1:invitation:"


def move_out_of_the_cache(apps: Any, schema_editor: Any) -> None:
    """Links that have been handed out go on working."""
    connection = schema_editor.connection
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT cache_key, expires FROM cache WHERE cache_key LIKE %s", [PREFIX + "%"]
        )
        rows = cursor.fetchall()
    for key, expires in rows:
        time = datetime.datetime.fromisoformat(str(expires))
        apps.get_model("accounts", "Invitation").objects.using(connection.alias).create(
            digest=key.removeprefix(PREFIX),
            expires=time.replace(tzinfo=time.tzinfo or datetime.UTC),
        )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_cache_table")]

    operations = [
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
            ],
        ),
        migrations.RunPython(move_out_of_the_cache, migrations.RunPython.noop),
    ]
