import django.db.models.deletion
import django.utils.timezone
import scriptloom.crowd.models.assignments
import scriptloom.crowd.models.batches
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('platform', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('provider', models.CharField(max_length=20)),
                ('token', models.CharField(default=scriptloom.crowd.models.batches.new_token, max_length=40, unique=True)),
                ('state', models.CharField(choices=[('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='open', max_length=12)),
                ('reward', models.PositiveIntegerField(default=0, help_text='For one assignment, in cents or pence.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('title', models.CharField(blank=True, max_length=128)),
                ('description', models.TextField(blank=True)),
                ('fee', models.PositiveIntegerField(default=0, help_text="The provider's, on one reward.")),
                ('minutes', models.PositiveIntegerField(default=0)),
                ('minutes_allowed', models.PositiveIntegerField(default=0)),
                ('requirements', models.JSONField(blank=True, default=dict)),
                ('code', models.CharField(blank=True, max_length=20)),
                ('exclusion_list', models.CharField(blank=True, max_length=100)),
                ('extends_itself', models.BooleanField(default=False)),
                ('approves_itself', models.BooleanField(default=False)),
                ('held', models.PositiveIntegerField(default=0)),
                ('unfunded', models.PositiveIntegerField(default=0)),
                ('due_at', models.DateTimeField(blank=True, db_index=True, null=True)),
                ('checked_at', models.DateTimeField(blank=True, null=True)),
                ('problem', models.TextField(blank=True)),
                ('notice', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Bonus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('compensation', models.BooleanField(default=False)),
                ('amount', models.PositiveIntegerField()),
                ('fee', models.PositiveIntegerField()),
                ('reason', models.TextField()),
                ('token', models.CharField(max_length=64, unique=True)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('sending', 'Sending'), ('sent', 'Sent'), ('unknown', 'Outcome unknown'), ('failed', 'Failed'), ('paid', 'Paid'), ('cancelled', 'Cancelled')], default='waiting', max_length=10)),
                ('total_before', models.PositiveIntegerField(blank=True, null=True)),
                ('sent_at', models.DateTimeField(blank=True, null=True)),
                ('problem', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='ProviderTurn',
            fields=[
                ('provider', models.CharField(max_length=20, primary_key=True, serialize=False)),
                ('until', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='ConsentText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consent_texts', to='platform.project')),
            ],
        ),
        migrations.CreateModel(
            name='Consent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('given_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('text', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='consents', to='crowd.consenttext')),
            ],
        ),
        migrations.CreateModel(
            name='Part',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=scriptloom.crowd.models.batches.new_token, max_length=40, unique=True)),
                ('external_id', models.CharField(blank=True, max_length=100)),
                ('attempted', models.BooleanField(default=False)),
                ('places', models.PositiveIntegerField()),
                ('posted', models.PositiveIntegerField(default=0)),
                ('opened', models.BooleanField(default=False)),
                ('stopped', models.BooleanField(default=False)),
                ('unlisted', models.PositiveIntegerField(default=0)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='crowd.batch')),
            ],
        ),
        migrations.CreateModel(
            name='Pool',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=30)),
                ('title', models.CharField(max_length=200)),
                ('state', models.CharField(choices=[('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='open', max_length=10)),
                ('instructions', models.TextField(blank=True)),
                ('assignment_size', models.PositiveIntegerField(default=30)),
                ('assignment_seconds', models.PositiveIntegerField(default=3600)),
                ('lease_seconds', models.PositiveIntegerField(default=600)),
                ('assignments_per_worker', models.PositiveIntegerField(blank=True, null=True)),
                ('allowed_hashes', models.JSONField(blank=True, default=list)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pools', to='platform.project')),
            ],
        ),
        migrations.AddField(
            model_name='batch',
            name='pool',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='crowd.pool'),
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=scriptloom.crowd.models.batches.new_token, max_length=40, unique=True)),
                ('code', models.CharField(default=scriptloom.crowd.models.assignments.new_code, max_length=20)),
                ('state', models.CharField(choices=[('working', 'Working'), ('finished', 'Finished'), ('expired', 'Expired')], default='working', max_length=10)),
                ('prepared', models.BooleanField(default=False)),
                ('size', models.PositiveIntegerField()),
                ('done', models.PositiveIntegerField(default=0)),
                ('checks', models.PositiveIntegerField(default=0)),
                ('comment', models.TextField(blank=True)),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('active_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('deadline', models.DateTimeField()),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('paid_at', models.DateTimeField(blank=True, null=True)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='crowd.batch')),
                ('consent', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='assignments', to='crowd.consent')),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='crowd.pool')),
            ],
        ),
        migrations.CreateModel(
            name='Submission',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('external_id', models.CharField(max_length=100)),
                ('status', models.CharField(default='working', max_length=12)),
                ('status_text', models.CharField(blank=True, max_length=100)),
                ('code_matches', models.BooleanField(default=False)),
                ('entered_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('decision', models.CharField(blank=True, choices=[('approve', 'Approve'), ('reject', 'Reject')], max_length=10)),
                ('reason', models.TextField(blank=True)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('problem', models.TextField(blank=True)),
                ('assignment', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='submission', to='crowd.assignment')),
                ('decided_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('part', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='submissions', to='crowd.part')),
            ],
        ),
        migrations.CreateModel(
            name='LedgerEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('committed', 'Committed'), ('released', 'Released'), ('paid', 'Paid')], max_length=10)),
                ('amount', models.PositiveIntegerField()),
                ('fee', models.PositiveIntegerField()),
                ('note', models.CharField(max_length=200)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='ledger', to='crowd.batch')),
                ('bonus', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='ledger', to='crowd.bonus')),
                ('member', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='ledger', to='platform.project')),
                ('submission', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='ledger', to='crowd.submission')),
            ],
            options={
                'verbose_name_plural': 'ledger entries',
            },
        ),
        migrations.AddField(
            model_name='bonus',
            name='paid_on',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='crowd.submission'),
        ),
        migrations.AddField(
            model_name='bonus',
            name='submission',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='bonuses', to='crowd.submission'),
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('group', models.CharField(blank=True, max_length=50)),
                ('slots', models.PositiveIntegerField()),
                ('taken', models.PositiveIntegerField(default=0)),
                ('filled', models.PositiveIntegerField(default=0)),
                ('open', models.BooleanField(default=True)),
                ('grades', models.BooleanField(default=False)),
                ('pool', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='crowd.pool')),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('provider', models.CharField(max_length=20)),
                ('external_id', models.CharField(blank=True, max_length=200)),
                ('id_hash', models.CharField(max_length=64)),
                ('pseudonym', models.CharField(max_length=40)),
                ('exclusion', models.CharField(blank=True, choices=[('checks', 'Stopped by check questions'), ('researcher', 'Excluded by a researcher')], max_length=20)),
                ('trusted', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='workers', to='platform.project')),
            ],
        ),
        migrations.AddField(
            model_name='submission',
            name='worker',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='submissions', to='crowd.worker'),
        ),
        migrations.CreateModel(
            name='ListedWorker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('exclusion_list', models.CharField(max_length=100)),
                ('confirmed', models.BooleanField(default=False)),
                ('worker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='listings', to='crowd.worker')),
            ],
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('held', 'Held'), ('filled', 'Filled'), ('freed', 'Freed'), ('void', 'Void')], default='held', max_length=10)),
                ('is_check', models.BooleanField(default=False)),
                ('taken_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('expires_at', models.DateTimeField()),
                ('assignment', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='crowd.assignment')),
                ('member', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='leases', to=settings.AUTH_USER_MODEL)),
                ('task', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='crowd.task')),
                ('worker', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='crowd.worker')),
            ],
        ),
        migrations.CreateModel(
            name='Erasure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('worker', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='erasure', to='crowd.worker')),
            ],
        ),
        migrations.AddField(
            model_name='consent',
            name='worker',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='crowd.worker'),
        ),
        migrations.AddField(
            model_name='assignment',
            name='worker',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='assignments', to='crowd.worker'),
        ),
        migrations.AddConstraint(
            model_name='consenttext',
            constraint=models.UniqueConstraint(fields=('project', 'version'), name='one_text_per_version'),
        ),
        migrations.AddConstraint(
            model_name='ledgerentry',
            constraint=models.UniqueConstraint(condition=models.Q(('bonus', None), ('kind', 'paid')), fields=('submission',), name='reward_paid_once'),
        ),
        migrations.AddConstraint(
            model_name='ledgerentry',
            constraint=models.UniqueConstraint(fields=('bonus', 'kind'), name='bonus_entered_once'),
        ),
        migrations.AddConstraint(
            model_name='bonus',
            constraint=models.UniqueConstraint(condition=models.Q(('compensation', True), models.Q(('state', 'cancelled'), _negated=True)), fields=('submission',), name='compensated_once'),
        ),
        migrations.AddConstraint(
            model_name='bonus',
            constraint=models.UniqueConstraint(condition=models.Q(('total_before__isnull', False), models.Q(('state__in', ['paid', 'cancelled']), _negated=True)), fields=('paid_on',), name='one_bonus_under_way'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('open', True), ('taken__lt', models.F('slots'))), fields=['pool', '-filled', 'id'], name='tasks_on_offer'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('open', True), ('taken__lt', models.F('slots'))), fields=['pool', 'group'], name='groups_on_offer'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('grades', True)), fields=['pool'], name='tasks_that_grade'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.CheckConstraint(condition=models.Q(('filled__lte', models.F('taken')), ('taken__lte', models.F('slots'))), name='no_slot_taken_twice'),
        ),
        migrations.AddConstraint(
            model_name='worker',
            constraint=models.UniqueConstraint(fields=('project', 'provider', 'id_hash'), name='one_worker_per_id'),
        ),
        migrations.AddConstraint(
            model_name='worker',
            constraint=models.UniqueConstraint(fields=('project', 'pseudonym'), name='one_worker_per_pseudonym'),
        ),
        migrations.AddConstraint(
            model_name='submission',
            constraint=models.UniqueConstraint(fields=('part', 'external_id', 'worker'), name='one_submission_per_attempt'),
        ),
        migrations.AddConstraint(
            model_name='listedworker',
            constraint=models.UniqueConstraint(fields=('worker', 'exclusion_list'), name='listed_once'),
        ),
        migrations.AddIndex(
            model_name='lease',
            index=models.Index(fields=['state', 'expires_at'], name='leases_by_expiry'),
        ),
        migrations.AddConstraint(
            model_name='lease',
            constraint=models.UniqueConstraint(fields=('task', 'worker'), name='one_lease_per_worker'),
        ),
        migrations.AddConstraint(
            model_name='lease',
            constraint=models.UniqueConstraint(fields=('task', 'member'), name='one_lease_per_member'),
        ),
        migrations.AddConstraint(
            model_name='lease',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('assignment__isnull', False), ('member', None), ('worker__isnull', False)), models.Q(('assignment', None), ('member__isnull', False), ('worker', None)), _connector='OR'), name='lease_has_one_holder'),
        ),
        migrations.AddConstraint(
            model_name='consent',
            constraint=models.UniqueConstraint(fields=('worker', 'text'), name='one_consent_per_version'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('state', 'working')), fields=['deadline'], name='visits_by_deadline'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'working')), fields=('pool', 'worker'), name='one_visit_at_a_time'),
        ),
    ]
