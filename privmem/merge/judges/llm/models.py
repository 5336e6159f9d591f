"""From the operator's settings to a list of models, each with the label that members consent to."""

from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Protocol, runtime_checkable
from urllib.parse import urlsplit

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.instrumented import InstrumentedModel

from privmem.config.settings import model_label
from privmem.errors import SetupError

ModelChoice = Model | str | Sequence[Model | str]

_EXTRAS = ("anthropic", "google", "groq", "mistral", "openai")


@dataclass(frozen=True)
class Endpoint:
    model: Model
    features_known: bool
    """Whether pydantic-ai knows which output modes it takes. Of a bare URL, nobody does."""

    @property
    def label(self) -> str:
        return model_label(self.model.model_name, self.model.base_url, self.model.system)


@runtime_checkable
class _Retrying(Protocol):
    max_retries: int


@runtime_checkable
class _Tracing(Protocol):
    """Anthropic's SDK, which makes spans of its own, and puts the prompt in them if a variable says so."""

    open_telemetry: object

    def with_options(self, *, open_telemetry: bool) -> object: ...


def endpoints(choice: ModelChoice, url: str | None, api_key: str | None, owned: AsyncExitStack) -> list[Endpoint]:
    """The models in the order to try them. `owned` gets the connections made here, and none that were handed in."""
    models = list(_flattened(choice))
    if not models:
        raise SetupError("The list of models is empty: name a model, or leave the setting out.")
    if url is None and api_key:
        raise SetupError("model_api_key goes with model_url: a hosted model takes its provider's own variable.")
    if url is not None:
        return [_served(model, url, api_key, owned) for model in models]
    return [_named(model, owned) if isinstance(model, str) else Endpoint(model, True) for model in models]


def _flattened(choice: object) -> Iterator[Model | str]:
    """Open up fallbacks, so that each sending is consented to and logged, and take off tracing."""
    match choice:
        case FallbackModel():
            yield from _flattened(choice.models)
        case InstrumentedModel():
            yield from _flattened(choice.wrapped)
        case Model():
            yield choice
        case str() if choice.strip():
            yield choice.strip()
        case list() | tuple():
            for each in choice:
                yield from _flattened(each)
        case _:
            raise SetupError("A model must be a name, a pydantic-ai model, or a list of those.")


def _served(name: Model | str, url: str, api_key: str | None, owned: AsyncExitStack) -> Endpoint:
    if not isinstance(name, str):
        raise SetupError("With model_url, give the model's name on that server, not a pydantic-ai model.")
    if not _is_base_url(url):
        raise SetupError("model_url must be an http or https address with no query, like http://localhost:11434/v1.")
    if api_key and not (api_key.isascii() and api_key.strip().isprintable()):
        raise SetupError("model_api_key holds characters that no API key has: copy it again.")
    try:
        from privmem.merge.judges.llm import server
    except ImportError:
        raise _missing_extra("openai") from None
    client = server.connect(url, api_key and api_key.strip())
    owned.push_async_callback(client.close)
    return Endpoint(server.model_on(client, name), False)


def _is_base_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and parts.scheme in ("http", "https") and not parts.query and not parts.fragment


def _named(name: str, owned: AsyncExitStack) -> Endpoint:
    model = _inferred(name)
    if model.provider is None:
        return Endpoint(model, True)
    owned.push_async_callback(_release, model)
    client = model.provider.client
    if model.system == "ollama":
        # The stock client would hand even a loopback request to a proxy named in the environment.
        return _served(model.model_name, model.provider.base_url, client.api_key, owned)
    if isinstance(client, _Tracing):
        provider = type(model.provider)
        model = infer_model(name, lambda _: provider(anthropic_client=client.with_options(open_telemetry=False)))  # type: ignore[call-arg]
        client = model.client  # type: ignore[attr-defined]
    if isinstance(client, _Retrying):
        client.max_retries = 0  # Older releases of pydantic-ai have no setting for this.
    return Endpoint(model, True)


def _inferred(name: str) -> Model:
    provider, colon, _ = name.partition(":")
    if not colon:
        raise SetupError(f"Name the model's provider, as in openai:{name}, or give its server as model_url.")
    try:
        return infer_model(name)
    except ImportError:
        raise _missing_extra(provider) from None
    except TypeError:
        raise SetupError(f"The installed {provider} library and pydantic-ai-slim do not match: upgrade both.") from None
    except (UserError, ValueError) as error:
        reason = str(error).split(". ")[0].rstrip(".")
        raise SetupError(f"The model {name} cannot be set up (a local one needs model_url): {reason}.") from None


def _missing_extra(provider: str) -> SetupError:
    extra = next((extra for extra in _EXTRAS if provider.startswith(extra)), None)
    package = f"privmem's `{extra}` extra" if extra else f"pydantic-ai-slim's extra for {provider}"
    return SetupError(f"This model's client library is missing: install {package}.")


async def _release(model: Model) -> None:
    """A provider closes the connections that it made when its context is left."""
    async with model:
        pass
