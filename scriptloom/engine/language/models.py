"""The pretrained models: which there are, where they are kept, and whether they are present.

Nothing here loads a model or a heavy library, so web processes may ask too.
"""

import importlib.util
import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

CACHE_VARIABLE = "SCRIPTLOOM_MODELS"


@dataclass(frozen=True, slots=True)
class HubFiles:
    """Files of one Hugging Face revision, each as its path and SHA-256."""

    repository: str
    revision: str
    files: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class SpacyPackage:
    """A spaCy pipeline as conda-forge packs it. spaCy's models are not on PyPI."""

    module: str
    version: str
    sha256: str


@dataclass(frozen=True, slots=True)
class Model:
    """A pretrained model. `name` is also its folder in the cache, which must hold `files`."""

    name: str
    purpose: str
    megabytes: int
    files: tuple[str, ...]
    source: HubFiles | SpacyPackage


PIPELINE_FILES = ("config.cfg", "meta.json", "tokenizer", "vocab/strings.json", "parser/model")

MINILM = Model(
    name="all-MiniLM-L6-v2",
    purpose="comparing steps",
    megabytes=91,
    files=("model.onnx", "tokenizer.json"),
    source=HubFiles(
        repository="Xenova/all-MiniLM-L6-v2",
        revision="751bff37182d3f1213fa05d7196b954e230abad9",
        files=(
            ("onnx/model.onnx", "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"),
            ("tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
        ),
    ),
)
SPACY_MD = Model(
    name="en_core_web_md",
    purpose="parsing sentences",
    megabytes=30,
    files=PIPELINE_FILES,
    source=SpacyPackage(
        "en_core_web_md", "3.8.0", "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
    ),
)
SPACY_TRF = Model(
    name="en_core_web_trf",
    purpose="parsing sentences with the accurate method",
    megabytes=451,
    files=PIPELINE_FILES,
    source=SpacyPackage(
        "en_core_web_trf", "3.8.0", "7e22de22a48a29d45fb04a372dd5d2dc25b969a4ffaade924d7c0a3c805f2eaf"
    ),
)
DEFAULT_MODELS = (MINILM, SPACY_MD)


def cache_folder() -> Path:
    moved = os.environ.get(CACHE_VARIABLE)
    return Path(moved).expanduser() if moved else user_cache_path("scriptloom") / "models"


def cached_folder(model: Model) -> Path:
    return cache_folder() / model.name


def find_model(model: Model) -> Path | None:
    """The folder of an installed or cached model, or `None`. Makes no network call."""
    for folder in (*_installed_folders(model), cached_folder(model)):
        if holds_model(folder, model):
            return folder
    return None


def missing_models() -> list[Model]:
    """Those of the models behind the default methods that have yet to be fetched."""
    return [model for model in DEFAULT_MODELS if find_model(model) is None]


def holds_model(folder: Path, model: Model) -> bool:
    return all(os.path.isfile(folder / file) for file in model.files)  # noqa: PTH113 - False if unreadable


def _installed_folders(model: Model) -> list[Path]:
    if not isinstance(model.source, SpacyPackage):
        return []
    package = importlib.util.find_spec(model.source.module)
    if package is None or package.origin is None:
        return []
    # Any patch release of the pipeline fits the same spaCy.
    series = model.source.version.rpartition(".")[0]
    return sorted(Path(package.origin).parent.glob(f"{model.source.module}-{series}.*"))
