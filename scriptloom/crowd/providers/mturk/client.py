"""Calls to MTurk through boto3, with every failure turned into a `ProviderError`."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from threading import Lock
from typing import Any

from scriptloom.crowd.providers.base import CONNECT_SECONDS, READ_SECONDS, ProviderError, redact

# A boto3 session must not make two clients at once.
_making_client = Lock()


class Refusal(ProviderError):
    """MTurk understood the request and turned it down."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code

    def mentions(self, *phrases: str) -> bool:
        """MTurk spells its codes in more than one way, and some are known only by their message."""
        return any(phrase.lower() in f"{self.code} {self}".lower() for phrase in phrases)


@cache
def _session() -> Any:
    # Imported late: boto3 is slow to load, and most processes never call MTurk.
    import boto3

    return boto3.Session()


@cache
def _boto_client(endpoint: str, key_id: str, secret: str) -> Any:
    from botocore.config import Config

    config = Config(
        connect_timeout=CONNECT_SECONDS,
        read_timeout=READ_SECONDS,
        # A hidden resend would make a call that took effect look like one that was refused.
        retries={"mode": "standard", "total_max_attempts": 1},
        # The "auto" mode, which a user's AWS settings can choose, asks the instance metadata service.
        defaults_mode="standard",
    )
    with _making_client:
        return _session().client(
            "mturk",
            endpoint_url=endpoint,
            region_name="us-east-1",
            aws_access_key_id=key_id,
            aws_secret_access_key=secret,
            config=config,
        )


class Client:
    def __init__(self, endpoint: str, key_id: str, secret: str) -> None:
        self._endpoint = endpoint
        self._keys = (key_id, secret)

    @cached_property
    def _boto(self) -> Any:
        return _boto_client(self._endpoint, *self._keys)

    def call(self, operation: str, **fields: Any) -> Any:
        from botocore import exceptions, parsers

        private = (*self._keys, fields.get("WorkerId", ""))
        # `from None` throughout: the library's own message may quote a key or a worker's id.
        try:
            return getattr(self._boto, operation)(**fields)
        except exceptions.ClientError as error:
            raise _translate(error.response, private) from None
        except exceptions.ParamValidationError as error:
            raise ProviderError(redact(f"MTurk would refuse this: {error}", *private)) from None
        except (exceptions.EndpointConnectionError, exceptions.ConnectTimeoutError):
            raise ProviderError("MTurk could not be reached.", retryable=True) from None
        except (exceptions.BotoCoreError, parsers.ResponseParserError) as error:
            message = f"No usable reply came from MTurk ({type(error).__name__})."
            raise ProviderError(message, retryable=True, outcome_unknown=True) from None

    def pages(self, operation: str, key: str, **fields: Any) -> Iterator[dict[str, Any]]:
        """The items of every page. A page may be short, or empty, and still not be the last."""
        tokens: set[str] = set()
        while True:
            reply = self.call(operation, MaxResults=100, **fields)
            yield from reply.get(key, [])
            token = reply.get("NextToken")
            if not token or token in tokens:
                return
            tokens.add(token)
            fields["NextToken"] = token


def _translate(response: dict[str, Any], private: tuple[str, ...]) -> ProviderError:
    error = response.get("Error", {})
    status = response.get("ResponseMetadata", {}).get("HTTPStatusCode", 500)
    text = redact(error.get("Message") or error.get("Code") or f"status {status}", *private)
    # Messages end in a timestamp, which tells a person nothing.
    text = re.sub(r"\s*\([0-9]{13}( s)?\)$", "", text)
    if "Throttl" in (error.get("Code") or "") or status == 429:
        return ProviderError("MTurk asks us to slow down.", retryable=True)
    if status >= 500 or error.get("Code") == "ServiceFault":
        return ProviderError(f"MTurk had a fault: {text}", retryable=True, outcome_unknown=True)
    return Refusal(f"MTurk refused: {text}", response.get("TurkErrorCode") or "")
