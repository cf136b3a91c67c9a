"""Release 0.1.0 named one step of each event in a correction. Bind all that the event had at the time.

Runs and corrections are read as plain JSON, so that later changes to the engine cannot change this.
"""

import json
from collections import Counter, defaultdict
from zlib import crc32

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def anchors_and_steps(kind, stored):
    """One step of each event that the correction is about, and the steps that it takes from the first."""
    if kind == "rename":
        return [tuple(stored["labels"][0][0])], []
    if kind in ("merge", "order"):
        return list(map(tuple, (stored.get("together") or stored["precedes"])[0])), []
    if kind == "outside":
        steps = list(map(tuple, stored["outside"]))
        return steps[:1], steps
    # Moves to any other step only kept steps where they were.
    target = stored["moves"][-1][1]
    steps = [tuple(step) for step, anchor in stored["moves"] if anchor == target]
    return [steps[0], tuple(target)] if kind == "move" else steps[:1], steps


def event_ids(run):
    """The event of each step."""
    events = run.result["events"]
    return {(step["esd"], step["step"]): event["id"] for event in events for step in event["descriptions"]}


def esd_checksums(run):
    esds = defaultdict(list)
    for event in run.result["events"]:
        for step in event["descriptions"]:
            esds[step["esd"]].append([step["step"], step["text"]])
    return {esd: crc32(json.dumps(sorted(steps)).encode()) for esd, steps in sorted(esds.items())}


def run_shown(runs, moment, anchors):
    """The last run before the moment that has these steps. Restoring a run left no record."""
    for run in runs.filter(created_at__lte=moment).order_by("-number").iterator(chunk_size=1):
        if event_ids(run).keys() >= set(anchors):
            return run
    return runs.order_by("is_current", "number").last()


def events_made(kind, events, steps):
    """The steps that a correction leaves in each of its events."""
    first, last = set(events[0]), set(events[-1])
    return {
        "merge": [first | last],
        "move": [first - set(steps), last | set(steps)],
        "split": [first - set(steps), set(steps)],
        "outside": [first - set(steps), *({step} for step in steps)],
    }.get(kind, list(map(set, events)))


def gather(event_of, steps):
    """Make one event of the steps. Where they are most of an event, the rest of it comes along."""
    sizes, taken = Counter(event_of.values()), Counter(event_of[step] for step in steps)
    new = max(sizes) + 1
    for step, event in event_of.items():
        if step in steps or 2 * taken[event] > sizes[event]:
            event_of[step] = new


def bind(row, runs, earlier):
    """`earlier` has the events that corrections have made so far, each with the checksums of its run."""
    anchors, steps = anchors_and_steps(row.kind, row.edit)
    run = run_shown(runs, row.created_at, anchors)
    row.run_number, row.checksums, event_of = run.number, esd_checksums(run), event_ids(run)
    for made, checksums in earlier:
        gather(
            event_of,
            {step for step in made & event_of.keys() if checksums.get(step[0]) == row.checksums[step[0]]},
        )
    events = [
        sorted(step for step in event_of if event_of[step] == event_of.get(anchor)) or [anchor]
        for anchor in anchors
    ]
    kind = row.kind
    if kind == "move" and set(steps) == set(events[0]):
        kind, steps = "merge", []
    row.seen_edit = {"kind": kind, "events": events}
    if steps:
        row.seen_edit["steps"] = steps
    if kind == "rename":
        row.seen_edit["label"] = row.edit["labels"][0][1]
    row.save()
    earlier += [(made, row.checksums) for made in events_made(kind, events, steps)]


def bind_corrections(apps, schema_editor):
    standing = apps.get_model("clustering", "Correction").objects.filter(undone_at=None)
    all_runs = apps.get_model("clustering", "Run").objects
    all_runs.update(shown_event_count=models.F("event_count"))
    for scenario in set(standing.values_list("scenario", flat=True)):
        runs = all_runs.filter(scenario=scenario).defer("inputs")
        # Counted when the overview is next shown, which takes the engine.
        runs.update(shown_event_count=None)
        earlier = []
        for row in standing.filter(scenario=scenario).order_by("pk"):
            bind(row, runs, earlier)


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
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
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
        migrations.CreateModel(
            name="Rewording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("before", models.BigIntegerField()),
                ("after", models.BigIntegerField()),
                (
                    "scenario",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rewordings",
                        to="annotation.scenario",
                    ),
                ),
            ],
        ),
        migrations.RunPython(bind_corrections),
    ]
