"""The stand-alone bot's chat model, behind a pydantic-ai agent. Importing this loads pydantic-ai."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, cast

import pydantic_ai
from pydantic_ai import Agent
from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import UsageLimits

from privmem import Refused
from privmem.bot.dispatcher import logger

if TYPE_CHECKING:
    from privmem.merge.judges.llm.models import Endpoint

DEADLINE_SECONDS = 120
MOST_REQUESTS = 6
MOST_TOKENS = 4000

PERSONA = "You are a friendly Discord bot. Keep your replies short."
_INSTRUCTIONS = """\
Each message starts with its writer's name, and the user is whoever wrote the last. Answer in their language, with no \
name in front. If they ask what you know about them, call recall with no query. If they ask you to forget something, \
call forget; for "forget that", leave its argument empty. Never say that you saved or forgot unless a tool did."""
_SAVING = "Their lasting facts are kept without your help, so call remember only when they ask you to."
_NOT_SAVING = "You cannot save anything. For that they can use /memory save, or turn on learning in /memory settings."


class ChatModel:
    def __init__(self, endpoint: "Endpoint", persona: str | None) -> None:
        pydantic_ai.BANNER_ENABLED = False  # The banner also starts a daily version check.
        self._endpoint, self._persona = endpoint, persona or PERSONA
        # Some compatible servers refuse `store`.
        unstored = {"openai_store": False} if endpoint.features_known else {}
        self._settings = cast("ModelSettings", {"max_retries": 0, "max_tokens": MOST_TOKENS, **unstored})

    async def answer(
        self,
        prompt: str,
        history: Sequence[tuple[bool, str]],
        known: str,
        tools: Sequence[Callable[..., Awaitable[str]]],
        *,
        may_save: bool,
    ) -> str:
        """`history` is oldest first, and tells for each text whether the bot wrote it."""
        instructions = "\n\n".join((self._persona, _INSTRUCTIONS, _SAVING if may_save else _NOT_SAVING, known))
        agent = Agent(self._endpoint.model, name="privmem-chat", instructions=instructions, tools=tools)
        agent.instrument = False
        earlier = [ModelResponse([TextPart(t)]) if own else ModelRequest([UserPromptPart(t)]) for own, t in history]
        limits = UsageLimits(request_limit=MOST_REQUESTS)
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                run = agent.run(prompt, message_history=earlier, model_settings=self._settings, usage_limits=limits)
                return (await run).output
        except Exception as error:  # noqa: BLE001 - Each SDK has errors of its own, which may quote the prompt.
            status = f" (HTTP {error.status_code})" if isinstance(error, pydantic_ai.ModelHTTPError) else ""
            logger.warning(
                "The chat model %s gave no answer: %s%s.", self._endpoint.label, type(error).__name__, status
            )
        raise Refused("refusal-chat-failed")
