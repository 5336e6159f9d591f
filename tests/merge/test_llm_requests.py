"""How models are set up and asked, against a server on loopback."""

import asyncio
import json
import logging
import os
import subprocess
import sys
import threading
from datetime import UTC, datetime

import pydantic_ai
import pytest
from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.instrumented import InstrumentationSettings

from privmem.errors import Refused, SetupError
from privmem.merge.judges.llm import Merger
from privmem.merge.spans import cut
from privmem.records.facts import Fact
from tests.model_server import Held, ModelServer, Response, down, fact, nonsense, plan, sensible, slow

STATEMENT = "I moved to Berlin"
GOOD = json.dumps(plan(fact(STATEMENT, replaces=[1])))
OPTIONS = {"api_key": None, "deadline_seconds": 10, "output": "auto", "failures_before_pause": 3, "pause_seconds": 60}


def held(*texts):
    return [Fact(f"id-{n}", text, "background", "dm", datetime.now(UTC)) for n, text in enumerate(texts)]


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
async def merger(server):
    made = []

    def make(model="small", **options):
        made.append(Merger(model, **OPTIONS | {"url": server.url} | options))
        return made[-1]

    yield make
    for each in made:
        await each.close()


async def consult(merger, announced=None, facts=None):
    async def announce(label):
        if announced is not None:
            announced.append(label)

    spans = cut(STATEMENT)
    return (
        spans
        if await merger.judge(STATEMENT, spans, merger.choose(facts or held("I live in Paris")), announce)
        else None
    )


def by_model(**behaviours):
    return lambda request: behaviours[request.body["model"]](request)


@pytest.mark.parametrize(("output", "mode"), [("auto", "native"), *((m, m) for m in ("tool", "native", "prompted"))])
async def test_each_output_mode_gives_a_plan_in_one_small_request(server, merger, output, mode):
    [span] = await consult(merger(output=output))
    [request] = server.requests
    assert (span.text, list(span.by_llm), request.mode) == (STATEMENT, ["id-0"], mode)
    assert request.body["store"] is False
    assert request.body["max_tokens"] < 2000
    assert "id-0" not in request.raw


@pytest.mark.parametrize("output", ["tool", "native", "prompted"])
@pytest.mark.parametrize("wrapping", ["```json\n%s\n```", "Here is {my} plan: %s", '%s\n\nSchema: {"type": "object"}'])
async def test_a_plan_is_found_in_a_fence_or_amid_prose(server, merger, output, wrapping):
    server.behaviour = lambda _: wrapping % GOOD
    assert await consult(merger(output=output))


async def test_auto_finds_the_mode_that_a_server_takes_and_keeps_it(server, merger):
    server.behaviour = lambda request: (sensible if request.mode == "prompted" else down(400))(request)
    auto = merger()
    assert [bool(await consult(auto)) for _ in range(4)] == [False, False, True, True]
    server.behaviour = down(400)
    await consult(auto)
    await consult(auto)
    assert [request.mode for request in server.requests] == ["native", "tool", *["prompted"] * 4]


@pytest.mark.parametrize(
    ("behaviour", "reason"),
    [
        (down(429), "HTTP 429"),
        (down(500), "HTTP 500"),
        (down(401), "check the API key"),
        (nonsense, "not a plan"),
        (lambda _: {"facts": [{"text": [STATEMENT]}]}, "not a plan"),
        (lambda _: '{"facts":' + "[" * 15_000, "not a plan"),
        (lambda _: plan(fact(STATEMENT, replaces=[7])), "does not exist"),
        (lambda _: GOOD + " " * 20_000, "too long"),
        (lambda _: GOOD + " " * 5_000_000, "too long"),
        (lambda _: Response(200, "<html>Berlin</html>"), "not used"),
        (lambda _: Response(200, "{}"), "not used"),
    ],
)
async def test_any_failure_costs_one_request_and_moves_to_the_next_model(server, merger, caplog, behaviour, reason):
    caplog.set_level(logging.DEBUG)
    server.behaviour, announced = by_model(first=behaviour, second=sensible), []
    both = merger(["first", "second"])
    assert await consult(both, announced)
    assert [request.body["model"] for request in server.requests] == ["first", "second"]
    assert tuple(announced) == both.recipients
    [warning] = [record for record in caplog.records if record.name.startswith("privmem")]
    assert reason in warning.getMessage()
    assert not any(word in warning.getMessage() for word in ("Berlin", "Paris"))
    assert warning.exc_info is None


async def test_a_hanging_model_leaves_the_next_a_chance(server, merger, caplog):
    server.behaviour = by_model(first=slow(), second=sensible)
    assert await consult(merger(["first", "second"], deadline_seconds=2))
    assert "did not answer in time" in caplog.text


async def test_a_server_that_is_gone_is_reported(merger, caplog):
    with ModelServer() as gone:
        unreachable = merger(url=gone.url)
    assert await consult(unreachable) is None
    assert "could not be reached" in caplog.text


async def test_a_failing_model_rests_while_the_others_serve(server, merger, caplog):
    server.behaviour = by_model(first=down(), second=sensible)
    both = merger(["first", "second"], failures_before_pause=2)
    for _ in range(4):
        assert await consult(both)
    assert [request.body["model"] for request in server.requests].count("first") == 2
    assert not both.resting
    assert "resting for 60 s after 2 failures" in caplog.text


async def test_after_a_rest_one_request_finds_out_whether_the_model_is_back(server, merger):
    server.behaviour = down()
    one = merger(failures_before_pause=1, pause_seconds=0.5)
    await consult(one)
    assert one.resting
    await asyncio.sleep(0.55)
    server.behaviour = sensible
    assert [bool(result) for result in await asyncio.gather(consult(one), consult(one))] == [True, False]
    assert not one.resting


async def test_a_refused_announcement_sends_nothing_and_is_no_failure(server, merger):
    async def refuse(label):
        raise Refused("error-bad-place")

    one = merger(failures_before_pause=1)
    with pytest.raises(Refused):
        await one.judge(STATEMENT, cut(STATEMENT), [], refuse)
    assert not server.requests
    assert not one.resting


async def test_a_cancelled_save_is_no_failure(server, merger):
    server.behaviour = waiting = Held()
    one = merger(failures_before_pause=1)
    task = asyncio.create_task(consult(one))
    await asyncio.to_thread(waiting.arrived.wait, 10)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    waiting.release.set()
    assert not one.resting


async def test_as_many_whole_facts_are_shown_as_fit_and_always_one(server, merger):
    long, short = "I recite " + "詩" * 1900, [f"I have visited {'far ' * 40}town {n}" for n in range(40)]
    await consult(merger(), facts=held(short[0], long, *short[1:]))
    await consult(merger(), facts=held(long, *short))
    several, one = (list(request.facts.values()) for request in server.requests)
    assert several == short[: len(several)]
    assert 3500 < sum(map(len, several)) <= 4000
    assert one == [long]


@pytest.mark.parametrize("odd", [nonsense, lambda _: plan(), lambda _: plan(fact("x", replaces=[9])), down(400)])
async def test_only_outages_rest_a_model(server, merger, odd):
    server.behaviour = odd
    one = merger(failures_before_pause=1)
    assert [await consult(one) for _ in range(4)] == [None] * 4
    assert not one.resting


def refusing(*parameters):
    def behaviour(request):
        for name in parameters:
            if name in request.body:
                return Response(400, json.dumps({"error": {"message": f"Unsupported parameter: '{name}'."}}))
        return sensible(request)

    return behaviour


async def test_parameters_that_a_server_refuses_are_left_out_and_each_sending_is_announced(server, merger):
    server.behaviour, announced = refusing("store", "max_tokens", "temperature"), []
    one = merger()
    assert await consult(one, announced)
    assert len(announced) == len(server.requests) == 4
    assert await consult(one)
    assert len(server.requests) == 5
    assert server.requests[-1].body["max_completion_tokens"] < 2000


async def test_a_reply_that_reasoning_cut_off_raises_the_cap(server, merger, caplog):
    def reasoning(request):
        if request.body["max_tokens"] > 5000:
            return sensible(request)
        choice = {"index": 0, "message": {"role": "assistant", "content": ""}, "finish_reason": "length"}
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": "small"}
        return Response(200, json.dumps(head | {"choices": [choice]}))

    server.behaviour = reasoning
    one = merger()
    assert await consult(one)
    assert "cut off" in caplog.text
    assert await consult(one)
    assert len(server.requests) == 3


async def test_a_model_that_loads_slower_than_the_deadline_is_left_to_load(server, merger):
    """As Ollama does, this server gives up loading if its caller hangs up."""
    loaded, loading = threading.Event(), Held()

    def cold(request):
        if not loaded.is_set():
            loading(request)
            if not request.has_hung_up():
                loaded.set()
        return sensible(request)

    server.behaviour = cold
    one = merger(deadline_seconds=0.5)
    assert await consult(one) is None
    await asyncio.sleep(0.05)
    loading.release.set()
    assert await asyncio.to_thread(loaded.wait, 10)


@pytest.mark.parametrize("name", ["gpt-oss:120b-cloud", "glm-4.6:cloud"])
async def test_a_model_that_ollama_forwards_is_not_called_local(merger, name):
    assert merger(name).recipients[0].startswith(f"{name} at ollama.com")


async def test_nothing_from_the_environment_reaches_a_custom_server(server, merger, monkeypatch):
    with ModelServer() as proxy:
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "ambient")
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.delenv("NO_PROXY", raising=False)
        monkeypatch.delenv("no_proxy", raising=False)
        monkeypatch.setenv("OLLAMA_BASE_URL", server.url)
        assert await consult(merger())
        assert await consult(merger("ollama:small", url=None))
    assert not proxy.requests
    assert "ambient" not in str([request.headers for request in server.requests])


async def test_a_redirect_is_not_followed(server, merger):
    with ModelServer() as elsewhere:
        server.behaviour = lambda _: Response(307, "", {"Location": f"{elsewhere.url}/chat/completions"})
        assert await consult(merger()) is None
    assert not elsewhere.requests


async def test_credentials_go_to_the_server_and_stay_out_of_labels_and_logs(server, merger, caplog):
    caplog.set_level(logging.INFO)
    keyed, logged_in = merger(api_key="hunter2\n"), merger(url=server.url.replace("//", "//me:hunter2@"))
    await consult(keyed)
    await consult(logged_in)
    assert [r.headers["authorization"] for r in server.requests] == ["Bearer hunter2", "Basic bWU6aHVudGVyMg=="]
    assert keyed.recipients == logged_in.recipients == (f"small at 127.0.0.1:{server.server_port}/v1",)
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize("name", ["openai:gpt-4o-mini", "openai-chat:gpt-4o-mini"])
async def test_a_hosted_model_is_asked_once_and_told_not_to_store(server, merger, monkeypatch, name):
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server.behaviour = down()
    assert await consult(merger(name, url=None)) is None
    [request] = server.requests
    assert request.body["store"] is False


def scripted(name, arguments):
    def answer(messages, info):
        return ModelResponse([ToolCallPart(info.output_tools[0].name, arguments)])

    return FunctionModel(answer, model_name=name)


async def test_each_model_of_a_fallback_model_is_a_recipient(merger):
    announced = []
    both = merger(FallbackModel(scripted("first", "{}"), scripted("second", GOOD)), url=None)
    assert await consult(both, announced)
    assert announced == ["first at function", "second at function"]


async def test_a_hosts_tracing_sees_nothing_and_no_banner_is_shown(merger):
    from opentelemetry.trace import NoOpTracer, NoOpTracerProvider

    spans = []

    class Spy(NoOpTracer, NoOpTracerProvider):
        def get_tracer(self, *args, **options):
            return self

        def start_span(self, name, *args, **options):
            spans.append(name)
            return super().start_span(name, *args, **options)

    Agent.instrument_all(InstrumentationSettings(tracer_provider=Spy()))
    try:
        assert await consult(merger())
        assert not spans
        await Agent("test").run("The host's own agents are still traced")
        assert spans
    finally:
        Agent.instrument_all(False)
    assert pydantic_ai.BANNER_ENABLED is False


def test_anthropics_sdk_makes_no_spans_of_its_own(server):
    """In a process of its own, since the SDK takes the global tracer, which can be set only once."""
    script = """
import asyncio
from anthropic import AsyncAnthropic, APIError
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from privmem.merge.judges.llm import Merger
from privmem.merge.spans import cut

trace.set_tracer_provider(provider := TracerProvider())
provider.add_span_processor(SimpleSpanProcessor(spans := InMemorySpanExporter()))

async def main():
    merger = Merger("anthropic:claude-haiku-4-5", url=None, **OPTIONS)
    await merger.judge("I knit", cut("I knit"), [], lambda _: asyncio.sleep(0))
    await merger.close()
    print(len(spans.get_finished_spans()))
    try:
        await AsyncAnthropic(max_retries=0).messages.create(model="any", max_tokens=1, messages=[])
    except APIError:
        print(len(spans.get_finished_spans()) > 0)

asyncio.run(main())
""".replace("OPTIONS", repr(OPTIONS))
    server.behaviour = down()
    variables = {"ANTHROPIC_API_KEY": "key", "ANTHROPIC_BASE_URL": server.url, "no_proxy": "127.0.0.1"}
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | variables, capture_output=True, text=True)
    assert (done.stdout.split(), len(server.requests)) == (["0", "True"], 2)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ([], {}, "empty"),
        (" ", {}, "must be a name"),
        (7, {}, "must be a name"),
        ("small", {"url": "localhost:11434"}, "http or https"),
        ("small", {"url": "http://127.0.0.1:port/v1"}, "http or https"),
        ("small", {"url": "http://127.0.0.1/v1?key=hunter2"}, "no query"),
        ("small", {"api_key": "hunter2\nx"}, "copy it again"),
        ("small", {"output": "json"}, "output mode"),
        ("small", {"url": None}, "model_url"),
        ("llama3.2:3b", {"url": None}, "model_url"),
        ("openai:gpt-4o-mini", {"url": None}, "OPENAI_API_KEY"),
        ("openai:gpt-4o-mini", {"url": None, "api_key": "hunter2"}, "goes with model_url"),
        (scripted("one", GOOD), {}, "name on that server"),
    ],
)
async def test_a_bad_set_up_is_named(merger, monkeypatch, model, options, message):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(SetupError, match=message) as error:
        merger(model, **options)
    assert "hunter2" not in str(error.value)


async def test_a_missing_client_library_names_the_extra(merger, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai.providers.anthropic", None)
    with pytest.raises(SetupError, match="`anthropic` extra"):
        merger("anthropic:claude-haiku-4-5", url=None)
