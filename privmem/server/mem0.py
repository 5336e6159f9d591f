"""The routes of mem0's hosted API that its Python and npm clients call. What privmem cannot honour is refused."""

from array import array
from http import HTTPMethod
from typing import Annotated, Any, NoReturn

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field, model_validator

from privmem import DM, EVERYWHERE, Bound, Change, Fact, Place, Refused
from privmem.server import shapes
from privmem.server.gate import bound_of
from privmem.wording import ENGLISH, say

Json = dict[str, Any]

MAX_NEW_MESSAGES = 100
MESSAGES_HEARD = 1000

_HINTS = {
    "async_mode", "keyword_search", "latest_only", "org_id", "output_format", "project_id", "rerank", "source",
    "version",
}  # fmt: skip
"""They neither filter nor hold anything to keep, so nothing is lost by passing over them."""
_NAMED_IN_REFUSALS = {
    "AND", "NOT", "OR", "agent_id", "categories", "created_at", "custom_categories", "custom_instructions",
    "delete_linked", "end_date", "expiration_date", "fields", "filters", "limit", "metadata", "name", "run_id",
    "show_expired", "start_date", "timestamp", "top_k", "updated_at",
}  # fmt: skip
"""Any other key may be someone's text."""
_NOTHING_LEARNED = (
    "Nothing was learned here. privmem learns only lasting facts, none on a sensitive topic such as health,"
    " from each message once, and only as the person's settings allow."
)
"""The same whatever the reason, which may be beyond the token's reach."""

router = APIRouter(include_in_schema=False)


def _unsupported(what: str) -> NoReturn:
    raise Refused("error-unsupported", what=what)


def _without_others(given: Json, known: set[str]) -> Json:
    for key, value in given.items():
        if key not in known and key not in _HINTS and value is not False and value not in (None, [], {}):
            _unsupported(key if key in _NAMED_IN_REFUSALS else "an unknown field")
    return {key: value for key, value in given.items() if key in known and value is not None}


class _Body(shapes.Strict):
    @model_validator(mode="before")
    @classmethod
    def _supported(cls, given: object) -> object:
        return _without_others(given, set(cls.model_fields)) if isinstance(given, dict) else given


class _Scope(_Body):
    user_id: str | None = None
    app_id: str | None = None
    filters: Json = Field(default_factory=dict)

    def whose(self) -> tuple[str | None, str | None]:
        """The user and the place. An `app_id` that is not itself a place stands for `app:` and that name."""
        found: dict[str, str] = {}
        waiting: list[object] = [self.filters, self.model_dump(include={"user_id", "app_id"}, exclude_none=True)]
        while waiting:
            if not isinstance(clause := waiting.pop(), dict):
                _unsupported("a filter of that shape")
            for key, value in clause.items():
                if isinstance(value, list) and (key == "AND" or (key == "OR" and len(value) == 1)):
                    waiting += value
                elif key not in ("user_id", "app_id"):
                    _unsupported(key if key in _NAMED_IN_REFUSALS else "an unknown filter")
                elif not isinstance(value, str) or value == "*" or found.setdefault(key, value) != value:
                    _unsupported(f"anything but one exact {key}")
        app = found.get("app_id")
        is_place = app is None or ":" in app or app.isdigit() or app in (DM, EVERYWHERE)
        return found.get("user_id"), app if is_place else f"app:{app}"


class _Message(BaseModel):
    role: str
    content: object = None
    name: object = None

    def text(self) -> str:
        """`content` may also be a list of parts, as in OpenAI's messages."""
        parts: list[Any] = self.content if isinstance(self.content, list) else [{"text": self.content}]
        texts = [part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]
        return "\n".join(texts) if len(texts) == len(parts) else _unsupported("a message that is not text")


class _Add(_Scope):
    messages: list[_Message] = Field(strict=False)
    infer: bool = True

    def said(self) -> list[str]:
        own = [message for message in self.messages if message.role == "user"]
        if any(message.name != own[0].name for message in own):
            _unsupported("messages from several people")
        return [message.text() for message in own]


class _Search(_Scope):
    query: shapes.Query
    top_k: int = Field(10, ge=0)
    threshold: float = Field(0, ge=0, le=1)


class _Update(_Body):
    text: str


def _bound(request: Request, *known: str) -> Bound:
    """Refuses any other parameter in the URL, since it may be a filter."""
    if len(request.query_params.multi_items()) != len(request.query_params):
        _unsupported("a repeated parameter")
    given = dict(request.query_params)
    if given.get("delete_linked") == "false":
        del given["delete_linked"]
    _without_others(given, set(known))
    return bound_of(request)


def _heard(request: Request, user: str | None) -> "array[int]":
    """Hashes of the latest messages that this token has sent this process for the person."""
    heard: array[int] = request.app.state.heard(hash((bound_of(request).token.name, user)))
    return heard


async def _learn(bound: Bound, user: str | None, place: Place, said: list[str], heard: "array[int]") -> list[Change]:
    """Many clients send the whole chat at each turn. Learning its start again would undo corrections and deletions.

    The last message always counts, since a person may well say a thing again.
    """
    marks, known = [hash((place, text)) for text in said], set(heard)
    new = said[next((at for at, mark in enumerate(marks) if mark not in known), -1) :]
    if len(new) > MAX_NEW_MESSAGES:
        raise Refused("error-bad-request", fields="messages")
    changes = [await bound.observe(user, text, place=place, create=True) for text in new]
    heard[:] = array("q", dict.fromkeys([*marks, *heard]))[:MESSAGES_HEARD]
    return changes


def _memory(bound: Bound, user: str | None, place: Place | None, fact: Fact) -> Json:
    return {
        "id": bound.reference(user, fact.id, place),
        "memory": fact.text,
        "user_id": user,
        "categories": [fact.kind],
        "metadata": None,
        "created_at": fact.said_at,
        "updated_at": fact.said_at,
    }


def _events(changes: list[Change]) -> list[tuple[str, Fact]]:
    """Without the facts that a later message of the same call replaced, whose ids lead nowhere."""
    removed = [fact for change in changes for fact in change.removed]
    added = [fact for change in changes for fact in change.added]
    passing = {fact.id for fact in added} & {fact.id for fact in removed}
    events = {"DELETE": removed, "ADD": added}
    return [(event, fact) for event, facts in events.items() for fact in facts if fact.id not in passing]


@router.get("/v1/ping/")
async def ping(request: Request) -> Json:
    name = bound_of(request).token.name
    return {"status": "ok", "org_id": "privmem", "project_id": name, "user_email": name}


@router.post("/v3/memories/add/")
async def add(request: Request, body: _Add) -> Json:
    bound, (user, place), said = _bound(request), body.whose(), body.said()
    if body.infer:
        changes = await _learn(bound, user, bound.place(place), said or [""], _heard(request, user))
        note = {} if any(change.added or change.known for change in changes) else {"message": _NOTHING_LEARNED}
    else:
        changes = [await bound.save_together(user, said, place=place)]
        note = {"message": say(ENGLISH, "tool-confined")} if changes[0].confined else {}
    return {
        "results": [_memory(bound, user, place, fact) | {"event": event} for event, fact in _events(changes)]
    } | note


@router.post("/v3/memories/search/")
async def search(request: Request, body: _Search) -> Json:
    """privmem only ranks, so a score is one over the rank."""
    bound, (user, place) = _bound(request), body.whose()
    facts = await bound.search(user, body.query, place=place, limit=body.top_k)
    scored = [_memory(bound, user, place, fact) | {"score": 1 / at} for at, fact in enumerate(facts, 1)]
    return {"results": [found for found in scored if found["score"] >= body.threshold]}


@router.post("/v3/memories/")
async def get_all(
    request: Request, body: _Scope, page: Annotated[int, Query(ge=1)] = 1, page_size: Annotated[int, Query(ge=1)] = 100
) -> Json:
    bound, (user, place) = _bound(request, "page", "page_size"), body.whose()
    facts, end = await bound.show(user, place=place), page * page_size
    return {
        "count": len(facts),
        "next": str(request.url.include_query_params(page=page + 1)) if end < len(facts) else None,
        "previous": str(request.url.include_query_params(page=page - 1)) if page > 1 else None,
        "results": [_memory(bound, user, place, fact) for fact in facts[::-1][end - page_size : end]],
    }


@router.get("/v1/memories/{reference}/")
async def get(request: Request, reference: str) -> Json:
    bound = _bound(request)
    user, fact_id, place = bound.follow(reference)
    for fact in await bound.show(user, place=place):
        if fact.id == fact_id:
            return _memory(bound, user, place, fact)
    raise Refused("error-unknown-fact")


@router.get("/v1/memories/{reference}/history/")
async def history(request: Request, reference: str) -> list[Json]:
    """One entry, since a fact never changes under its id, and what it replaced is for its owner's eyes."""
    held = await get(request, reference)
    return [held | {"memory_id": held["id"], "event": "ADD", "old_memory": None, "new_memory": held["memory"]}]


@router.put("/v1/memories/{reference}/")
async def update(request: Request, reference: str, body: _Update) -> Json:
    """The fact gets a new id, since nothing of its old wording is kept."""
    bound = _bound(request)
    user, fact_id, place = bound.follow(reference)
    change = await bound.edit(user, fact_id, body.text, place=place)
    held = [fact for fact in (*change.added, *change.known) if fact not in change.kept]
    return _memory(bound, user, place, held[0]) if held else {"message": say(ENGLISH, "tool-confined")}


@router.delete("/v1/memories/{reference}/")
async def delete(request: Request, reference: str) -> Json:
    bound = _bound(request)
    user, fact_id, place = bound.follow(reference)
    await bound.forget(user, fact_id, place=place)
    return {"message": "The memory is deleted."}


@router.delete("/v1/memories/")
async def delete_all(request: Request, user_id: str | None = None, app_id: str | None = None) -> Json:
    await _bound(request, "user_id", "app_id").forget_place(*_Scope(user_id=user_id, app_id=app_id).whose())
    del _heard(request, user_id)[:]  # The client means to start afresh.
    return {"message": "Their memories for this place are deleted."}


@router.delete("/v2/entities/user/{user:path}/")
async def delete_user(request: Request, user: str) -> Json:
    await _bound(request).erase(_Scope(user_id=user).whose()[0])
    del _heard(request, user)[:]
    return {"message": "Everything about them is erased."}


@router.api_route("/v{version:int}/{rest:path}", methods=list(HTTPMethod))
@router.api_route("/api/v{version:int}/{rest:path}", methods=list(HTTPMethod))
async def other() -> None:
    _unsupported("this call")
