"""What every request passes: the size limit, the token and its rate limit, and errors that repeat nothing of it."""

import logging
import traceback
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from privmem import Bound, Memory, Refused, StoreUnavailable, WordedError
from privmem.rate_limit import RateLimit

logger = logging.getLogger("privmem.server")

HEALTH = "/healthz"
MAX_BODY_BYTES = 256 * 1024

_STATUSES = {
    "error-unsupported": 400,
    "error-bad-token": 401,
    "error-beyond-reach": 403,
    "error-kept-for-everywhere": 403,
    "error-unknown-fact": 404,
    "error-no-route": 404,
    "error-paused": 409,
    "error-body-too-large": 413,
    "refusal-too-fast": 429,
}
_OTHER_STATUSES = {Refused: 422, StoreUnavailable: 503}


class Problem(BaseModel):
    code: str = Field(description="Stable, such as error-paused.")
    detail: str = Field(description="One sentence, in the language of Accept-Language if privmem speaks it.")


def bound_of(request: Request) -> Bound:
    """The only memory that a route is given."""
    bound: Bound = request.scope["privmem"]
    return bound


class Gate:
    def __init__(self, app: ASGIApp, memory: Memory) -> None:
        self._app, self._tokens = app, memory.tokens
        self._limit_of = cache(lambda token: RateLimit(token.per_minute))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["path"] != HEALTH:
                receive = await self._admit(scope, receive)
            await self._app(scope, receive, send)
        except ClientDisconnect:
            pass
        except WordedError as error:
            await _answer(scope, error)(scope, receive, send)
        except Exception as error:  # noqa: BLE001 - A traceback could show personal text.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            logger.error(
                "A request failed: %s at %s:%s.", type(error).__name__, Path(frame.filename).name, frame.lineno
            )
            await _answer(scope, WordedError("error-unexpected"))(scope, receive, send)

    async def _admit(self, scope: Scope, receive: Receive) -> Receive:
        scheme, _, secret = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):  # mem0's clients say "Token".
            raise Refused("error-bad-token")
        # The body comes first, or a request that is sent slowly could outlast its token.
        body = bytearray()
        async for chunk in Request(scope, receive).stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise Refused("error-body-too-large", limit=MAX_BODY_BYTES)
        bound = scope["privmem"] = await self._tokens.open(secret.strip())
        self._limit_of(bound.token).spend(0)
        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return replay


async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    """Only the names of our own fields are repeated: an unknown key, or a deeper one, may be someone's id."""
    places = [problem["loc"] for problem in error.errors() if problem["type"] != "extra_forbidden"]
    fields = {loc[1] for loc in places if len(loc) > 1 and isinstance(loc[1], str)}
    return _answer(request.scope, Refused("error-bad-request", fields=", ".join(sorted(fields)) or "body"))


async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
    if error.status_code not in (404, 405):
        return _answer(request.scope, Refused("error-bad-request", fields="body"))
    return _answer(request.scope, Refused("error-no-route"), error.status_code, error.headers)


def _answer(
    scope: Scope, error: WordedError, status: int | None = None, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    status = status or _STATUSES.get(error.code) or _OTHER_STATUSES.get(type(error), 500)
    if status == 401:
        headers = {"WWW-Authenticate": "Bearer"}
    elif status == 429:
        headers = {"Retry-After": str(error.details["seconds"])}
    locale = Headers(scope=scope).get("accept-language", "").partition(",")[0]
    return JSONResponse({"code": error.code, "detail": error.message(locale)}, status, headers)
