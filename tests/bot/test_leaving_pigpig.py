"""The code on the page for PigPig's operators runs, in a bot that loads it as PigPig does."""

import re
import textwrap
from pathlib import Path
from types import SimpleNamespace

import discord
from discord.ext import commands

from tests.bot.world import world_around
from tests.looking import held

PAGE = (Path(__file__).parents[2] / "docs/leaving-pigpig.md").read_text(encoding="utf-8")
COG, TOOLS, PROMPT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


class Host(commands.Bot):
    async def setup_hook(self):
        await self.load_extension("pigpig_userdata")
        await self.tree.sync()

    async def on_message(self, message):
        code = f"async def handle(bot, message, procedural_context_str):\n{textwrap.indent(PROMPT, '    ')}"
        exec(f"{code}    return procedural_context_str", names := {})
        self.prompt = await names["handle"](self, message, "Episodes")
        exec(TOOLS.replace("from langchain_core.tools import tool", "def tool(function): return function"), names)
        self.tools = names["get_tools"](SimpleNamespace(bot=self, message=message))


async def test_the_new_cog_prompt_and_tools_work_beside_episodic_memory(memory, paths, monkeypatch, tmp_path):
    (tmp_path / "pigpig_userdata.py").write_text(COG)
    monkeypatch.syspath_prepend(tmp_path)
    for name, path in paths.items():
        monkeypatch.setenv(f"PRIVMEM_{name.upper()}", str(path))
    async with world_around(bot := Host("!", intents=discord.Intents(guilds=True, messages=True))) as world:
        await world.alice.save("I love hiking")
        await world.alice_dm.save("I keep bees")
        await world.alice.run("knowledge save", text="Game night is on Friday")
        await world.alice.write("Hello")
        await world.bob.write("Any plans?")
        assert [word in bot.prompt for word in ("Episodes", "hiking", "Friday", "bees")] == [True, True, True, False]
        await world.alice.tell("remember that I hate hiking")
        await bot.tools[0]("I hate hiking")
        assert await held(memory, world.alice.id) == ["I keep bees", "I hate hiking"]
        await bot.unload_extension("pigpig_userdata")
    assert not bot.memory.jobs.started
