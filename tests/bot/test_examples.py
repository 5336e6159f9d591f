import runpy
from pathlib import Path

from openai import AsyncOpenAI
from pydantic_ai import Agent
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from tests.bot.scripted import calling, saying
from tests.bot.world import text_of, world_around
from tests.looking import held
from tests.model_server import ModelServer

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


async def test_the_openai_bot_answers_with_what_it_may_know_there_and_shows_what_changed(memory, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ModelServer(calling("remember", statement="I have a cat")) as model:
        client = AsyncOpenAI(base_url=model.url, api_key="unused")
        async with client, world_around(example("openai_bot")["ChatBot"](memory, client, "chat")) as world:
            await world.bob.tell("Remember that I have a cat")
            assert not await world.has_record(world.bob)
            await world.alice.save("I love hiking")
            (answer,) = await world.alice.tell("Remember that I have a cat")
            assert "I have a cat" in await world.alice.open(answer)
            assert await held(memory, world.alice.id) == ["I love hiking", "I have a cat"]

            model.behaviour = saying("Hello")
            await world.alice.learn()
            assert text_of(*await world.alice.tell("I moved to Berlin")) == "Hello\nMemory updated"
            assert all(words in model.requests[-1].body["messages"][0]["content"] for words in ("hiking", "Berlin"))
            assert text_of(*await world.alice_chess.tell("And here?")) == "Hello"
            assert "hiking" not in model.requests[-1].text
            await world.alice_dm.tell("Hello")
            assert "hiking" in model.requests[-1].text
            unaddressed = await world.bob.write("Hello everyone")
            assert world.bob.channel.last_message.id == unaddressed.id


async def test_a_pydantic_ai_agent_takes_the_tools_as_they_are(memory):
    async def noting(messages, _):
        call = ToolCallPart("remember", {"statement": "I have a cat"})
        return ModelResponse([call if len(messages) == 1 else TextPart(messages[-1].parts[0].content)])

    await memory.save(1, "I love hiking", place=7)
    assert (await Agent(FunctionModel(noting), tools=memory.tools(1, place=7)).run("hi")).output == "Remembered."
    assert "a cat" in await memory.context([1], place=7)


async def test_an_existing_bot_gets_the_commands_and_learning_from_the_extension(memory, paths, monkeypatch):
    monkeypatch.setenv("PRIVMEM_DATA_DIR", str(paths["data_dir"]))
    monkeypatch.setenv("PRIVMEM_KEY_FILE", str(paths["key_file"]))
    async with world_around(bot := example("existing_bot")["MyBot"]()) as world:
        await (await world.alice.save("I love hiking")).press("Turn on learning from chat", followup=True)
        assert "Berlin" in await world.alice.open(*await world.alice.tell("I moved to Berlin"))
        assert "I love hiking" in await world.alice.show()
        await bot.unload_extension("privmem.bot")
    assert len((await memory.show(world.alice.id)).facts) == 2
