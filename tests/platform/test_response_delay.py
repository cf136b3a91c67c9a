import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
from django.core.handlers.wsgi import WSGIRequest

from scriptloom.platform import asgi, wsgi
from scriptloom.platform.response_delay import delay_response


def test_delayed_responses_hold_up_nobody(monkeypatch):
    def site(environ, start_response):
        if environ["REQUEST_METHOD"] == "POST":
            delay_response(WSGIRequest(environ), 3600)
        start_response("200 OK", [])
        yield b"done"

    async def visit():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(asgi.application)) as client:
            delayed = [asyncio.create_task(client.post("http://site/")) for _ in range(3 * asgi.THREADS)]
            texts = [(await asyncio.wait_for(client.get("http://site/"), 20)).text for _ in range(3)]
            return texts, [request.done() for request in delayed]

    monkeypatch.setattr(wsgi, "application", site)

    # After a browser test, Playwright's event loop runs in this thread.
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(asyncio.run, visit()).result()

    assert outcome == (["done"] * 3, [False] * 3 * asgi.THREADS)
