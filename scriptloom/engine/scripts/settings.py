"""How a script is induced and its questions are chosen. Light enough for web processes to import."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.frames import Frame

Method = Literal["adaptive", "paper"]
Votes = Literal["agreed", "all", "single"]
Clustering = Literal["affinity", "spectral"]
CheckGrade = tuple[str, int, int]

MAX_SEED = 2**32 - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The options of `induce` and `ask`.

    method: `adaptive`, or `paper` for Wanzare, Zarcone, Thater and Pinkal (2017).
    seed: the same input and seed give the same output.
    votes: `agreed` uses only what three of four workers agree on; `all` uses unsettled votes too.
        With `single`, for `adaptive` only, each question buys one answer, which is weighed as evidence.
    outlier_share: the share of a round that asks about outliers; `None` for the method's own
        (a half for `adaptive`, none with single answers, two thirds for `paper`).
    clustering: `affinity` propagation or, for `paper` only, `spectral`.
    weights: a file written by `scriptloom fit`, in place of the shipped weights.
    vectors: for `paper`, a word2vec file in place of spaCy's word vectors.
    centroid_vectors: for `paper`, a second word2vec file, for the centroid feature alone.
    check_grades: for `single`, each worker's name, right answers to check questions, and checks answered.
        A data frame with the columns `worker`, `right` and `checks` serves too.
    """

    method: Method = "adaptive"
    seed: int = 0
    votes: Votes = "agreed"
    outlier_share: float | None = None
    clustering: Clustering = "affinity"
    weights: Path | None = None
    vectors: Path | None = None
    centroid_vectors: Path | None = None
    check_grades: tuple[CheckGrade, ...] | None = None

    def __post_init__(self) -> None:
        for name, kind in (("method", Method), ("votes", Votes), ("clustering", Clustering)):
            if getattr(self, name) not in get_args(kind):
                raise InputError(f"{name} must be {' or '.join(get_args(kind))}, not {getattr(self, name)!r}")
        if not _is_between(self.seed, 0, MAX_SEED) or not isinstance(self.seed, int):
            raise InputError(f"seed must be a whole number from 0 to {MAX_SEED}, not {self.seed!r}")
        if self.outlier_share is not None and not _is_between(self.outlier_share, 0, 1):
            raise InputError(f"the outlier share must be a number from 0 to 1, not {self.outlier_share!r}")
        if self.method != "paper" and self.clustering == "spectral":
            raise InputError("spectral clustering belongs to the paper method; choose that method too")
        if self.method != "paper" and (self.vectors or self.centroid_vectors):
            raise InputError("word vectors belong to the paper method; choose that method too")
        if self.method == "paper" and self.votes == "single":
            raise InputError("single answers belong to the adaptive method; the paper method needs three")
        if self.check_grades is not None:
            if self.votes != "single":
                raise InputError("check grades weigh single answers; choose those votes too")
            object.__setattr__(self, "check_grades", _check_grades(self.check_grades))
        for name in ("weights", "vectors", "centroid_vectors"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, Path(getattr(self, name)))


def _check_grades(given: Iterable[object] | Frame) -> tuple[CheckGrade, ...]:
    if isinstance(given, Frame):
        from scriptloom.engine.scripts.inputs import load_check_grades  # It imports this module.

        given = load_check_grades(given)
    return tuple(sorted(map(_check_grade, given)))


def _check_grade(given: object) -> CheckGrade:
    match given:
        case (str(worker), int(right), int(checks)) if 0 <= right <= checks:
            return worker, right, checks
    raise InputError(f"a check grade is a worker, their right answers and their checks, not {given!r}")


def _is_between(value: object, lowest: float, highest: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and lowest <= value <= highest
