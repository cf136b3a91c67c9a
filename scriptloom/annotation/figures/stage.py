"""The badge that says where a collection, study or scenario stands."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Stage:
    label: str
    # The badge's CSS class.
    tone: str = ""
