import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
        ("clustering", "0003_bound_corrections"),
        ("platform", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tagging",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("checksum", models.CharField(max_length=64)),
                ("result", models.JSONField(blank=True, null=True)),
                ("script_checksum", models.CharField(blank=True, max_length=64)),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("job", models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="platform.job")),
                ("scenario", models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="taggings", to="annotation.scenario")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("scenario", "checksum"), name="one_tagging_per_text")],
            },
        ),
    ]
