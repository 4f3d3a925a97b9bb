import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import campaigns.models.base


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0014_packs"),
    ]

    operations = [
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uid",
                    models.CharField(
                        default=campaigns.models.base.new_uid, max_length=16, unique=True
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("ship", "A ship"),
                            ("robot", "A giant robot"),
                            ("other", "A site"),
                        ],
                        default="other",
                        max_length=10,
                    ),
                ),
                ("danger", models.CharField(default="fair", max_length=10)),
                ("guarded", models.TextField()),
                ("went_wrong", models.TextField()),
                ("reason", models.TextField()),
                ("occupants", models.TextField()),
                ("factions", models.JSONField(default=list)),
                ("wanderers", models.JSONField(default=list)),
                ("hull", models.JSONField(default=list)),
                ("markings", models.JSONField(default=list)),
                ("entrance", models.PositiveSmallIntegerField(default=0)),
                ("heart", models.PositiveSmallIntegerField(default=0)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("deleted", models.DateTimeField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sites",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uid",
                    models.CharField(
                        default=campaigns.models.base.new_uid, max_length=16, unique=True
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=100)),
                ("x", models.SmallIntegerField()),
                ("y", models.SmallIntegerField()),
                ("width", models.PositiveSmallIntegerField()),
                ("height", models.PositiveSmallIntegerField()),
                ("zone", models.CharField(max_length=10)),
                ("text", models.TextField()),
                ("monsters", models.JSONField(default=list)),
                ("doing", models.TextField()),
                ("odds", models.PositiveSmallIntegerField(null=True)),
                ("hazard", models.TextField()),
                ("wonder", models.TextField()),
                ("hiding_place", models.TextField()),
                ("salvage", models.JSONField(default=list)),
                ("credits", models.PositiveIntegerField(default=0)),
                ("seen", models.BooleanField(default=False)),
                ("cleared", models.BooleanField(default=False)),
                ("taken", models.BooleanField(default=False)),
                ("note", models.TextField()),
                (
                    "fight",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rooms",
                        to="campaigns.fight",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rooms",
                        to="campaigns.site",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Door",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uid",
                    models.CharField(
                        default=campaigns.models.base.new_uid, max_length=16, unique=True
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[("open", "Open"), ("locked", "Locked"), ("hidden", "Hidden")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("text", models.TextField()),
                ("key", models.CharField(max_length=100)),
                ("key_place", models.TextField()),
                ("key_taken", models.BooleanField(default=False)),
                ("opened", models.BooleanField(default=False)),
                (
                    "end",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.room",
                    ),
                ),
                (
                    "key_room",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaigns.room",
                    ),
                ),
                (
                    "start",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.room",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="doors",
                        to="campaigns.site",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="SitePicture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("jpeg", models.BinaryField()),
                ("width", models.PositiveSmallIntegerField()),
                ("height", models.PositiveSmallIntegerField()),
                (
                    "site",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="picture",
                        to="campaigns.site",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Expedition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("table", models.PositiveSmallIntegerField(default=1)),
                ("checked_at", models.PositiveIntegerField(default=0)),
                ("wanderers", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="expeditions",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="campaigns.session",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="expeditions",
                        to="campaigns.room",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("campaign", "table"), name="one_expedition_at_a_table"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="room",
            constraint=models.UniqueConstraint(fields=("site", "number"), name="room_number"),
        ),
        migrations.AddConstraint(
            model_name="door",
            constraint=models.UniqueConstraint(fields=("site", "number"), name="door_number"),
        ),
        migrations.AddField(
            model_name="change",
            name="room",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="changes",
                to="campaigns.room",
            ),
        ),
    ]
