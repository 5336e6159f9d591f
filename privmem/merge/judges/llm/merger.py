"""Asking the configured models in turn, within one deadline, and leaving alone those that keep failing."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack

from pydantic_ai.exceptions import ModelAPIError, ModelHTTPError, UnexpectedModelBehavior, UserError

from privmem.merge.judges.llm.advisor import Advisor, OutputMode
from privmem.merge.judges.llm.checks import checked
from privmem.merge.judges.llm.models import ModelChoice, endpoints
from privmem.merge.judges.llm.plan import Question, Rejected
from privmem.merge.verdict import Proposal
from privmem.records.facts import Fact

log = logging.getLogger("privmem.model")

_HTTP_HINTS = {
    400: "check the output mode",
    401: "check the API key",
    403: "check the API key",
    404: "check the model's name and URL",
    422: "check the output mode",
    429: "it is over its rate limit or quota",
}


class _Breaker:
    """Counts one model's failures in a row. After a rest, one request finds out whether it is back."""

    def __init__(self, label: str, limit: int, pause_seconds: float) -> None:
        self._label = label
        self._limit = limit
        self._pause_seconds = pause_seconds
        self._failures = 0
        self._rests_until = 0.0

    @property
    def resting(self) -> bool:
        return self._failures >= self._limit and time.monotonic() < self._rests_until

    def start(self) -> None:
        self._rests_until = time.monotonic() + self._pause_seconds

    def succeed(self) -> None:
        if self._failures >= self._limit:
            log.info("The model %s is answering again.", self._label)
        self._failures = 0

    def fail(self, reason: str) -> None:
        self._failures += 1
        self._rests_until = time.monotonic() + self._pause_seconds
        log.warning("The model %s was not used: %s.", self._label, reason)
        if self.resting:
            message = "The model %s is resting for %g s after %d failures in a row."
            log.warning(message, self._label, self._pause_seconds, self._failures)


class Merger:
    """Gets a checked plan from the first model that gives one. Setting it up blocks, and makes no request."""

    def __init__(
        self,
        model: ModelChoice,
        *,
        url: str | None,
        api_key: str | None,
        deadline_seconds: float,
        output: OutputMode,
        failures_before_pause: int,
        pause_seconds: float,
    ) -> None:
        self._owned = AsyncExitStack()
        self._deadline_seconds = deadline_seconds
        advisors = [Advisor(endpoint, output) for endpoint in endpoints(model, url, api_key, self._owned)]
        self._breakers = {each: _Breaker(each.label, failures_before_pause, pause_seconds) for each in advisors}
        self.recipients = tuple(advisor.label for advisor in advisors)

    @property
    def resting(self) -> bool:
        """Whether every model is being left alone after repeated failures."""
        return all(breaker.resting for breaker in self._breakers.values())

    async def propose(
        self, statement: str, facts: Sequence[Fact], announce: Callable[[str], Awaitable[None]]
    ) -> list[Proposal] | None:
        """The statement's facts and what they mean for the held ones, or `None` if the rules must decide.

        `announce` is awaited with a model's label before anything is sent to it. Whatever it raises ends the call.
        """
        deadline = time.monotonic() + self._deadline_seconds
        question = Question(statement, facts)
        awake = [(advisor, breaker) for advisor, breaker in self._breakers.items() if not breaker.resting]
        for tried, (advisor, breaker) in enumerate(awake):
            if breaker.resting or time.monotonic() >= deadline:
                continue
            breaker.start()
            await announce(advisor.label)
            # Each model gets an equal share of the time left, so that one that hangs leaves the next a chance.
            seconds = (deadline - time.monotonic()) / (len(awake) - tried)
            if seconds > 0 and (proposals := await _consult(advisor, breaker, question, seconds)):
                return proposals
        return None

    async def close(self) -> None:
        await self._owned.aclose()


async def _consult(advisor: Advisor, breaker: _Breaker, question: Question, seconds: float) -> list[Proposal] | None:
    try:
        async with asyncio.timeout(seconds):
            plan = await advisor.ask(question)
        proposals = checked(plan, question)
    except Exception as error:  # noqa: BLE001 - Each SDK has errors of its own, and none may cost a member their save.
        breaker.fail(_reason(error))
        return None
    breaker.succeed()
    return proposals


def _reason(error: BaseException) -> str:
    """Why a request failed. An error's own text is never used, since a server may echo the prompt in it."""
    match error:
        case Rejected():
            return str(error)
        case TimeoutError():
            return "it did not answer in time"
        case ModelHTTPError(status_code=status):
            return f"it answered HTTP {status}" + (f" ({_HTTP_HINTS[status]})" if status in _HTTP_HINTS else "")
        case UnexpectedModelBehavior():
            return "its reply is not a plan"
        case UserError():
            return "it does not take these settings (check the output mode)"
        case _ if rejection := _rejection_behind(error):
            return str(rejection)
        case ModelAPIError():
            return "it could not be reached"
        case _:
            return f"the request raised {type(error).__name__}"


def _rejection_behind(error: BaseException | None) -> Rejected | None:
    """An SDK wraps what its HTTP client raises."""
    while error is not None and not isinstance(error, Rejected):
        error = error.__cause__
    return error
