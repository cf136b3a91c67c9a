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
            name='Panel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=30)),
                ('title', models.CharField(max_length=200)),
                ('reviews_wanted', models.PositiveSmallIntegerField()),
                ('open', models.BooleanField(default=True)),
                ('dispute_pool', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='crowd.pool')),
                ('pool', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='crowd.pool')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='panels', to='platform.project')),
            ],
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rank', models.FloatField(default=0)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('agreed', 'Agreed'), ('disputed', 'Disputed'), ('adjudicated', 'Adjudicated')], default='waiting', max_length=12)),
                ('decision', models.JSONField(blank=True, null=True)),
                ('dispute', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='disputed_case', to='crowd.task')),
                ('task', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='case', to='crowd.task')),
                ('panel', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='review.panel')),
            ],
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_ruling', models.BooleanField(default=False)),
                ('counts', models.BooleanField(default=True)),
                ('verdict', models.JSONField()),
                ('seconds', models.FloatField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='review.case')),
                ('lease', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='review', to='crowd.lease')),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='reviews', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddConstraint(
            model_name='case',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('decision__isnull', False), ('state__in', ['agreed', 'adjudicated'])), models.Q(('decision__isnull', True), ('state__in', ['waiting', 'disputed'])), _connector='OR'), name='settled_case_has_decision'),
        ),
        migrations.AddConstraint(
            model_name='review',
            constraint=models.UniqueConstraint(condition=models.Q(('counts', True), ('is_ruling', True)), fields=('case',), name='one_ruling_per_case'),
        ),
    ]
