"""The web server as `serve` starts it, spoken to over raw connections."""

import re
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import httpx
import pytest
from django.urls import reverse

from scriptloom.cli.site.processes import site_commands
from scriptloom.platform.bad_input import MAX_REQUEST_BYTES
from tests.support.site import ROOT, free_port, own_site, wait_for

FORM = "Content-Type: application/x-www-form-urlencoded"
POST = "POST {path} HTTP/1.1\r\nHost: localhost\r\n" + FORM + "\r\n"
STALLS = {
    "before the first byte": "",
    "in the headers": POST,
    "in the body": POST + "Content-Length: 100\r\n\r\nusername=",
    "in a chunk": POST + "Transfer-Encoding: chunked\r\n\r\nff\r\nusername=",
    "in a body that nothing reads": "GET /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n",
    "in a body that is too long": POST + f"Content-Length: {MAX_REQUEST_BYTES + 1}\r\n\r\nusername=",
}


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    port, environment = free_port(), own_site(tmp_path_factory.mktemp("home"))
    subprocess.run([sys.executable, "-m", "scriptloom", "migrate"], cwd=ROOT, env=environment, check=True)
    command = site_commands(f"127.0.0.1:{port}", web_processes=1)["web server"]

    def answers():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success

    with subprocess.Popen(command, cwd=ROOT, env=environment) as server:
        try:
            wait_for(answers, "the web server")
            yield port
        finally:
            server.terminate()


@pytest.fixture
def visitor(port):
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=20) as client:
        yield client


@pytest.fixture
def path():
    return reverse("platform:sign_in")


def sign_in_form(visitor, path, name):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', visitor.get(path).text)[1]
    return f"csrfmiddlewaretoken={token}&password=wrong&username={name}".encode()


@pytest.mark.parametrize("beginning", STALLS.values(), ids=STALLS)
def test_thirty_stalled_connections_hold_up_nobody(port, visitor, path, beginning):
    with ExitStack() as stack:
        for _ in range(30):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            stalled.sendall(beginning.format(path=path).encode())

        assert [visitor.get(path).status_code for _ in range(3)] == [200] * 3


def test_request_that_goes_on_after_a_stall_is_read_whole(port, visitor, path):
    form = sign_in_form(visitor, path, "patient")
    headers = f"Cookie: csrftoken={visitor.cookies['csrftoken']}\r\nContent-Length: {len(form)}\r\n"
    with socket.create_connection(("127.0.0.1", port), timeout=20) as phone:
        phone.sendall(f"{POST.format(path=path)}{headers}Connection: close\r\n\r\n".encode() + form[:-3])
        visitor.get("/healthz")
        phone.sendall(form[-3:])

        assert b'value="patient"' in phone.makefile("rb").read()


def test_chunked_body_too_large_for_memory_is_read_whole(visitor, path):
    chunks = iter([b"padding=" + b"x" * 1_500_000, b"&", sign_in_form(visitor, path, "chunked")])

    assert 'value="chunked"' in visitor.post(path, content=chunks, headers=[FORM.split(": ")]).text


@pytest.mark.parametrize("chunked", [False, True])
def test_sender_of_too_long_a_body_reads_the_refusal(visitor, path, chunked):
    body = bytes(MAX_REQUEST_BYTES + 1_000_000)

    response = visitor.post(path, content=iter([body]) if chunked else body)

    assert (response.status_code, "The limit for one upload" in response.text) == (413, True)


def test_static_files_head_requests_and_encoded_paths_are_served(visitor, path):
    sheet = re.search(r'href="(/static/[^"]+\.css)"', visitor.get(path).text)[1]

    assert visitor.get(sheet).content == (ROOT / "scriptloom" / sheet.lstrip("/")).read_bytes()
    assert visitor.head(path).status_code == 200
    assert [visitor.get(odd).status_code for odd in ("/%68ealthz", "/%FF", "/é?é")] == [200, 404, 404]


def test_header_with_an_underscore_cannot_stand_in_for_another(visitor, path):
    visitor.get(path)
    token = visitor.cookies["csrftoken"]

    statuses = [
        visitor.post(path, headers={name: token}).status_code for name in ("X-CSRFToken", "X_CSRFToken")
    ]

    assert statuses == [200, 403]
