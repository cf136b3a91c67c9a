"""The providers by name."""

from scriptloom.crowd.providers.base import Profile, Provider
from scriptloom.crowd.providers.link import OpenLink
from scriptloom.crowd.providers.mturk.provider import MTurk
from scriptloom.crowd.providers.prolific.provider import Prolific

_KINDS: tuple[type[Provider], ...] = (OpenLink, Prolific, MTurk)
_PROVIDERS = {kind.profile.name: kind for kind in _KINDS}

PROFILES: dict[str, Profile] = {name: kind.profile for name, kind in _PROVIDERS.items()}


def get_provider(name: str) -> Provider:
    """Set up from the environment, with no outside call. Raises `ProviderError` naming what is missing."""
    return _PROVIDERS[name]()
