"""What workers who click at random do to a study of DeScript's ten gold scenarios, with default settings.

Run: python benchmarks/site/rehearsal.py [--shared FOLDER] [--seeds 3] [--votes single].
Exits 1 if a target is missed.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from pages import JOINS, run_jobs
from stage import new_site

# In questions, or in single answers.
BUDGETS = {"agreed": 160, "single": 280}
CLICKER_SHARE = 0.3
MOST_DIFFERENCE = 0.03
LEAST_CLICKERS_STOPPED = 0.9
MOST_OTHERS_STOPPED = 0.05


def gold_project(descript: Path):
    from scriptloom.annotation.imports import uploads
    from scriptloom.engine.files.source import read_path
    from scriptloom.platform.accounts import first_account
    from scriptloom.platform.projects import create_project

    project = create_project(first_account(), "Rehearsal", rehearsal=True)
    paths = [*sorted(descript.glob("esds/*/*.xml")), *sorted(descript.glob("gold_paraphrase_sets/*/*.xml"))]
    upload = uploads.create_upload(project, [read_path(path) for path in paths])
    uploads.rename_scenarios(upload, JOINS)
    uploads.start_import(upload)
    run_jobs(only=uploads.IMPORT_JOB)
    project.jobs.filter(state="waiting").delete()
    return project


def rehearse(descript: Path, clicker_share: float, seed: int, votes: str) -> Counter:
    from scriptloom.annotation.alignment.studies import create_study
    from scriptloom.annotation.models import Answer
    from scriptloom.clustering.models import Run
    from scriptloom.clustering.rehearsal import is_clicker, start_rehearsal

    project = gold_project(descript)
    budgets = dict.fromkeys(project.scenarios.exclude(gold_origin="").order_by("name"), BUDGETS[votes])
    study = create_study(project, "Rehearsal", budgets, options={"seed": seed, "votes": votes})
    start_rehearsal(study, clicker_share=clicker_share, to_the_end=True)
    run_jobs()
    if len(budgets) != 10 or study.tracks.exclude(ending="spent").exists():
        sys.exit("The study did not spend the budgets of ten scenarios.")

    runs = Run.objects.filter(scenario__project=project)
    figures = Counter(Answer.objects.filter(worker__project=project).values_list("state", flat=True))
    figures["before"] = fmean(runs.filter(after_round=0).values_list("b_cubed", flat=True))
    figures["after"] = fmean(runs.filter(is_current=True).values_list("b_cubed", flat=True))
    for worker in project.workers.filter(answers__isnull=False).distinct():
        kind = "clickers" if is_clicker(study.rehearsal, worker) else "others"
        figures[kind] += 1
        figures[f"{kind} stopped"] += worker.excluded
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[3] / "shared")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--votes", choices=BUDGETS, default="agreed")
    options = parser.parse_args()
    descript = options.shared / "data" / "descript"
    if not descript.is_dir():
        parser.error(f"{descript} is missing; name the corpora's folder with --shared")
    totals = {0: Counter(), CLICKER_SHARE: Counter()}
    with new_site():
        for seed in range(options.seeds):
            for share, total in totals.items():
                figures = rehearse(descript, share, seed, options.votes)
                print(f"Seed {seed}, {share:.0%} clickers: B-Cubed {figures['after']:.3f}", file=sys.stderr)
                total.update(figures)
    for share, total in totals.items():
        print(f"With {share:.0%} clickers, the mean of a study:")
        for name, value in sorted(total.items()):
            print(f"  {name}: {value / options.seeds:.{3 if name in ('before', 'after') else 1}f}")
    clean, noisy = totals.values()
    met = [
        abs(clean["after"] - noisy["after"]) / options.seeds <= MOST_DIFFERENCE,
        noisy["clickers stopped"] >= LEAST_CLICKERS_STOPPED * noisy["clickers"],
        *(total["others stopped"] < MOST_OTHERS_STOPPED * total["others"] for total in totals.values()),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
