"""The requests and answers of privmem's own API, from which its OpenAPI document is made."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from privmem import Kind

Query = Annotated[str, Field(max_length=4000)]
Place = Annotated[str | None, Field(description="A server's id, app:NAME or dm. A token for one place needs none.")]


class Strict(BaseModel):
    """An id that came as a number may have been rounded, and an unknown field may be a filter."""

    model_config = ConfigDict(strict=True, extra="forbid")


class Person(Strict):
    user: str | None = Field(None, description="Their id. A token for one person needs none.")


class Show(Person):
    place: Place = None


class Observe(Show):
    text: str


class Save(Observe):
    expires_in: int | None = Field(None, gt=0, lt=2**31, description="In seconds.")


class Context(Strict):
    place: Place = None
    users: list[str] | dict[str, str] = Field(description="Ids, or a mapping from id to the name to print.")
    channel: str | None = None
    query: Query | None = None
    max_chars: int | None = Field(None, ge=0)


class Search(Show):
    query: Query
    limit: int = Field(5, ge=0)


class Edit(Show):
    fact_id: str
    text: str | None = None
    move_to: str | None = Field(None, description="Another place that the token reaches.")


class Forget(Show):
    fact_ids: list[str] = Field(min_length=1)


class Settle(Show):
    fact_id: str
    still_true: bool


class Configure(Person):
    """A setting that is left out stays as it is, and null puts one back to its default."""

    paused: bool | None = Field(None, description="Only false ends a pause.")
    learning: bool | None = None
    model_consent: bool | None = None
    default_place: str | None = None
    retention_days: int | None = Field(None, gt=0, le=36_500)


class Settings(BaseModel):
    paused: bool
    learning: bool
    learning_chosen: bool = Field(description="False until they have turned learning on or off.")
    model_consent: bool | None
    chat_consent: bool
    default_place: str | None
    retention_days: int | None


class Fact(BaseModel):
    id: str
    text: str
    kind: Kind
    place: str
    said_at: datetime
    expires_at: datetime | None
    sensitive: bool
    learned: bool


class Facts(BaseModel):
    facts: list[Fact]


class Change(BaseModel):
    added: list[Fact]
    removed: list[Fact]
    known: list[Fact]
    kept: list[Fact] = Field(description="Those of added that are the part of a removed fact that is still true.")
    hidden: list[Fact] = Field(description="Facts that it contradicts, but may not retire.")
    doubtful: list[Fact] = Field(description="Facts that it may have outdated. Ask the person, and call settle.")
    confined: bool = Field(description="A sensitive topic was kept for DMs only.")


class Block(BaseModel):
    context: str


class Receipt(BaseModel):
    id: str
    erased_at: datetime
    existed: bool
    scrub: Literal["done", "pending", "beyond-reach"]
    backups: Literal["none", "pending"]
