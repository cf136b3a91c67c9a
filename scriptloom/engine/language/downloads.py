"""Fetching a model into the cache. Its folder appears by one rename, once every checksum has matched."""

import asyncio
import fcntl
import hashlib
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from scriptloom.engine.errors import ModelMissingError
from scriptloom.engine.language.models import (
    CACHE_VARIABLE,
    HubFiles,
    Model,
    SpacyPackage,
    cache_folder,
    cached_folder,
    find_model,
)
from scriptloom.engine.progress import download_progress

CHANNEL = "conda-forge"
CONNECT_SECONDS = 8
SILENCE_SECONDS = 60
LOOKUP_SECONDS = 30


class _DownloadError(Exception):
    """The message is a short cause."""


def fetch_model(model: Model) -> Path:
    """The model's folder, downloaded first if it is not present. Raises `ModelMissingError`."""
    if folder := find_model(model):
        return folder
    try:
        with _fetching_alone(model) as workspace:
            # Another process may have fetched it while this one waited for the lock.
            if find_model(model) is None:
                _install(model, workspace)
    except (_DownloadError, OSError) as error:
        raise ModelMissingError(_explain(model, error)) from error
    return cached_folder(model)


@contextmanager
def loading(model: Model) -> Iterator[Path]:
    """Give the model's folder, and turn a failure to read it into advice."""
    folder = fetch_model(model)
    try:
        yield folder
    except Exception as error:  # The native loaders share no narrower class.
        raise ModelMissingError(
            f"The model {model.name} in {folder} cannot be loaded: {error}\n"
            "If its files are damaged, delete that folder and it will be downloaded again."
        ) from error


@contextmanager
def _fetching_alone(model: Model) -> Iterator[Path]:
    """Hold the model's lock, and give an empty folder beside its final place."""
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)
    workspace = cache / f".{model.name}.partial"
    with (cache / f".{model.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(workspace, ignore_errors=True)  # A killed process leaves one behind.
        workspace.mkdir()
        try:
            yield workspace
        finally:
            shutil.rmtree(workspace, ignore_errors=True)


def _install(model: Model, workspace: Path) -> None:
    if isinstance(model.source, HubFiles):
        ready = _fetch_from_hub(model.name, model.source, workspace)
    else:
        ready = _fetch_from_channel(model.source, workspace)
    shutil.rmtree(cached_folder(model), ignore_errors=True)  # It lacks files, or we would not be here.
    ready.rename(cached_folder(model))


def _fetch_from_hub(name: str, source: HubFiles, workspace: Path) -> Path:
    from huggingface_hub import hf_hub_url

    for file, sha256 in source.files:
        target = workspace / Path(file).name
        url = hf_hub_url(source.repository, file, revision=source.revision)
        _download(url, target, sha256, title=f"{name} ({target.name})")
    return workspace


def _fetch_from_channel(source: SpacyPackage, workspace: Path) -> Path:
    from rattler.package_streaming import extract

    # A notebook already runs an event loop in its own thread.
    with ThreadPoolExecutor(1) as thread:
        url = thread.submit(lambda: asyncio.run(_look_up(source, workspace / "index"))).result()
    archive = workspace / "package.conda"
    _download(url, archive, source.sha256, title=source.module)
    extract(archive, workspace / "package")
    return workspace / "package" / "site-packages" / source.module / f"{source.module}-{source.version}"


async def _look_up(source: SpacyPackage, index: Path) -> str:
    from rattler import Client, Gateway

    gateway = Gateway(cache_dir=index, client=Client(timeout=LOOKUP_SECONDS))
    package = f"spacy-model-{source.module}=={source.version}"
    try:
        (records,) = await gateway.query([CHANNEL], ["noarch"], [package], recursive=False)
    except Exception as error:  # rattler's errors share no narrower class.
        raise _DownloadError(f"{CHANNEL} could not be reached") from error
    for record in records:
        if record.sha256 == bytes.fromhex(source.sha256):
            return record.url
    raise _DownloadError(f"{CHANNEL} does not list {package}")


def _download(url: str, target: Path, sha256: str, *, title: str) -> None:
    import httpx

    digest = hashlib.sha256()
    timeout = httpx.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS)
    host = httpx.URL(url).host
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=timeout) as response:
            if not response.is_success:
                raise _DownloadError(f"{host} answered with status {response.status_code}")
            size = int(response.headers.get("Content-Length", 0)) or None
            with target.open("wb") as file, download_progress(f"Downloading {title}", size) as advance:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    digest.update(chunk)
                    advance(len(chunk))
    except httpx.HTTPError as error:
        raise _DownloadError(f"the connection to {host} failed: {error}") from error
    if digest.hexdigest() != sha256:
        raise _DownloadError(f"the file from {host} has the wrong checksum")


def _explain(model: Model, error: Exception) -> str:
    if isinstance(model.source, HubFiles):
        files = " and ".join(file for file, _ in model.source.files)
        by_hand = f"put {files} of the Hugging Face model {model.source.repository} directly into that folder"
    else:
        by_hand = f"install it with `python -m spacy download {model.source.module}`"
    return (
        f"The model {model.name} ({model.megabytes} MB, for {model.purpose}) is not in "
        f"{cached_folder(model)} and could not be downloaded: {error}.\n"
        f"Try again with a network connection, copy that folder from a machine that has it, or {by_hand}. "
        f"{CACHE_VARIABLE} moves the cache."
    )
