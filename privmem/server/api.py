"""privmem's own API. Every call is a POST, so that no id or text is in a URL for a proxy to log."""

from datetime import timedelta
from typing import Any

from fastapi import APIRouter, Request, Response
from msgspec import json

from privmem import as_json
from privmem.server import shapes
from privmem.server.gate import Problem, bound_of

Json = dict[str, Any]

router = APIRouter(
    prefix="/api",
    responses={
        "4XX": {"model": Problem, "description": "Refused. Nothing was changed."},
        "5XX": {"model": Problem, "description": "The store is unavailable, or the record is damaged."},
    },
    generate_unique_id_function=lambda route: route.name,
)


@router.post("/context", response_model=shapes.Block)
async def context(request: Request, body: shapes.Context) -> Response:
    """A block for a prompt: what these people allow in the place, and its shared memory. Empty if nothing is known."""
    block = await bound_of(request).context(
        body.users, place=body.place, channel=body.channel, query=body.query, max_chars=body.max_chars
    )
    return Response(json.encode({"context": block}), media_type="application/json")


@router.post("/save", response_model=shapes.Change)
async def save(request: Request, body: shapes.Save) -> Json:
    """Merge a statement into what is known."""
    expires = None if body.expires_in is None else timedelta(seconds=body.expires_in)
    return as_json(await bound_of(request).save(body.user, body.text, place=body.place, expires=expires))


@router.post("/observe", response_model=shapes.Change)
async def observe(request: Request, body: shapes.Observe) -> Json:
    """Keep the lasting facts in one of the person's messages, if they have turned learning on."""
    return as_json(await bound_of(request).observe(body.user, body.text, place=body.place))


@router.post("/search", response_model=shapes.Facts)
async def search(request: Request, body: shapes.Search) -> Json:
    """The facts for the place that match the query, best first."""
    facts = await bound_of(request).search(body.user, body.query, place=body.place, limit=body.limit)
    return {"facts": list(map(as_json, facts))}


@router.post("/show", response_model=shapes.Facts)
async def show(request: Request, body: shapes.Show) -> Json:
    """The facts for the place, oldest first."""
    return {"facts": list(map(as_json, await bound_of(request).show(body.user, place=body.place)))}


@router.post("/edit", response_model=shapes.Change)
async def edit(request: Request, body: shapes.Edit) -> Json:
    """Reword or move a fact. It gets a new id."""
    bound = bound_of(request)
    return as_json(await bound.edit(body.user, body.fact_id, body.text, place=body.place, move_to=body.move_to))


@router.post("/forget")
async def forget(request: Request, body: shapes.Forget) -> Json:
    """Destroy these facts, all or none."""
    await bound_of(request).forget(body.user, *body.fact_ids, place=body.place)
    return {}


@router.post("/settle", response_model=shapes.Change)
async def settle(request: Request, body: shapes.Settle) -> Json:
    """Take the person's answer about a doubtful fact."""
    bound = bound_of(request)
    return as_json(await bound.settle(body.user, body.fact_id, still_true=body.still_true, place=body.place))


@router.post("/settings", response_model=shapes.Settings)
async def settings(request: Request, body: shapes.Configure) -> Json:
    """Change the settings that are given, and return them all. Needs a token made with --rights."""
    given = body.model_dump(exclude_unset=True, exclude={"user", "retention_days"})
    if "retention_days" in body.model_fields_set:
        given["retention"] = body.retention_days and timedelta(days=body.retention_days)
    held = await bound_of(request).configure(body.user, **given)
    return as_json(held) | {"retention_days": held.retention and held.retention.days}


@router.post("/export", response_model=Json)
async def export(request: Request, body: shapes.Person) -> Response:
    """Everything that is held about the person. Needs a token made with --rights."""
    return Response(await bound_of(request).export(body.user), media_type="application/json")


@router.post("/erase", response_model=shapes.Receipt)
async def erase(request: Request, body: shapes.Person) -> Json:
    """Destroy everything that is held about the person, in every place. Needs a token made with --rights."""
    return as_json(await bound_of(request).erase(body.user))
