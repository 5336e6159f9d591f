"""A small Discord, run by simcord around a real bot and a real store."""

from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from unittest import mock

import discord
import simcord
import simcord.interactions
from discord.ext import commands

from privmem.bot import KnowledgeCog, UserDataCog

UNLIMITED = "[limits]\ncommands_per_minute = 100000\n"


class HostBot(commands.Bot):
    """Someone else's bot, with discord.py's defaults: it would ping whoever a message mentions."""

    def __init__(self, memory, **intents):
        super().__init__("!", intents=discord.Intents(guilds=True, **intents))
        self.memory = memory

    async def setup_hook(self):
        await self.add_cog(UserDataCog(self, self.memory))
        await self.add_cog(KnowledgeCog(self, self.memory))
        await self.tree.sync()


@contextmanager
def payload(**fields):
    """Set the fields of an interaction that simcord hard-codes, such as the locale."""
    original = simcord.interactions.base_payload

    def patched(*args, **kwargs):
        record, data = original(*args, **kwargs)
        return record, data | fields

    with mock.patch.object(simcord.interactions, "base_payload", patched):
        yield


def text_of(message):
    """Everything that can be read in a message, its controls included."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
    for control in controls_of(message):
        parts += [control.get("label"), *(option["label"] for option in control.get("options", ()))]
    return "\n".join(filter(None, parts)).replace("\n\u200b\n", "\n\n")


def controls_of(message):
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [control for row in rows for control in row["components"]]


def width(text):
    return len(text.encode("utf-16-le")) // 2


class Answer:
    """What one interaction got. Making one checks that it is private and within Discord's limits."""

    def __init__(self, seat, result, message=None):
        self.seat, self.result = seat, result
        self.message = message or result.response
        self.followups = result.followups
        assert result.acknowledged
        for each in (self.message, *self.followups):
            assert each.ephemeral
            assert sum(width(f"{e.title or ''}{e.description or ''}{e.footer.text or ''}") for e in each.embeds) <= 6000
            assert all(width(embed.description or "") <= 4096 for embed in each.embeds)
            assert all(width(o["label"]) <= 100 for c in controls_of(each) for o in c.get("options", ()))
        self.text = "\n".join(map(text_of, (self.message, *self.followups)))
        self.controls = controls_of(self.message)
        self.buttons = [c["label"] for c in self.controls if "label" in c and not c.get("disabled")]

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return self.text

    async def press(self, label, *, followup=False):
        message = next(each for each in self.followups if label in text_of(each)) if followup else self.message
        with payload(**self.seat.fields):
            return Answer(self.seat, await self.seat.actor.click(message, label=label), message)

    async def choose(self, placeholder, *labels):
        (menu,) = [control for control in self.controls if placeholder in control.get("placeholder", "")]
        values = [next(o["value"] for o in menu["options"] if label in o["label"]) for label in labels]
        with payload(**self.seat.fields):
            result = await self.seat.actor.select(self.message, values, custom_id=menu["custom_id"])
        return Answer(self.seat, result, self.message)

    async def pages(self):
        pages = [self]
        while "Next" in pages[-1].buttons:
            pages.append(await pages[-1].press("Next"))
        return pages

    async def files(self):
        return {file.filename: await file.read() for file in self.message.attachments}


class Seat:
    """One member in one channel, or in their DM if there is no channel."""

    def __init__(self, actor, channel=None, **fields):
        self.actor, self.channel, self.fields = actor, channel, fields
        self.id = actor.id
        self._where = (channel,) if channel else ()

    def with_payload(self, **fields):
        return Seat(self.actor, self.channel, **self.fields | fields)

    async def raw(self, command, **options):
        with payload(**self.fields):
            return await self.actor.slash(*self._where, command, **options)

    async def run(self, command, **options):
        return Answer(self, await self.raw(command, **options))

    async def save(self, text, **options):
        return await self.run("memory save", preference=text, **options)

    @property
    def room(self):
        return self.channel or self.actor.dm_channel

    async def write(self, text, **options):
        return await (self.actor.send(self.channel, text, **options) if self.channel else self.actor.send_dm(text))

    async def tell(self, text, **options):
        """Write to the bot, by a mention unless it is a DM or a reply. Gives the messages that followed."""
        mention = f"{self.actor._env.bot.user.mention} " if self.channel and not options else ""
        sent = await self.write(mention + text, **options)
        return [message for message in self.room.history() if message.id > sent.id]

    async def open(self, message, label="Memory updated"):
        """Press a button on a public message, which must stay as it is."""
        before = text_of(message)
        with payload(**self.fields):
            answer = Answer(self, await self.actor.click(message, label=label))
        assert [text_of(each) for each in self.room.history() if each.id == message.id] == [before]
        return answer

    async def remember(self, message):
        with payload(**self.fields):
            return Answer(self, await self.actor.context_menu(self.channel, "Remember this", message))

    async def learn(self):
        return await (await self.run("memory settings")).press("Turn on learning from chat")

    async def show(self):
        return await self.run("memory show")

    async def bot_sees(self):
        return await (await self.show()).press("What the bot sees here")

    async def suggestions(self, command, option, typed="", **filled):
        """Values by label."""
        with payload(**self.fields):
            choices = await self.actor.autocomplete(*self._where, command, option, typed, **filled)
        assert len(choices) <= 25
        assert all(0 < width(choice["name"]) <= 100 and len(choice["value"]) <= 100 for choice in choices)
        return {choice["name"]: choice["value"] for choice in choices}

    async def id_of(self, words, command="memory forget"):
        return next(iter((await self.suggestions(command, "fact", words)).values()))


@dataclass
class World:
    """Alice owns both servers, and Olive owns the bot."""

    env: simcord.Env
    tea: simcord.GuildHandle
    chess: simcord.GuildHandle
    alice: Seat
    alice_chess: Seat
    alice_dm: Seat
    bob: Seat
    bob_chess: Seat
    bob_dm: Seat
    owner: Seat

    @property
    def memory(self):
        return self.env.bot.get_cog("UserDataCog").memory

    async def facts(self, seat):
        return {fact.text: fact.place for fact in (await self.memory.show(seat.id)).facts}

    async def has_record(self, seat):
        return (await self.memory.settings(seat.id)).has_record


def furnish(env):
    alice, bob, olive = (env.create_user(name.lower(), global_name=name) for name in ("Alice", "Bob", "Olive"))
    env.bot.owner_id = olive.id
    servers = [env.create_guild(name, owner=alice) for name in ("Tea House", "Chess Club")]
    channels = [server.create_text_channel("general") for server in servers]

    def seats(user):
        members = [server.add_member(user, nick=f"nick-{user.name}") for server in servers]
        return *map(Seat, members, channels), Seat(user)

    return World(env, *servers, *seats(alice), *seats(bob), Seat(olive))


@asynccontextmanager
async def world_around(bot):
    """Not `simcord.run`, which must end in the task that it began in, as a fixture does not."""
    env = simcord.Env(bot, settle_timeout=20)
    await env.start()
    try:
        yield furnish(env)
    finally:
        await env.shutdown()
    env.raise_errors()
