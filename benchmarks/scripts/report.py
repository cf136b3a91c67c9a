"""The tables and the plot, from each scenario's results."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.scripts.measures import RELATIONS
from benchmarks.scripts.trials import BUDGETS, FULL, PAPER_FEATURES

RESAMPLES = 10_000
CURVES = {"adaptive": "`adaptive`", "random": "`adaptive`, random questions", "paper": "`paper`"}
CONFIDENCE_EDGES = (0, 0.5, 0.7, 0.9, 1.001)

PAPER_ABLATIONS = {
    "As shipped: two outliers to one stable case": f"paper {FULL}",
    **{f"Without the {feature} feature": f"paper without {feature}" for feature in PAPER_FEATURES},
    "Outliers only": "paper outliers",
    "Stable cases only": "paper stable",
    "Majority in place of three of four (`--votes all`)†": "paper majority",
    "No transitivity or shortest paths†": "paper intransitive",
    "Spectral clustering†": "paper spectral",
    "50 ESDs in place of 25†": "paper 50 ESDs",
    "About 100 ESDs†": "paper 100 ESDs",
}
ADAPTIVE_ABLATIONS = {
    "As shipped: at least half about outliers": f"adaptive {FULL}",
    "`--votes all`": "adaptive all votes",
    "`--outlier-share 1`": "adaptive outliers",
    "`--outlier-share 0`": "adaptive free",
    "A quarter of the answers from five random clickers": "adaptive clickers",
    "The same answers, with no record of who gave them": "adaptive clickers anonymous",
}
REAL_CROWD = {
    "`adaptive`": "adaptive real",
    "`--votes all`": "adaptive real all votes",
    "Half of the ESDs as the core, the others assigned": "adaptive real core",
    "No answers": "adaptive real none",
}


class Report:
    def __init__(self, results: Sequence[dict[str, list]]) -> None:
        self.results = results

    def by_scenario(self, trial: str, measure: str = "b_cubed") -> np.ndarray:
        """The mean over the seeds, for each scenario."""
        trial = "adaptive 0" if trial == "random 0" else trial
        return np.array([np.mean([run[measure] for run in result[trial]]) for result in self.results])

    def mean(self, trial: str, measure: str = "b_cubed") -> str:
        return f"{self.by_scenario(trial, measure).mean():.3f}"

    def with_interval(self, trial: str, measure: str = "b_cubed") -> str:
        if trial not in self.results[0] and trial != "random 0":
            return ""
        low, high = interval(self.by_scenario(trial, measure))
        return f"{self.mean(trial, measure)} ({low:.3f}–{high:.3f})"

    def tables(self) -> dict[str, str]:
        return {
            "quality": self._quality(),
            "order": self._order(),
            "pairs": self._pairs(),
            "adaptive ablations": self._ablations(ADAPTIVE_ABLATIONS),
            "real crowd": self._ablations(REAL_CROWD),
            "paper ablations": self._ablations(PAPER_ABLATIONS),
            "confidence": self._confidence(),
        }

    def _quality(self) -> str:
        labels = {"0": "None", **{str(budget): f"{budget} questions" for budget in BUDGETS}}
        labels |= {"perfect": f"{FULL}, crowd never errs", "real": "Real answers, about 100 ESDs"}
        rows = [
            [
                label,
                *(self.with_interval(f"{curve} {key}") for curve in CURVES),
                self.mean(f"shipped {key}") if f"shipped {key}" in self.results[0] else "",
            ]
            for key, label in labels.items()
        ]
        return table(["Answers a scenario", *CURVES.values(), "`adaptive`, shipped weights"], rows)

    def _order(self) -> str:
        rows = []
        for curve, label in CURVES.items():
            orders = [self.mean(f"{curve} {budget}", "order") for budget in (0, *BUDGETS)]
            read = [f"{self.by_scenario(f'{curve} {budget}', 'pairs_read').mean():.0f}" for budget in BUDGETS]
            flexible = [self._flexible_f(f"{curve} {budget}") for budget in (0, *BUDGETS)]
            rows.append([label, *orders, ", ".join(flexible), ", ".join(read)])
        header = ["", "Order F, no answers", *map(str, BUDGETS), "Flexible F", "Distinct pairs of ESDs read"]
        return table(header, rows)

    def _flexible_f(self, trial: str) -> str:
        """Pooled over the scenarios, since some have few flexible pairs."""
        hits, said, true = (self.by_scenario(trial, f"flexible {n}").sum() for n in ("hits", "said", "true"))
        return f"{2 * hits / (said + true or 1):.3f}"

    def _pairs(self) -> str:
        trials = {
            "Sequence alignment, no answers": "alignment",
            "`paper` without position, no answers": "paper without position 0",
            **{f"`{m}`, {b or 'no'} questions": f"{m} {b}" for m in ("paper", "adaptive") for b in (0, FULL)},
        }
        rows = []
        for label, trial in trials.items():
            cells = []
            for relation in RELATIONS:
                hits, said, true = (
                    self.by_scenario(trial, f"{relation} {count}").sum() for count in ("hits", "said", "true")
                )
                scores = hits / (said or 1), hits / (true or 1), 2 * hits / (said + true or 1)
                cells.append(" / ".join(f"{score:.3f}" for score in scores))
            rows.append([label, self.mean(trial), *cells])
        return table(
            ["", "B-Cubed F", "Paraphrase P / R / F", "Order P / R / F", "Any order P / R / F"], rows
        )

    def _ablations(self, trials: dict[str, str]) -> str:
        base = self.by_scenario(next(iter(trials.values())))
        rows = []
        for label, trial in trials.items():
            change = self.by_scenario(trial) - base
            low, high = interval(change)
            difference = f"{change.mean():+.3f} ({low:+.3f} to {high:+.3f})" if rows else ""
            rows.append([label, self.mean(trial), difference, self.mean(trial, "order")])
        return table(["", "B-Cubed F", "Change", "Order F"], rows)

    def _confidence(self) -> str:
        rows = []
        for low, high in pairwise(CONFIDENCE_EDGES):
            cells = []
            for budget in (0, FULL):
                steps = np.array([one for result in self.results for one in result[f"confidence {budget}"]])
                inside = steps[(low <= steps[:, 0]) & (steps[:, 0] < high)]
                stated, right = inside.mean(axis=0) if len(inside) else (0, 0)
                cells.append(
                    f"{len(inside) / len(steps):.0%} of steps: {stated:.2f} stated, {right:.2f} right"
                )
            rows.append([f"{low:.1f} to {high:.1f}", *cells])
        cases = [right for result in self.results for right in result["stable cases"]]
        return (
            table(["Confidence", "No answers", f"{FULL} questions"], rows)
            + f"\n\nOf {len(cases)} stable cases proposed as checks, {sum(cases)} match within a gold event."
        )

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(7.5, 4.2), layout="constrained")
        axes = figure.subplots()
        budgets = (0, *BUDGETS)
        for (curve, label), colour, marker in zip(
            CURVES.items(), ("#0b6e99", "#777", "#c2571a"), "os^", strict=True
        ):
            scores = [self.by_scenario(f"{curve} {budget}") for budget in budgets]
            axes.fill_between(
                budgets, *zip(*map(interval, scores), strict=True), color=colour, alpha=0.15, lw=0
            )
            axes.plot(
                budgets, np.mean(scores, axis=1), marker=marker, color=colour, label=label.replace("`", "")
            )
        axes.set(xlabel="Questions a scenario", ylabel="B-Cubed F", xticks=budgets)
        axes.set_title("Ten scenarios of 25 ESDs, with 95% bootstrap intervals", loc="left", fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        axes.legend(frameon=False, loc="lower right")
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=120, metadata={"Software": None})


def interval(values: np.ndarray) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean over the scenarios."""
    means = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return low, high


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def write_tables(page: Path, tables: dict[str, str]) -> None:
    """Replace what stands between `<!-- scripts: NAME -->` and the next `<!-- end -->`."""
    text = page.read_text(encoding="utf-8")
    for name, content in tables.items():
        start, end = f"<!-- scripts: {name} -->", "<!-- end -->"
        text, found = re.subn(f"{start}.*?{end}", f"{start}\n\n{content}\n\n{end}", text, flags=re.DOTALL)
        if not found:
            raise SystemExit(f"{page} has no place marked {start}")
    page.write_text(text, encoding="utf-8")
