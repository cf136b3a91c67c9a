import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import httpx
import pytest

from scriptloom.cli.site.server import run_site
from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform.startup import lock_home
from tests.support.site import ROOT, free_port, running_site

ON_ITS_OWN = {"DATABASE_URL": "", "REDIS_URL": ""}


def children_of(pid):
    table = subprocess.run(
        ["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True
    ).stdout
    return [int(child) for child, parent in map(str.split, table.splitlines()) if int(parent) == pid]


@pytest.mark.slow
def test_demo_shows_a_script_stops_everything_and_keeps_its_data(tmp_path):
    with running_site(tmp_path, command="demo", environment=ON_ITS_OWN) as site:
        with httpx.Client(base_url=site.url, follow_redirects=True, trust_env=False, timeout=60) as browser:
            browser.get(link := site.printed("Sign in"))
            script = browser.post(link, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            entry = browser.get(site.printed("Worker link"))
        children = children_of(site.process.pid)
        first_link = urlsplit(site.printed("Worker link")).path

    assert ("making pancakes" in script.text.lower(), 'data-event="1"' in script.text) == (True, True)
    assert 'name="worker"' in entry.text
    assert (site.process.returncode, len(children)) == (0, 5)
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
    with running_site(tmp_path, command="demo", environment=ON_ITS_OWN) as again:
        assert urlsplit(again.printed("Worker link")).path == first_link


def test_port_in_use_is_refused_with_advice(monkeypatch):
    monkeypatch.setenv("SCRIPTLOOM_URL", "http://127.0.0.1")
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(ScriptloomError, match=r"in use.*--port"),
    ):
        run_site("127.0.0.1", taken.getsockname()[1])


def test_second_site_on_one_home_is_refused(monkeypatch):
    monkeypatch.setenv("SCRIPTLOOM_URL", "http://127.0.0.1")
    with lock_home(), pytest.raises(ScriptloomError, match="already running"):
        run_site("127.0.0.1", free_port())


def test_web_process_loads_no_language_model():
    program = (
        "import sys, scriptloom.platform.wsgi, scriptloom.dashboard.root_urls;"
        "print(sorted({'spacy', 'onnxruntime', 'gensim', 'sklearn', 'torch'} & set(sys.modules)))"
    )

    result = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)

    assert result.stdout == "[]\n", result.stderr
