"""Calls to Prolific through httpx, with every failure turned into a `ProviderError`. Nothing is resent."""

import ssl
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Any

import httpx

from scriptloom.crowd.providers.base import CONNECT_SECONDS, READ_SECONDS, ProviderError, redact

PAGE_SIZE = 100


class Refusal(ProviderError):
    """Prolific understood the request and turned it down."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Client:
    def __init__(self, base_url: str, token: str) -> None:
        self._base_url = base_url.rstrip("/")
        self._token = token

    def call(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        worker: str = "",
        as_text: bool = False,
        **query: Any,
    ) -> Any:
        """`worker` is kept out of error messages."""
        # A connection for each call: a stale one that fails would leave a payment's outcome in doubt.
        try:
            response = httpx.request(
                method,
                f"{self._base_url}/{path}",
                params=query,
                json=body,
                headers={"Authorization": f"Token {self._token}"},
                timeout=httpx.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
                verify=_certificates(),
            )
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL):
            raise ProviderError("Prolific could not be reached.", retryable=True) from None
        except httpx.HTTPError as error:
            raise _unclear(f"No reply came from Prolific ({type(error).__name__}).") from None
        status = response.status_code
        if status == 429:
            # Prolific does not promise that a throttled call did nothing.
            raise _unclear("Prolific asks us to slow down.")
        if status >= 500:
            raise _unclear(f"Prolific had a fault (status {status}).")
        if status == 401:
            raise Refusal("Prolific does not accept the token in SCRIPTLOOM_PROLIFIC_TOKEN.", status)
        if not response.is_success:
            raise Refusal(redact(f"Prolific refused: {_cause(response)}", self._token, worker), status)
        if as_text:
            return response.text
        try:
            return response.json() if response.content else {}
        except ValueError:
            raise _unclear("Prolific's reply was not JSON.") from None

    def pages(self, path: str, *, by_offset: bool = False, **query: Any) -> Iterator[dict[str, Any]]:
        """Every item, once. We build each address ourselves, so that the token goes to no other host."""
        seen: set[str] = set()
        offset = 0
        for page in count(1):
            place: dict[str, Any] = (
                {"limit": PAGE_SIZE, "offset": offset}
                if by_offset
                else {"page_size": PAGE_SIZE, "page": page}
            )
            try:
                reply = self.call("GET", path, **(query | place))
            except Refusal as refusal:
                if refusal.status == 404 and page > 1:
                    return
                raise
            offset += len(reply["results"])
            fresh = {item["id"]: item for item in reply["results"] if item["id"] not in seen}
            seen.update(fresh)
            yield from fresh.values()
            # Without links, only a page with nothing new, or a 404, shows the end: pages can be short.
            links = reply.get("_links")
            if not fresh or (links and not (links.get("next") or {}).get("href")):
                return


def _unclear(message: str) -> ProviderError:
    return ProviderError(message, retryable=True, outcome_unknown=True)


def _cause(response: httpx.Response) -> str:
    try:
        body = response.json()
    except ValueError:
        body = None
    if isinstance(body, dict):
        body = body.get("error", body)
    if isinstance(body, dict):
        body = [body.get(key) for key in ("title", "message", "detail")]
    return _flatten(body) or f"status {response.status_code}"


def _flatten(detail: object) -> str:
    if isinstance(detail, dict):
        return "; ".join(f"{name}: {_flatten(value)}" for name, value in detail.items())
    if isinstance(detail, list):
        return "; ".join(filter(None, map(_flatten, detail)))
    return str(detail or "")
