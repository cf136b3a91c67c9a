import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Correction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('rename', 'Rename'), ('merge', 'Merge'), ('split', 'Split'), ('move', 'Move'), ('outside', 'Outside'), ('order', 'Order')], max_length=10)),
                ('summary', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('undone_at', models.DateTimeField(blank=True, null=True)),
                ('edit', models.JSONField()),
                ('stand_ins', models.JSONField(default=list)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('scenario', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corrections', to='annotation.scenario')),
                ('undone_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='GoldDraft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.CharField(choices=[('nothing', 'Nothing'), ('run', 'Run'), ('gold', 'Gold')], max_length=10)),
                ('run_number', models.PositiveIntegerField(blank=True, null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('scenario', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='gold_drafts', to='annotation.scenario')),
            ],
        ),
        migrations.CreateModel(
            name='DraftStep',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('step', models.IntegerField()),
                ('event', models.TextField(blank=True)),
                ('placed', models.BooleanField(default=False)),
                ('esd', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.esd')),
                ('draft', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='clustering.golddraft')),
            ],
        ),
        migrations.CreateModel(
            name='Rehearsal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('error_rate', models.FloatField(default=0.25)),
                ('clicker_share', models.FloatField(default=0)),
                ('to_the_end', models.BooleanField(default=False)),
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='rehearsal', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('size', models.PositiveIntegerField()),
                ('opened_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('closed_at', models.DateTimeField(blank=True, null=True)),
                ('closing', models.CharField(blank=True, choices=[('settled', 'Every question had its answers'), ('stragglers', 'The last questions waited for workers who did not come'), ('idle', 'No answer came for a long time'), ('researcher', 'A researcher closed it')], max_length=12)),
                ('track', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='annotation.track')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('after_round', models.PositiveIntegerField(blank=True, null=True)),
                ('is_current', models.BooleanField(default=False)),
                ('previous_number', models.PositiveIntegerField(blank=True, null=True)),
                ('esd_count', models.PositiveIntegerField()),
                ('question_count', models.PositiveIntegerField()),
                ('answer_count', models.PositiveIntegerField()),
                ('event_count', models.PositiveIntegerField(help_text='Rare events aside.')),
                ('moved_share', models.FloatField(blank=True, help_text='Of the steps, since the run before.', null=True)),
                ('b_cubed', models.FloatField(blank=True, help_text='F against the gold events, if any.', null=True)),
                ('frozen_at', models.DateTimeField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('options', models.JSONField(default=dict)),
                ('versions', models.JSONField(default=dict)),
                ('result', models.JSONField()),
                ('inputs', models.JSONField()),
                ('scenario', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='annotation.scenario')),
                ('track', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='runs', to='annotation.track')),
            ],
        ),
        migrations.AddConstraint(
            model_name='golddraft',
            constraint=models.UniqueConstraint(fields=('scenario', 'author'), name='one_draft_per_expert'),
        ),
        migrations.AddConstraint(
            model_name='draftstep',
            constraint=models.UniqueConstraint(fields=('draft', 'esd', 'step'), name='each_draft_step_once'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('track', 'number'), name='each_round_once'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(fields=('scenario', 'number'), name='one_run_per_number'),
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(condition=models.Q(('is_current', True)), fields=('scenario',), name='one_current_run'),
        ),
    ]
