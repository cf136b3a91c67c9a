"""Downloading a model into the cache. pooch fetches its files and checks their checksums."""

import asyncio
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock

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
from scriptloom.engine.progress import bars_hidden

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
        cache_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / f".{model.name}.lock"):
            # Another process may have fetched it while this one waited for the lock.
            if find_model(model) is None:
                _install(model)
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


def _install(model: Model) -> None:
    # Unpacking is not atomic, so the files gather here and reach the model's folder by one rename.
    workspace = cache_folder() / f".{model.name}.partial"
    try:
        if isinstance(model.source, HubFiles):
            ready = _fetch_from_hub(model.name, model.source, workspace)
        else:
            ready = _fetch_from_channel(model.source, workspace)
        shutil.rmtree(cached_folder(model), ignore_errors=True)  # An incomplete folder may be in the way.
        ready.rename(cached_folder(model))
    finally:
        shutil.rmtree(workspace, ignore_errors=True)


def _fetch_from_hub(name: str, source: HubFiles, workspace: Path) -> Path:
    from huggingface_hub import hf_hub_url

    # hf_hub_download checks no checksum of ours, and lays the files out differently from a model's folder.
    for file, sha256 in source.files:
        target = workspace / "files" / Path(file).name
        url = hf_hub_url(source.repository, file, revision=source.revision)
        _download(url, target, sha256, title=f"{name} ({target.name})")
    return workspace / "files"


def _fetch_from_channel(source: SpacyPackage, workspace: Path) -> Path:
    from rattler.package_streaming import extract

    # asyncio.run fails in a thread that already runs an event loop, as a notebook's does.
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
    import pooch
    import requests

    host = urlsplit(url).hostname
    pooch.get_logger().setLevel("WARNING")
    timeout = (CONNECT_SECONDS, SILENCE_SECONDS)
    try:
        with bars_hidden():
            print(f"Downloading {title}", file=sys.stderr, flush=True)
            downloader = pooch.HTTPDownloader(sys.stderr.isatty(), chunk_size=65_536, timeout=timeout)
            pooch.retrieve(url, f"sha256:{sha256}", target.name, target.parent, downloader=downloader)
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", None)
        raise _DownloadError(f"{host} answered with status {status}") from error
    except requests.RequestException as error:
        raise _DownloadError(f"the connection to {host} failed ({type(error).__name__})") from error
    except ValueError as error:
        raise _DownloadError(f"the file from {host} has the wrong checksum") from error
    # pooch leaves the file readable by its owner alone, but the site may run as another user.
    target.chmod(target.parent.stat().st_mode & 0o666)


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
