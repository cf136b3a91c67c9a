from django.conf import settings
from django.db import migrations, models


def name_statuses(apps, schema_editor):
    """Release 0.1.0 kept these two as unknown statuses."""
    unknown = apps.get_model("crowd", "Submission").objects.filter(status="other")
    unknown.filter(status_text="PARTIALLY APPROVED").update(status="partly_paid")
    unknown.filter(status_text="SCREENED OUT").update(status="screened_out")


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0003_link_problem"),
        ("platform", "0005_plain_model_names"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="bill_difference",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="batch",
            name="bill_problem",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="batch",
            name="bill_unmatched_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="batch",
            name="billed_amount",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="batch",
            name="billed_fee",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="batch",
            name="exit_codes",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="batch",
            name="paces_itself",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="batch",
            name="visits_each",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="bonus",
            name="message_attempts",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="bonus",
            name="message_state",
            field=models.CharField(
                blank=True,
                choices=[("waiting", "Waiting"), ("sent", "Sent"), ("failed", "Failed")],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="part",
            name="at_once",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="part",
            name="scheduled",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="part",
            name="visits_each",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="submission",
            name="category",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="submission",
            name="exit",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name="submission",
            name="return_requested_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="status_changed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="submitted_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="ledgerentry",
            name="amount",
            field=models.IntegerField(),
        ),
        migrations.AlterField(
            model_name="ledgerentry",
            name="fee",
            field=models.IntegerField(),
        ),
        migrations.AlterField(
            model_name="ledgerentry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("committed", "Committed"),
                    ("released", "Released"),
                    ("paid", "Paid"),
                    ("adjusted", "Adjusted"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="submission",
            name="decision",
            field=models.CharField(
                blank=True,
                choices=[("approve", "Approve"), ("reject", "Reject"), ("return", "Ask for a return")],
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="ledgerentry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind", "adjusted"), models.Q(("amount__gte", 0), ("fee__gte", 0)), _connector="OR"
                ),
                name="only_adjustments_negative",
            ),
        ),
        migrations.RunPython(name_statuses, migrations.RunPython.noop),
    ]
