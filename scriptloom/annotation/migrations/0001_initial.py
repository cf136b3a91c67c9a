import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('crowd', '0001_initial'),
        ('platform', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Collection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fewest_steps', models.PositiveIntegerField(default=5)),
                ('most_steps', models.PositiveIntegerField(default=16)),
                ('pool', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='collection', to='crowd.pool')),
            ],
        ),
        migrations.CreateModel(
            name='Esd',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('steps', models.JSONField()),
                ('excluded', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='esds', to='crowd.worker')),
                ('staged_by', models.ForeignKey(blank=True, db_index=False, editable=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='platform.job')),
            ],
        ),
        migrations.CreateModel(
            name='Flag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('copy', 'Copy'), ('repeated', 'Repeated lines'), ('off topic', 'Off topic'), ('pasted', 'Pasted'), ('fast', 'Very fast'), ('late', 'Came late'), ('author', 'Author excluded')], max_length=12)),
                ('detail', models.TextField()),
                ('decided', models.BooleanField(default=False)),
                ('esd', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='flags', to='annotation.esd')),
                ('original', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.esd')),
            ],
        ),
        migrations.CreateModel(
            name='GoldStep',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('step', models.IntegerField()),
                ('event', models.TextField(blank=True)),
                ('esd', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='gold_steps', to='annotation.esd')),
            ],
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source_step', models.IntegerField()),
                ('round', models.PositiveIntegerField(default=0)),
                ('reason', models.TextField(blank=True)),
                ('state', models.CharField(choices=[('open', 'Open'), ('accepted', 'Accepted'), ('unsettled', 'Unsettled'), ('unasked', 'Unasked'), ('check', 'Check')], default='open', max_length=10)),
                ('accepted', models.CharField(blank=True, max_length=50)),
                ('verdict', models.CharField(blank=True, max_length=50)),
                ('expected', models.CharField(blank=True, max_length=50)),
                ('check_origin', models.CharField(blank=True, choices=[('proposed', 'A stable case that waits for a researcher'), ('refused', 'A stable case that a researcher refused'), ('confirmed', 'A stable case that a researcher confirmed'), ('gold', 'From gold events'), ('unanimous', 'A link with unanimous support')], max_length=10)),
                ('adjudicator', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('source_esd', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.esd')),
                ('staged_by', models.ForeignKey(blank=True, db_index=False, editable=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='platform.job')),
                ('target_esd', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.esd')),
                ('task', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='question', to='crowd.task')),
            ],
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('choice', models.CharField(max_length=50)),
                ('state', models.CharField(choices=[('counted', 'Counted'), ('late', 'Late'), ('check', 'Check'), ('set aside', 'Set Aside')], default='counted', max_length=10)),
                ('correct', models.BooleanField(blank=True, null=True)),
                ('seconds', models.FloatField(blank=True, null=True)),
                ('read', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('lease', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='answer', to='crowd.lease')),
                ('staged_by', models.ForeignKey(blank=True, db_index=False, editable=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='platform.job')),
                ('worker', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='answers', to='crowd.worker')),
                ('question', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='answers', to='annotation.question')),
            ],
        ),
        migrations.CreateModel(
            name='Scenario',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('gold_origin', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scenarios', to='platform.project')),
                ('staged_by', models.ForeignKey(blank=True, db_index=False, editable=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='platform.job')),
            ],
        ),
        migrations.AddField(
            model_name='question',
            name='scenario',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='annotation.scenario'),
        ),
        migrations.AddField(
            model_name='esd',
            name='scenario',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='esds', to='annotation.scenario'),
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('options', models.JSONField(blank=True, default=dict)),
                ('round_size', models.PositiveIntegerField(default=40)),
                ('idle_seconds', models.PositiveIntegerField(default=1800)),
                ('straggler_seconds', models.PositiveIntegerField(default=120)),
                ('stop_when_still', models.BooleanField(default=False)),
                ('check_share', models.FloatField(default=0.15)),
                ('accuracy_bar', models.FloatField(default=0.5)),
                ('enough_checks', models.PositiveIntegerField(default=4)),
                ('pool', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='study', to='crowd.pool')),
            ],
            options={
                'verbose_name_plural': 'studies',
            },
        ),
        migrations.CreateModel(
            name='Target',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('wanted', models.PositiveIntegerField()),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='targets', to='annotation.collection')),
                ('scenario', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='targets', to='annotation.scenario')),
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.RESTRICT, related_name='target', to='crowd.task')),
            ],
        ),
        migrations.CreateModel(
            name='Track',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('budget', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('waiting', 'Waiting for ESDs'), ('clustering', 'Clustering'), ('asking', 'Asking'), ('finished', 'Finished')], default='waiting', max_length=12)),
                ('round', models.PositiveIntegerField(default=0)),
                ('opened_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('closing', models.CharField(blank=True, choices=[('settled', 'Every question had its answers'), ('stragglers', 'The last questions waited for workers who did not come'), ('idle', 'No answer came for a long time'), ('researcher', 'A researcher closed it')], max_length=12)),
                ('ending', models.CharField(blank=True, choices=[('spent', 'The budget is spent'), ('exhausted', 'No question is left to ask'), ('still', 'The script no longer moves'), ('stopped', 'A researcher stopped the study')], max_length=12)),
                ('scenario', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tracks', to='annotation.scenario')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tracks', to='annotation.study')),
            ],
        ),
        migrations.AddField(
            model_name='question',
            name='track',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='questions', to='annotation.track'),
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField()),
                ('state', models.CharField(choices=[('preview', 'Preview'), ('importing', 'Importing'), ('done', 'Done')], default='preview', max_length=10)),
                ('provider', models.CharField(default='import', max_length=20)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('names', models.JSONField(blank=True, default=dict)),
                ('preview', models.JSONField(default=dict)),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='uploads', to='platform.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='platform.project')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='UploadedFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('content', models.BinaryField()),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='annotation.upload')),
            ],
        ),
        migrations.CreateModel(
            name='Writing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('draft', models.TextField(blank=True)),
                ('pasted', models.PositiveIntegerField(default=0)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('screened', models.BooleanField(default=False)),
                ('esd', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='writing', to='annotation.esd')),
                ('lease', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='writing', to='crowd.lease')),
            ],
        ),
        migrations.AddConstraint(
            model_name='collection',
            constraint=models.CheckConstraint(condition=models.Q(('fewest_steps__gte', 1), ('fewest_steps__lte', models.F('most_steps'))), name='steps_in_range'),
        ),
        migrations.AddConstraint(
            model_name='flag',
            constraint=models.UniqueConstraint(fields=('esd', 'kind'), name='one_flag_of_a_kind'),
        ),
        migrations.AddConstraint(
            model_name='goldstep',
            constraint=models.UniqueConstraint(fields=('esd', 'step'), name='one_gold_event_per_step'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('question', 'worker'), name='one_answer_per_worker'),
        ),
        migrations.AddConstraint(
            model_name='scenario',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_scenario_per_name'),
        ),
        migrations.AddConstraint(
            model_name='esd',
            constraint=models.UniqueConstraint(fields=('scenario', 'name'), name='one_esd_per_name'),
        ),
        migrations.AddConstraint(
            model_name='target',
            constraint=models.UniqueConstraint(fields=('collection', 'scenario'), name='one_target_each'),
        ),
        migrations.AddConstraint(
            model_name='track',
            constraint=models.UniqueConstraint(fields=('study', 'scenario'), name='one_track_per_scenario'),
        ),
        migrations.AddConstraint(
            model_name='track',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'finished'), _negated=True), fields=('scenario',), name='one_study_at_a_time'),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(fields=['track', 'state'], name='questions_by_state'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('source_esd', 'source_step', 'target_esd'), name='asked_once'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.CheckConstraint(condition=models.Q(('source_esd', models.F('target_esd')), _negated=True), name='question_spans_two_esds'),
        ),
    ]
