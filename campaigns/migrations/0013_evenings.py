import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0012_emblems_of_earlier_characters"),
    ]

    operations = [
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author", models.CharField(max_length=100)),
                ("text", models.TextField()),
                ("secret", models.BooleanField(default=False)),
                ("withdrawn", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Scratchpad",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="fight",
            name="one_live_fight",
        ),
        migrations.RemoveConstraint(
            model_name="session",
            name="one_live_session",
        ),
        migrations.AddField(
            model_name="attendance",
            name="left_early",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="counters",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name="campaign",
            name="purse",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="change",
            name="during",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="events",
                to="campaigns.session",
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="step",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="changes",
                to="campaigns.step",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="unseen",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="combatant",
            name="bab",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="combatant",
            name="defense",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="combatant",
            name="target",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.combatant",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="pinned",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="fight",
            name="loot",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="fight",
            name="loot_credits",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="fight",
            name="morale_checks",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="fight",
            name="table",
            field=models.PositiveSmallIntegerField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name="player",
            name="plays_next",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.character",
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="during",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="rolls",
                to="campaigns.session",
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="monsters",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="session",
            name="ended",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="session",
            name="minutes",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="session",
            name="purse",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="session",
            name="recap",
            field=models.TextField(db_default="", default=""),
        ),
        migrations.AddField(
            model_name="session",
            name="referee",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.player",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="table",
            field=models.PositiveSmallIntegerField(db_default=1, default=1),
        ),
        migrations.AddConstraint(
            model_name="fight",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "live")),
                fields=("campaign", "table"),
                name="one_live_fight_at_a_table",
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "live")),
                fields=("campaign", "table"),
                name="one_live_session_at_a_table",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notes",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="session",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="feed_notes",
                to="campaigns.session",
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="note",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="changes",
                to="campaigns.note",
            ),
        ),
        migrations.AddField(
            model_name="scratchpad",
            name="player",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scratchpad",
                to="campaigns.player",
            ),
        ),
    ]
