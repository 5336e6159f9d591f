"""The cogs inside someone else's bot."""

import asyncio
import logging
import re

import discord
import pytest
from discord import app_commands
from discord.ext import commands

from privmem import SetupError, StoreUnavailable
from privmem.bot import KnowledgeCog, UserDataCog, place_of
from privmem.wording import LOCALES, say
from tests.bot.world import HostBot, Seat, payload, world_around


class Pirate(app_commands.Translator):
    async def translate(self, string, locale, context):
        return "arr" if locale in (discord.Locale.japanese, discord.Locale.french) else None


class TranslatedBot(HostBot):
    async def setup_hook(self):
        @self.tree.command(description="The host's own")
        async def ping(interaction: discord.Interaction):
            await interaction.response.send_message("pong")

        await self.tree.set_translator(Pirate())
        await super().setup_hook()


class ExtensionBot(commands.Bot):
    def __init__(self):
        super().__init__(commands.when_mentioned, intents=discord.Intents(guilds=True))

    async def setup_hook(self):
        await self.load_extension("privmem.bot")
        await self.tree.sync()


def synced(env, kind=discord.AppCommandType.chat_input):
    return {c["name"]: c for c in env.backend.commands[None].values() if c["type"] == kind.value}


def walk(node):
    yield node
    for option in node.get("options", ()):
        yield from walk(option)


def wordings(node, field):
    return [node[field], *node[f"{field}_localizations"].values()]


@pytest.mark.parametrize("host", [HostBot, TranslatedBot])
async def test_commands_and_replies_are_translated_with_or_without_the_hosts_translator(memory, host):
    async with world_around(host(memory)) as world:
        group = synced(world.env)["memory"]
        assert group["name_localizations"] == {"zh-TW": "記憶", "zh-CN": "记忆", "ja": "記憶"}
        assert group["options"][0]["options"][0]["name_localizations"]["ja"] == "内容"
        (menu,) = synced(world.env, discord.AppCommandType.message).values()
        assert menu["name_localizations"] == {"zh-TW": "記住這則訊息", "zh-CN": "记住这条消息", "ja": "これを覚えて"}
        for locale in (*LOCALES, "de", "en-GB"):
            seat = world.alice.with_payload(locale=locale)
            assert say(locale, "show-empty").split("`")[0] in await seat.show()
            assert say(locale, "error-empty") in await seat.save(" ")
        if host is TranslatedBot:
            assert isinstance(world.env.bot.tree.translator, Pirate)
            assert synced(world.env)["ping"]["name_localizations"] == {"ja": "arr", "fr": "arr"}


async def test_the_commands_keep_discords_naming_and_size_rules_in_every_locale(world):
    for command in synced(world.env).values():
        size = 0
        for node in walk(command):
            assert set(node["name_localizations"]) == set(node["description_localizations"]) == set(LOCALES[1:])
            assert all(re.fullmatch(r"[-\w']{1,32}", name) and name == name.lower() for name in wordings(node, "name"))
            assert all(1 < len(description) <= 100 for description in wordings(node, "description"))
            size += max(map(len, wordings(node, "name"))) + max(map(len, wordings(node, "description")))
            for choice in node.get("choices", ()):
                assert all(0 < len(name) <= 100 for name in wordings(choice, "name"))
                size += max(map(len, wordings(choice, "name"))) + len(choice["value"])
            siblings = node.get("options", ())
            names = [name for sibling in siblings for name in set(wordings(sibling, "name"))]
            assert len(siblings) <= 25
            assert len(names) == len(set(names))
        assert size <= 8000


@pytest.mark.parametrize("locale", LOCALES[1:])
async def test_every_command_answers_in_every_locale(world, locale):
    seat, owner = world.alice.with_payload(locale=locale), world.owner.with_payload(locale=locale)
    answers = [await seat.save("我住在台北", expires="day"), await seat.save("我有糖尿病")]
    answers += [await seat.run(f"memory {name}") for name in ("show", "export", "settings", "log", "privacy", "erase")]
    answers += [await seat.run("memory search", query="台北"), await seat.run("memory forget", topic="台北")]
    answers += [await seat.run("memory import", text="我養了一隻貓"), await seat.run("knowledge save", text="禁止爆雷")]
    answers += [await seat.run(f"knowledge {name}") for name in ("show", "clear")]
    answers += [await owner.run(f"memory-admin {name}") for name in ("stats", "jobs", "verify")]
    answers += [await answers[7].press(say(locale, "button-erase"))]
    assert all(not answer.message.content and not answer.message.embeds[0].title.isascii() for answer in answers)
    assert (await seat.raw("memory import")).modal["title"] == say(locale, "paste-title")


async def test_memory_works_wherever_the_app_can_be_installed_and_the_rest_where_it_should(world):
    def reach():
        found = {c["name"]: (c["contexts"], c["integration_types"]) for c in world.env.backend.commands[None].values()}
        assert found.pop("Remember this") == found["memory"]
        return found

    assert reach() == {"memory": ([0, 1], [0]), "memory-admin": ([0, 1], [0]), "knowledge": ([0], [0])}
    world.env.bot.application._integration_types_config = {"0": {}, "1": {}}
    await world.env.bot.tree.sync()
    assert reach() == {"memory": ([0, 1, 2], [0, 1]), "memory-admin": ([0, 1], [0]), "knowledge": ([0], [0])}


@pytest.mark.parametrize("turns", range(4))
async def test_unloading_the_cog_just_after_loading_it_logs_nothing(memory, caplog, turns):
    bot = commands.Bot(commands.when_mentioned, intents=discord.Intents(guilds=True))
    caplog.clear()
    await bot.add_cog(UserDataCog(bot, memory, close_memory=True))
    for _ in range(turns):
        await asyncio.sleep(0)
    await bot.remove_cog("UserDataCog")
    await asyncio.sleep(0.01)
    assert caplog.records == []


async def test_the_cog_leaves_the_host_as_it_found_it(memory):
    bot = commands.Bot(commands.when_mentioned, intents=discord.Intents(guilds=True))
    async with world_around(bot) as world:
        before = bot.tree.on_error, list(logging.getLogger().handlers), logging.getLogger("discord").level
        await bot.add_cog(UserDataCog(bot, memory))
        assert memory.jobs.started
        assert (bot.tree.on_error, logging.getLogger().handlers, logging.getLogger("discord").level) == before
        assert bot.tree.translator is None
        assert not world.env.backend.commands
        assert bot.tree.get_command("memory").description == "What I remember about you"

        await bot.add_cog(KnowledgeCog(bot, memory))
        await bot.remove_cog("KnowledgeCog")
        assert memory.jobs.started
        await bot.remove_cog("UserDataCog")
        assert not memory.jobs.started
        assert bot.tree.get_commands() == []
        assert (await memory.save(1, "Still open", place="dm")).added


async def test_a_hosts_own_right_click_command_of_the_same_name_stays(memory, caplog):
    bot = commands.Bot(commands.when_mentioned, intents=discord.Intents(guilds=True))

    @bot.tree.context_menu(name="Remember this")
    async def own(interaction: discord.Interaction, message: discord.Message): ...

    await bot.add_cog(UserDataCog(bot, memory))
    assert "is left out" in caplog.text
    await bot.remove_cog("UserDataCog")
    assert bot.tree.get_commands() == [own]


async def test_the_jobs_run_until_the_last_cog_is_unloaded(world):
    memory = world.memory
    await world.env.bot.remove_cog("UserDataCog")
    assert memory.jobs.started
    await world.env.bot.remove_cog("KnowledgeCog")
    assert not memory.jobs.started


async def test_the_extension_opens_the_memory_from_the_environment_and_closes_it(memory, paths, monkeypatch):
    monkeypatch.setenv("PRIVMEM_DATA_DIR", str(paths["data_dir"]))
    monkeypatch.setenv("PRIVMEM_KEY_FILE", str(paths["key_file"]))
    async with world_around(bot := ExtensionBot()) as world:
        await world.alice.save("I have a cat")
        opened = world.memory
        await bot.unload_extension("privmem.bot")
        with pytest.raises(StoreUnavailable):
            await opened.show(world.alice.id)
        assert (await memory.show(world.alice.id)).facts


async def test_the_extension_says_what_is_missing():
    with pytest.raises(commands.ExtensionFailed) as failure:
        await ExtensionBot().load_extension("privmem.bot")
    assert isinstance(failure.value.original, SetupError)


@pytest.mark.parametrize(
    ("events", "kept"),
    [
        (["guild_remove"], False),
        (["guild_unavailable"], True),
        (["guild_remove", "guild_join"], True),
        (["guild_remove", "guild_available"], True),
        (["guild_remove", "late load"], True),
    ],
)
async def test_a_servers_facts_go_only_after_a_removal_that_lasts(world, clock, events, kept):
    bot, memory = world.env.bot, world.memory
    await world.alice.save("I have a cat")
    await world.alice_chess.save("I play chess")
    for event in events:
        if event == "late load":
            await bot.add_cog(KnowledgeCog(bot, memory), override=True)
        else:
            bot.dispatch(event, bot.get_guild(world.tea.id))
        await world.env.settle()
        await memory.stats()  # The listener's write is queued before this read.
    clock.advance(days=31)
    await memory.jobs.run()
    assert list(await world.facts(world.alice)) == ["I have a cat"] * kept + ["I play chess"]


async def test_only_the_chat_with_the_bot_is_a_dm(world):
    seen = []

    async def note(event):
        seen.append(place_of(event))

    world.env.bot.add_listener(note, "on_interaction")
    for seat in (world.alice, world.alice_dm, Seat(world.alice_dm.actor, context=2)):
        await seat.show()
    assert seen == [world.tea.id, "dm", world.alice_dm.actor.dm_channel.id]
    assert place_of(await world.alice.actor.send(world.alice.channel, "hello")) == world.tea.id


async def test_a_hybrid_command_in_a_chat_between_friends_is_not_in_a_dm(world):
    seen = []

    async def note(interaction):
        context = await commands.Context.from_interaction(interaction)
        seen.append((place_of(context), place_of(context.message)))

    world.env.bot.add_listener(note, "on_interaction")
    friend = {"id": str(world.bob.id), "username": "bob", "discriminator": "0", "avatar": None}
    with payload(context=2, channel={"id": "77", "type": 1, "recipients": [friend]}):
        await world.alice_dm.actor.slash("memory privacy")
    assert seen == [(77, 77)]
