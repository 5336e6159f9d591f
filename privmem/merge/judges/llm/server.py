"""Models on a chat-completions server that the operator names by URL. Importing this needs the `openai` extra."""

from base64 import b64encode
from typing import Any, Final
from urllib.parse import unquote, urlsplit

from openai import AsyncOpenAI, DefaultAsyncHttpxClient
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer, OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider

from privmem.merge.judges.llm.request import Rejected

LONGEST_BODY_BYTES: Final = 256 * 1024
_SENT_HEADERS: Final = frozenset({"host", "accept", "content-type", "content-length", "user-agent"})


class _GuardedClient(DefaultAsyncHttpxClient):
    """Talks to one server: no proxy, no redirect, no header from the environment, no endless reply."""

    def __init__(self, authorization: str | None) -> None:
        super().__init__(trust_env=False, follow_redirects=False)
        self._authorization = authorization

    # The SDK is built on httpx or httpx2, depending on its version, so neither one's types can be named.
    async def send(self, request: Any, **options: Any) -> Any:  # noqa: ANN401
        for name in set(request.headers) - _SENT_HEADERS:
            del request.headers[name]
        if self._authorization:
            request.headers["authorization"] = self._authorization
        options.update(stream=True, follow_redirects=False)
        response = await super().send(request, **options)
        body = bytearray()
        try:
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > LONGEST_BODY_BYTES:
                    raise Rejected("its reply is too long")
        finally:
            await response.aclose()
        headers = {"content-type": "application/json"}
        return type(response)(response.status_code, headers=headers, content=bytes(body), request=request)


def connect(url: str, api_key: str | None) -> AsyncOpenAI:
    """A client that sends the given key, or the URL's own user and password, and no other credential."""
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    basic = f"Basic {b64encode(unquote(login).encode()).decode()}" if login else None
    return AsyncOpenAI(
        base_url=parts._replace(netloc=host).geturl(),
        api_key="unused",
        max_retries=0,
        http_client=_GuardedClient(f"Bearer {api_key}" if api_key else basic),
    )


def model_on(client: AsyncOpenAI, name: str) -> OpenAIChatModel:
    profile = OpenAIModelProfile(
        json_schema_transformer=OpenAIJsonSchemaTransformer,
        supports_json_schema_output=True,
        # Prompted output is the last resort, so it asks the server for no feature at all.
        supports_json_object_output=False,
        # Ollama ignores the newer field, and would write without end.
        openai_chat_supports_max_completion_tokens=False,
    )
    provider = OpenAIProvider(openai_client=client)
    return OpenAIChatModel(name, provider=provider, profile=profile)
