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
from privmem.merge.judges.llm.plan import INSTRUCTIONS, Plan, Question, Rejected

OutputMode = Literal["auto", "tool", "native", "prompted"]

LONGEST_REPLY_CHARS: Final = 16_000
_SPARE_TOKENS: Final = 1500
"""Room for the plan's frame, and for a model that reasons before it answers."""
_MOST_OPENINGS: Final = 16
_BAD_REQUEST: Final = (400, 422)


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
        plan = _plan_in(reply)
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
        self._agent = Agent(_Tidied(endpoint.model), name="privmem-merge", instructions=INSTRUCTIONS, retries=0)
        self._agent.instrument = False  # A host's `Agent.instrument_all()` would put facts into its traces.

    async def ask(self, question: Question) -> Plan:
        """Make one request. If the server turns down the output mode, the next request tries another."""
        output = self._outputs[0]
        limit = _SPARE_TOKENS + 2 * len(question.statement)
        settings = cast("ModelSettings", {"max_tokens": limit, "max_retries": 0, "openai_store": False})
        try:
            result = await self._agent.run(
                question.prompt, output_type=output, model_settings=settings, usage_limits=UsageLimits(request_limit=1)
            )
        except ModelHTTPError as error:
            if error.status_code in _BAD_REQUEST and self._outputs[0] is output:
                self._outputs.append(self._outputs.pop(0))
            raise
        self._outputs = [output]
        return result.output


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
