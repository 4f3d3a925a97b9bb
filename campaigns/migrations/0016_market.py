from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0015_sites"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="market_closed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="prices",
            field=models.JSONField(db_default={}, default=dict),
        ),
    ]
