"""On macOS, a forked process can crash when it looks up the system's proxy."""

import os
import subprocess
import sys

import pytest

from scriptloom.platform.startup import ignore_system_proxy
from tests.support.site import ROOT, own_site

# Loads urllib's macOS branch, with a system that says when it is asked. No connection is made.
AS_ON_MACOS = """
import os, sys, types, http.client, tempfile
def asked():
    print("asked", flush=True)
    return {"exclude_simple": False}
sys.modules["_scproxy"] = types.SimpleNamespace(_get_proxies=asked, _get_proxy_settings=asked)
platform, sys.platform = sys.platform, "darwin"
import urllib.request
sys.platform = platform
import httpx, botocore.utils
def look_up():
    httpx.Client()
    botocore.utils.get_environ_proxies("http://127.0.0.1")
    urllib.request.proxy_bypass("127.0.0.1")
"""
IN_A_CHILD = "os.wait() if os.fork() else (look_up(), print('done', flush=True), os._exit(0))"


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (IN_A_CHILD, {"asked", "done"}),
        (f"import scriptloom.platform.celery; {IN_A_CHILD}", {"done"}),
        ("import scriptloom.platform.wsgi; look_up(); print('done')", {"done"}),
    ],
    ids=["unprotected", "celery", "web"],
)
def test_forked_processes_never_ask_the_system(tmp_path, program, words):
    variables = {name: value for name, value in own_site(tmp_path).items() if "_proxy" not in name.lower()}
    command = [sys.executable, "-c", AS_ON_MACOS + program]

    result = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)

    assert set(result.stdout.split()) == words, result.stderr


def test_operators_own_proxy_stays_in_use(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HTTPS_PROXY": "http://127.0.0.1:3128"})

    ignore_system_proxy()

    assert os.environ == {"HTTPS_PROXY": "http://127.0.0.1:3128"}
