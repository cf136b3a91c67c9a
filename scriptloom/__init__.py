"""Scripts of everyday activities from a crowd, and simpler sentences.

The names in `__all__` are the Python API. They load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Answer",
    "ChosenQuestion",
    "Clause",
    "Columns",
    "Construction",
    "Corrections",
    "Description",
    "Edit",
    "Esd",
    "Evaluation",
    "Event",
    "GoldStep",
    "InputError",
    "InputWarning",
    "LabelledPair",
    "Match",
    "ModelMissingError",
    "Question",
    "Scenario",
    "Score",
    "Script",
    "ScriptloomError",
    "Settings",
    "Simplification",
    "Stability",
    "Step",
    "StepKey",
    "Tag",
    "TaggedStory",
    "ask",
    "evaluate",
    "induce",
    "match",
    "read_answers",
    "read_check_grades",
    "read_esds",
    "read_gold",
    "read_pairs",
    "read_scripts",
    "read_stories",
    "simplify",
    "tag",
    "to_networkx",
    "to_rows",
    "to_svg",
]

_MODULES = (
    "clauses.values",
    "scripts.values",
    "scripts.settings",
    "scripts.stability.values",
    "scripts.stories.values",
    "scripts.evaluation.scores",
    "errors",
    "scripts.formats.columns",
    "api",
    "scripts.picture.graph",
    "readers",
    "rows",
    "networkx_graph",
)

if TYPE_CHECKING:
    from scriptloom.engine.api import Evaluation, ask, evaluate, induce, match, simplify, tag
    from scriptloom.engine.clauses.values import Clause, Construction, Simplification
    from scriptloom.engine.errors import InputError, InputWarning, ModelMissingError, ScriptloomError
    from scriptloom.engine.networkx_graph import to_networkx
    from scriptloom.engine.readers import (
        read_answers,
        read_check_grades,
        read_esds,
        read_gold,
        read_pairs,
        read_scripts,
        read_stories,
    )
    from scriptloom.engine.rows import to_rows
    from scriptloom.engine.scripts.evaluation.scores import Score
    from scriptloom.engine.scripts.formats.columns import Columns
    from scriptloom.engine.scripts.picture.graph import to_svg
    from scriptloom.engine.scripts.settings import Settings
    from scriptloom.engine.scripts.stability.values import Stability
    from scriptloom.engine.scripts.stories.values import Match, Tag, TaggedStory
    from scriptloom.engine.scripts.values import (
        Answer,
        ChosenQuestion,
        Corrections,
        Description,
        Edit,
        Esd,
        Event,
        GoldStep,
        LabelledPair,
        Question,
        Scenario,
        Script,
        Step,
        StepKey,
    )
else:
    # Hidden from type checkers, which would otherwise accept any name.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'scriptloom' has no attribute {name!r}")
        modules = (import_module(f"scriptloom.engine.{module}") for module in _MODULES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
