import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('platform', '0001_initial'),
        ('review', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Sample',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('matching', 'Matching'), ('ready', 'Ready')], default='draft', max_length=10)),
                ('seed', models.PositiveIntegerField()),
                ('drawn_from', models.PositiveIntegerField()),
                ('left_out', models.JSONField(blank=True, default=list)),
                ('merged', models.JSONField(blank=True, default=list)),
                ('scenarios', models.JSONField(blank=True, default=list)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='platform.job')),
                ('panel', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='sample', to='review.panel')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='samples', to='platform.project')),
            ],
        ),
        migrations.CreateModel(
            name='Story',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('suggestions', models.JSONField(blank=True, default=list)),
                ('case', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='story', to='review.case')),
                ('sample', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='stories', to='coverage.sample')),
            ],
            options={
                'verbose_name_plural': 'stories',
                'constraints': [models.UniqueConstraint(fields=('sample', 'number'), name='one_story_per_number')],
            },
        ),
    ]
