from django.db import migrations


class Migration(migrations.Migration):
    """Renames two models. Their tables keep their names."""

    dependencies = [("platform", "0004_result_page")]

    operations = [
        migrations.AlterModelTable("Allowance", "platform_allowance"),
        migrations.AlterModelTable("Pulse", "platform_pulse"),
        migrations.RenameModel("Allowance", "RateLimit"),
        migrations.RenameModel("Pulse", "Heartbeat"),
    ]
