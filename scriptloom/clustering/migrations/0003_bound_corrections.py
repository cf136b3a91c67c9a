import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from scriptloom.engine.scripts.corrections.corrected_script import apply_edits, scenario_of
from scriptloom.engine.scripts.corrections.history import (
    StoredEdit,
    edits_in_force,
    esd_checksums,
    events_after,
)
from scriptloom.engine.scripts.formats import corrections_from_dict, script_from_dict
from scriptloom.engine.scripts.formats.corrections import edit_to_dict
from scriptloom.engine.scripts.values import Edit


def anchors_and_steps(kind, stored):
    """One step of each event that the correction is about, and the steps that it takes from the first."""
    if kind == "rename":
        return [stored.labels[0][0]], ()
    if kind in ("merge", "order"):
        return list((stored.together or stored.precedes)[0]), ()
    if kind == "outside":
        return [stored.outside[0]], stored.outside
    # Moves to any other step only kept steps where they were.
    target = stored.moves[-1][1]
    steps = tuple(step for step, anchor in stored.moves if anchor == target)
    return [steps[0], target] if kind == "move" else [steps[0]], steps


def run_shown(runs, moment, anchors):
    """The last run before the moment that has these steps. Restoring a run left no record."""
    for run in runs.filter(created_at__lte=moment).order_by("-number").iterator(chunk_size=1):
        script = script_from_dict(run.result)
        if {step.key for event in script.events for step in event.descriptions}.issuperset(anchors):
            return run.number, script
    current = runs.order_by("is_current", "number").last()
    return current.number, script_from_dict(current.result)


def bind_corrections(apps, schema_editor):
    """Release 0.1.0 named one step of each event. Bind all that the event had in the run of the time."""
    standing = apps.get_model("clustering", "Correction").objects.filter(undone_at=None)
    for scenario in set(standing.values_list("scenario", flat=True)):
        runs = apps.get_model("clustering", "Run").objects.filter(scenario=scenario).defer("inputs")
        earlier = {}
        for row in standing.filter(scenario=scenario).order_by("pk"):
            stored = corrections_from_dict(row.edit)
            anchors, steps = anchors_and_steps(row.kind, stored)
            row.run_number, script = run_shown(runs, row.created_at, anchors)
            event_of = {step: event for event in events_after(earlier, script) for step in event}
            events = tuple(event_of.get(anchor, (anchor,)) for anchor in anchors)
            edit = Edit(row.kind, events, steps, stored.labels[0][1] if stored.labels else "")
            if row.kind == "move" and set(steps) == set(events[0]):
                edit = Edit("merge", events)
            row.seen_edit, row.checksums = edit_to_dict(edit), esd_checksums(scenario_of(script))
            row.save()
            earlier[row.pk] = StoredEdit(edit, row.checksums)
        for run in runs.filter(is_current=True):
            script = script_from_dict(run.result)
            shown = apply_edits(script, list(edits_in_force(earlier, scenario_of(script)).values()))
            run.shown_event_count = sum(not event.rare for event in shown.events)
            run.save(update_fields=["shown_event_count"])


KINDS = ["rename", "merge", "split", "move", "outside", "order", "either"]


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
        ("clustering", "0002_closing_for_gold"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField("correction", "run_number", models.PositiveIntegerField(default=0)),
        migrations.AddField("correction", "seen_edit", models.JSONField(default=dict)),
        migrations.AddField("correction", "rebound_edit", models.JSONField(blank=True, null=True)),
        migrations.AddField("correction", "checksums", models.JSONField(default=dict)),
        migrations.AlterField("correction", "edit", models.JSONField(default=dict)),
        migrations.AlterField(
            "correction",
            "kind",
            models.CharField(choices=[(kind, kind.title()) for kind in KINDS], max_length=10),
        ),
        migrations.AddField("run", "shown_event_count", models.PositiveIntegerField(blank=True, null=True)),
        # In two steps, so that the runs so far get null and later ones the default.
        migrations.AddField("run", "uncorrected", models.JSONField(blank=True, null=True)),
        migrations.AlterField("run", "uncorrected", models.JSONField(blank=True, default=dict, null=True)),
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                (
                    "id",
                    models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("edit", models.JSONField()),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "scenario",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissals",
                        to="annotation.scenario",
                    ),
                ),
            ],
        ),
        migrations.RunPython(bind_corrections),
    ]
