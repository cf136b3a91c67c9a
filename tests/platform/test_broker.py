"""A Redis that is silent, or that cannot prove who it is."""

import runpy
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery import Celery
from kombu import Connection
from kombu.exceptions import OperationalError

from scriptloom.platform import settings
from scriptloom.platform.background import outbox
from scriptloom.platform.background.broker import REDIS_TIMEOUTS
from scriptloom.platform.models import Job
from tests.support.factories import make_asking_study, vote
from tests.support.site import ROOT, own_site


@pytest.fixture
def listener():
    """The system takes its connections, and nothing answers them."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


def test_answer_does_not_wait_for_a_silent_broker(
    scenario, listener, monkeypatch, caplog, django_capture_on_commit_callbacks
):
    url = f"redis://127.0.0.1:{listener.getsockname()[1]}"
    silent = Celery(broker=url, broker_transport_options={"socket_timeout": 30}, set_as_current=False)
    study = make_asking_study(scenario)
    outbox.flush()
    monkeypatch.setattr(outbox, "app", silent)

    with django_capture_on_commit_callbacks(execute=True):
        vote(study, "2", "2", "2")
    gave_up_first = "unreachable" in caplog.text
    with listener.accept()[0]:
        listener.close()
    outbox.flush()

    assert (gave_up_first, caplog.text.count("unreachable")) == (False, 1)
    assert scenario.questions.get().state == "accepted"
    assert Job.objects.values_list("name", "state").get() == ("clustering.advance", "waiting")


def test_doctor_gives_up_on_a_silent_broker(listener, tmp_path):
    variables = own_site(tmp_path) | {"REDIS_URL": f"redis://127.0.0.1:{listener.getsockname()[1]}"}
    command = [sys.executable, "-m", "scriptloom", "doctor"]

    result = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True, timeout=120)

    assert "FAIL  Broker: It does not answer" in result.stdout


def make_certificate(folder, address):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = [
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-days",
        "1",
        "-subj",
        "/CN=test",
        "-addext",
    ]
    files = ["-out", certificate, "-keyout", key]
    subprocess.run([*command, f"subjectAltName=IP:{address}", *files], check=True, capture_output=True)
    return certificate, key


def first_bytes(listener, context):
    """What the client sends once it trusts the server; nothing if it does not."""
    with listener, listener.accept()[0] as plain:
        try:
            with context.wrap_socket(plain, server_side=True) as secured:
                return secured.recv(1000)
        except OSError:
            return b""


@pytest.mark.parametrize(
    ("issued_for", "query", "trusted"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "?ssl_ca_certs={}", True),
        ("127.0.0.2", "?ssl_ca_certs={}", False),
        ("127.0.0.2", "?ssl_cert_reqs=none", True),
    ],
)
def test_password_goes_only_to_a_server_with_a_good_certificate(
    listener, tmp_path, monkeypatch, issued_for, query, trusted
):
    certificate, key = make_certificate(tmp_path, issued_for)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    address = f"rediss://:secret@127.0.0.1:{listener.getsockname()[1]}/0"
    monkeypatch.setenv("REDIS_URL", address + query.format(certificate))

    with ThreadPoolExecutor(1) as server:
        received = server.submit(first_bytes, listener, context)
        with (
            pytest.raises(OperationalError) as refusal,
            Connection(
                runpy.run_path(settings.__file__)["BROKER_URL"], transport_options=REDIS_TIMEOUTS
            ) as connection,
        ):
            connection.ensure_connection(max_retries=0)

    assert (b"secret" in received.result()) == trusted
    assert ("certificate verify failed" in str(refusal.value)) != trusted
