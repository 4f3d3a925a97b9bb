from typing import Any

from django.db import migrations

from rules.engine.emblems import Wardrobe


def hand_out_emblems(apps: Any, schema_editor: Any) -> None:
    """By name alone there are only ten emblems for a class, so a campaign's would often repeat."""
    database = schema_editor.connection.alias
    characters = apps.get_model("campaigns", "Character").objects.using(database)
    for campaign in apps.get_model("campaigns", "Campaign").objects.using(database):
        wardrobe = Wardrobe()
        # Those that have an emblem are counted first, and then those in play get first pick.
        rows = characters.filter(player__campaign=campaign, deleted=None)
        for row in rows.order_by("-emblem", "fate", "id"):
            character_class = row.character_class or row.intended_class
            given = wardrobe.hand_out(
                row.name, character_class, row.archetype, row.emblem, row.colour
            )
            characters.filter(pk=row.pk).update(emblem=given.icon, colour=given.colour)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0011_rests_of_logged_sessions")]

    operations = [migrations.RunPython(hand_out_emblems, migrations.RunPython.noop)]
