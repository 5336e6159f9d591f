"""One model, asked once a save through a pydantic-ai agent."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Final, Literal, cast

import pydantic_ai
from pydantic_ai import Agent, NativeOutput, PromptedOutput, ToolOutput
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.output import OutputSpec
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import UsageLimits

from privmem.errors import SetupError
from privmem.merge.judges.llm.models import Endpoint
from privmem.merge.judges.llm.request import INSTRUCTIONS, Plan, Rejected, Request

OutputMode = Literal["auto", "tool", "native", "prompted"]

LONGEST_REPLY_CHARS: Final = 16_000
_SPARE_TOKENS: Final = 1500
"""Room for the plan's frame, and for a model that reasons before it answers."""
_MOST_SPARE_TOKENS: Final = 24_000
_MOST_OPENINGS: Final = 16
BAD_REQUEST: Final = (400, 422)
_OPTIONAL: Final = {"openai_store": "store", "max_tokens": "max_tokens", "temperature": "temperature"}
_REFUSAL: Final = r"(?i)unknown|unsupported|unrecognized|not (?:supported|permitted|allowed)|extra"


class TryAgain(Rejected):
    """The request has been adjusted to what the server said of it, so the next may succeed."""


class _CutOff(Exception):
    """The reply reached its cap before the plan was complete."""


class _Tidied(WrapperModel):
    """Bounds a reply, and finds the plan in one that came in a fence, amid prose, or as text instead of a call."""

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        response = await super().request(messages, model_settings, model_request_parameters)
        reply = response.tool_calls[0].args_as_json_str() if response.tool_calls else response.text or ""
        try:
            plan = _plan_in(reply)
        except Rejected:
            if response.finish_reason == "length":
                raise _CutOff from None
            raise
        _, resolved = self.prepare_request(model_settings, model_request_parameters)
        tools = resolved.output_tools
        return replace(response, parts=[ToolCallPart(tools[0].name, plan) if tools else TextPart(plan)])


def _plan_in(reply: str) -> str:
    if len(reply) > LONGEST_REPLY_CHARS:
        raise Rejected("its reply is too long")
    for opening in islice(re.finditer(r'\{\s*"', reply), _MOST_OPENINGS):
        with suppress(ValueError, RecursionError):
            found, end = json.JSONDecoder().raw_decode(reply, opening.start())
            if "facts" in found:
                return reply[opening.start() : end]
    raise Rejected("its reply is not a plan")


class Advisor:
    def __init__(self, endpoint: Endpoint, output: OutputMode) -> None:
        pydantic_ai.BANNER_ENABLED = False  # The banner also starts a daily version check.
        self.label = endpoint.label
        self._outputs = _outputs(endpoint, output)
        self._is_served = not endpoint.features_known
        self._spare_tokens = _SPARE_TOKENS
        self._refused: set[str] = set()
        self._agent = Agent(_Tidied(endpoint.model), name="privmem-merge", instructions=INSTRUCTIONS, retries=0)
        self._agent.instrument = False  # A host's `Agent.instrument_all()` would put facts into its traces.

    async def ask(self, request: Request) -> Plan:
        """Make one request. If the server turns down the output mode, the next request tries another."""
        output, spare_tokens = self._outputs[0], self._spare_tokens
        settings = self._settings(spare_tokens + 2 * len(request.statement))
        try:
            result = await self._agent.run(
                request.prompt, output_type=output, model_settings=settings, usage_limits=UsageLimits(request_limit=1)
            )
        except _CutOff:
            if spare_tokens >= _MOST_SPARE_TOKENS:
                raise Rejected("its reply was cut off at the highest token cap") from None
            self._spare_tokens = max(self._spare_tokens, 4 * spare_tokens)
            raise TryAgain("its reply was cut off, so its token cap is now higher") from None
        except ModelHTTPError as error:
            if error.status_code in BAD_REQUEST:
                self._adapt(str(error.body), output, settings)
            raise
        self._outputs = [output]
        return result.output

    def _settings(self, cap: int) -> ModelSettings:
        settings: dict[str, object] = {"max_retries": 0, "max_tokens": cap, "openai_store": False}
        if self._is_served:
            settings["temperature"] = 0
        if "max_tokens" in self._refused:
            settings["extra_body"] = {"max_completion_tokens": cap}
        return cast("ModelSettings", {key: value for key, value in settings.items() if key not in self._refused})

    def _adapt(self, complaint: str, output: OutputSpec[Plan], sent: ModelSettings) -> None:
        """Compatible servers each refuse some ordinary parameter, and say which."""
        if self._is_served and re.search(_REFUSAL, complaint):
            for setting, parameter in _OPTIONAL.items():
                if setting in sent and re.search(rf"\b{parameter}\b", complaint):
                    self._refused.add(setting)
                    raise TryAgain(f"it refuses `{parameter}`, which is now left out")
        if self._outputs[0] is output:
            self._outputs.append(self._outputs.pop(0))


def _outputs(endpoint: Endpoint, mode: OutputMode) -> list[OutputSpec[Plan]]:
    """The ways to ask for a plan, best first."""
    # A server that enforces a schema keeps even a small model to it, which tool calling does not.
    modes: dict[str, OutputSpec[Plan]] = {
        "native": NativeOutput(Plan, strict=True),
        "tool": ToolOutput(Plan, name="plan", description="The plan."),
        # The instructions show the shape. Given the schema as well, small models recite it.
        "prompted": PromptedOutput(Plan, template=False),
    }
    if mode == "auto":
        return [Plan] if endpoint.features_known else list(modes.values())
    if mode not in modes:
        raise SetupError('The output mode must be "auto", "tool", "native" or "prompted".')
    return [modes[mode]]
