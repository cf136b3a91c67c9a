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
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=200)),
                ('digest', models.CharField(max_length=64)),
                ('state', models.CharField(choices=[('analysing', 'Analysing'), ('ready', 'Ready'), ('deleting', 'Deleting')], default='analysing', max_length=10)),
                ('method', models.CharField(blank=True, max_length=10)),
                ('refitted', models.BooleanField(default=False)),
                ('pass_above', models.FloatField(blank=True, null=True)),
                ('sample_share', models.FloatField()),
                ('sentence_count', models.PositiveIntegerField(default=0)),
                ('word_count', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='platform.job')),
                ('panel', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='document', to='review.panel')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='platform.project')),
            ],
        ),
        migrations.CreateModel(
            name='Draft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='draft', to='simplification.document')),
            ],
        ),
        migrations.CreateModel(
            name='Paragraph',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('sentence_spans', models.JSONField()),
                ('document', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='paragraphs', to='simplification.document')),
            ],
        ),
        migrations.CreateModel(
            name='Refit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('method', models.CharField(max_length=10)),
                ('in_use', models.BooleanField(default=False)),
                ('used', models.PositiveIntegerField()),
                ('before', models.JSONField()),
                ('after', models.JSONField()),
                ('weights', models.JSONField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='refits', to='platform.project')),
            ],
        ),
        migrations.CreateModel(
            name='Sentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('simplified', models.TextField(blank=True)),
                ('added_sentences', models.IntegerField(default=0)),
                ('added_words', models.IntegerField(default=0)),
                ('stored_analysis', models.JSONField()),
                ('paragraph', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='simplification.paragraph')),
            ],
        ),
        migrations.CreateModel(
            name='Split',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pronoun_start', models.PositiveIntegerField()),
                ('confidence', models.FloatField()),
                ('route', models.CharField(choices=[('reviewed', 'Reviewed'), ('sampled', 'Sampled'), ('passed', 'Passed'), ('held back', 'Held Back'), ('missed', 'Missed')], max_length=10)),
                ('draw', models.FloatField(default=0)),
                ('stored_clause', models.JSONField()),
                ('case', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='split', to='review.case')),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='splits', to='simplification.document')),
                ('sentence', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='splits', to='simplification.sentence')),
            ],
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'deleting'), _negated=True), fields=('project', 'title', 'digest'), name='document_once'),
        ),
        migrations.AddConstraint(
            model_name='paragraph',
            constraint=models.UniqueConstraint(fields=('document', 'number'), name='paragraphs_in_order'),
        ),
        migrations.AddConstraint(
            model_name='refit',
            constraint=models.UniqueConstraint(condition=models.Q(('in_use', True)), fields=('project', 'method'), name='one_refit_in_use'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.UniqueConstraint(fields=('paragraph', 'start'), name='sentences_in_order'),
        ),
        migrations.AddConstraint(
            model_name='split',
            constraint=models.UniqueConstraint(fields=('sentence', 'pronoun_start'), name='clause_once'),
        ),
    ]
