"""The operator's rules for limits, screening, model use and retention. Defaults live in `policies/default.toml`."""

import difflib
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from privmem.config.file import expanded
from privmem.errors import SetupError
from privmem.resources import shipped

SHIPPED = ("default", "strict")

Count = Annotated[int, Field(ge=1)]
Days = Annotated[int, Field(ge=1, le=36_500)]
Line = Annotated[str, Field(max_length=300)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class Limits(_Table):
    statement_chars: Annotated[int, Field(ge=1, le=2000)]
    facts: Annotated[int, Field(ge=1, le=10_000)]
    commands_per_minute: Count
    chats_per_minute: Count


class ScreenPolicy(_Table):
    sensitive: Literal["private", "refuse", "allow"]

    @property
    def looks_for_topics(self) -> bool:
        return self.sensitive != "allow"


class ModelUse(_Table):
    consent: Literal["ask", "assume"]
    deadline_seconds: Annotated[float, Field(gt=0, le=600)]
    output: Literal["auto", "tool", "native", "prompted"]
    failures_before_pause: Count
    pause_seconds: Annotated[float, Field(ge=0, le=86_400)]


class Retention(_Table):
    inactive_days: Days
    retired_days: Days
    log_days: Days
    departed_server_days: Days
    longest_gap_days: Days
    halt_above_share: Annotated[float, Field(ge=0, le=1)]
    halt_above_people: Annotated[int, Field(ge=0)]


class Backups(_Table):
    every_hours: Annotated[int, Field(ge=1, le=8760)]
    keep_days: Days


class NoticePolicy(_Table):
    contact: Line
    chat_model: Line


class Policy(_Table):
    limits: Limits
    screen: ScreenPolicy
    model: ModelUse
    retention: Retention
    backup: Backups
    notice: NoticePolicy


def load_policy(source: str | Path | None = None) -> Policy:
    """A shipped policy by name, or a TOML file laid over the default key by key."""
    values = _read("default")
    known = [f"{section}.{key}" for section, keys in values.items() for key in keys] + list(values)
    for section, keys in _read(source).items() if source else ():
        values[section] = values.get(section, {}) | keys if isinstance(keys, dict) else keys
    try:
        return Policy.model_validate(values)
    except ValidationError as error:
        problems = " ".join(_explain(problem, known) for problem in error.errors())
    raise SetupError(f"The policy {source} cannot be used. {problems}")


def _read(source: str | Path) -> dict[str, Any]:
    path = shipped("policies") / f"{source}.toml" if source in SHIPPED else expanded(source)
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        hint = f"Give a TOML file, or one of: {', '.join(SHIPPED)}."
        raise SetupError(f"The policy {path} cannot be read ({error.strerror}). {hint}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SetupError(f"The policy {path} is not valid UTF-8 TOML: {error}.") from None


def _explain(problem: ErrorDetails, known: list[str]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        # A right key in the wrong section is nearer than anything that is spelled alike.
        misplaced = [name for name in known if name.endswith(f".{problem['loc'][-1]}")]
        nearest = misplaced or difflib.get_close_matches(key, known, n=1, cutoff=0)
        return f"{key} is not a policy key; the nearest is {nearest[0]}."
    if problem["type"] == "model_type":
        return f"{key} must be a section, written [{key}]."
    return f"{key} has a bad value: {problem['msg'].removeprefix('Input ')}."
