"""spaCy's English pipelines."""

import importlib.util
from functools import cache
from typing import TYPE_CHECKING, Literal

from scriptloom.engine.errors import ModelMissingError
from scriptloom.engine.language.downloads import loading
from scriptloom.engine.language.models import SPACY_MD, SPACY_TRF

if TYPE_CHECKING:
    from spacy.language import Language

PIPELINES = {"md": SPACY_MD, "trf": SPACY_TRF}


@cache
def load_pipeline(size: Literal["md", "trf"], /) -> "Language":
    """The pipeline, fetched on first use. The whole process shares it, so leave it unchanged."""
    if size == "trf" and importlib.util.find_spec("spacy_curated_transformers") is None:
        raise ModelMissingError(
            "The accurate method needs more libraries. Install them with: pip install 'scriptloom[accurate]'"
        )
    import spacy

    with loading(PIPELINES[size]) as folder:
        return spacy.load(folder)
