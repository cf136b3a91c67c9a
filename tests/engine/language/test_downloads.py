import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from scriptloom.engine.errors import ModelMissingError
from scriptloom.engine.language import downloads
from scriptloom.engine.language.downloads import fetch_model, loading
from scriptloom.engine.language.models import HubFiles, Model, SpacyPackage, cached_folder, find_model

CONTENT = b"weights" * 1000
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
FILES = (("one.bin", CHECKSUM), ("deep/two.bin", CHECKSUM))
TINY = Model("tiny", "testing", 1, ("one.bin", "two.bin"), HubFiles("lab/tiny", "v1", FILES))


class Hub(BaseHTTPRequestHandler):
    """Serves the first file well, and the second with the server's `fault`."""

    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.fault if self.path.endswith("two.bin") else None
        self.send_response(404 if fault == "absent" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"cut off": CONTENT[:100], "altered": CONTENT.upper()}.get(fault, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.fault = [], None
    url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("SCRIPTLOOM_MODELS", str(tmp_path / "models"))
    for variable in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(variable, "127.0.0.1")
    monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda _, file, revision: f"{url}/{file}")
    monkeypatch.setattr(downloads, "CHANNEL", f"{url}/channel")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    unplug(server)


def unplug(server):
    server.shutdown()
    server.server_close()


def test_a_model_is_downloaded_once_however_many_ask(hub):
    with ThreadPoolExecutor(3) as threads:
        (folder,) = set(threads.map(fetch_model, [TINY] * 3))
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == dict.fromkeys(TINY.files, CONTENT)
    assert hub.requests == ["/one.bin", "/deep/two.bin"]


def test_a_downloaded_file_has_the_permissions_of_any_new_file(hub, tmp_path):
    (tmp_path / "new").touch()
    assert (fetch_model(TINY) / "one.bin").stat().st_mode == (tmp_path / "new").stat().st_mode


def test_a_cached_model_needs_no_network(hub):
    folder = fetch_model(TINY)
    unplug(hub)
    assert fetch_model(TINY) == folder


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("cut off", "connection .* failed"), ("altered", "wrong checksum"), ("absent", "404")],
)
def test_a_failed_download_never_counts_and_can_be_tried_again(hub, fault, cause):
    hub.fault = fault
    with pytest.raises(ModelMissingError, match=cause):
        fetch_model(TINY)
    assert find_model(TINY) is None
    assert not list(cached_folder(TINY).parent.rglob("*.bin"))

    hub.fault = None
    assert (fetch_model(TINY) / "two.bin").read_bytes() == CONTENT


def test_what_a_killed_download_left_behind_is_not_used(hub):
    left = cached_folder(TINY).with_name(".tiny.partial")
    left.mkdir(parents=True)
    for file in TINY.files:
        (left / file).write_bytes(CONTENT[:10])
    assert (fetch_model(TINY) / "two.bin").read_bytes() == CONTENT
    assert not left.exists()


def test_with_no_network_the_message_says_what_is_missing_and_how_to_supply_it(hub):
    unplug(hub)
    with pytest.raises(ModelMissingError) as raised:
        fetch_model(TINY)
    for part in ("tiny (1 MB, for testing)", str(cached_folder(TINY)), "lab/tiny", "SCRIPTLOOM_MODELS"):
        assert part in str(raised.value)


def test_a_pipeline_that_cannot_be_looked_up_names_the_command_that_installs_it(hub):
    pipeline = Model("xx_tiny", "testing", 1, ("meta.json",), SpacyPackage("xx_tiny", "3.8.0", CHECKSUM))
    with pytest.raises(ModelMissingError, match="python -m spacy download xx_tiny"):
        fetch_model(pipeline)
    assert hub.requests[0].startswith("/channel/")


def test_a_damaged_model_comes_with_advice(hub):
    with pytest.raises(ModelMissingError, match="delete that folder"), loading(TINY) as folder:
        (folder / "one.bin").read_text(encoding="no such encoding")
