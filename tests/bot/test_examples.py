import runpy
from pathlib import Path

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from tests.bot.world import world_around

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


async def parrot(messages, _):
    """Remembers what follows "note: ", and otherwise repeats its instructions."""
    _, noted, statement = messages[0].parts[-1].content.partition("note: ")
    if noted and len(messages) == 1:
        return ModelResponse([ToolCallPart("remember", {"statement": statement})])
    return ModelResponse([TextPart(messages[0].instructions)])


async def test_the_chat_bot_answers_mentions_with_what_it_may_know_there(memory):
    async with world_around(bot := example("chat_bot")["ChatBot"](memory, FunctionModel(parrot))) as world:

        async def ask(seat, text):
            await seat.actor.send(seat.channel, f"{bot.user.mention} {text}")
            return seat.channel.last_message.content

        await world.alice.save("I love hiking")
        await world.alice.run("knowledge save", text="Game night is on Friday")
        await ask(world.alice, "note: I have a cat")
        answer = await ask(world.alice, "What do you know?")
        assert all(words in answer for words in ("hiking", "a cat", "Friday"))
        assert "hiking" not in await ask(world.alice_chess, "And here?")

        await ask(world.bob, "note: I play chess")
        assert not await world.has_record(world.bob)

        await world.alice_dm.actor.send_dm("Hello")
        assert "hiking" in world.alice_dm.actor.dm_channel.last_message.content
        unaddressed = await world.bob.actor.send(world.bob.channel, "Hello everyone")
        assert world.bob.channel.last_message.id == unaddressed.id


async def test_an_existing_bot_gets_the_commands_from_the_extension(memory, paths, monkeypatch):
    monkeypatch.setenv("PRIVMEM_DATA_DIR", str(paths["data_dir"]))
    monkeypatch.setenv("PRIVMEM_KEY_FILE", str(paths["key_file"]))
    async with world_around(bot := example("existing_bot")["MyBot"]()) as world:
        await world.alice.save("I love hiking")
        assert "I love hiking" in await world.alice.show()
        await bot.unload_extension("privmem.bot")
    assert (await memory.show(world.alice.id)).facts
