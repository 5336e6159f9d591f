"""Who can see what, for every member, place and command; and what a failure gives away."""

import logging
from itertools import product

import pytest

from privmem import DamagedRecord, Memory, StoreUnavailable
from tests.bot.world import Seat

MARKER = "quokkamarker"


def group_dm(seat):
    """A private chat with other people, as a user-installed app sees it."""
    return Seat(seat.actor, context=2)


async def everything_shown_to(seat, facts_of_others):
    seen = [(await seat.save("I like rain")).text, (await seat.show()).text, (await seat.bot_sees()).text]
    for command, options in [
        ("memory search", {"query": "collect"}),
        ("memory forget", {"topic": "collect"}),
        ("memory forget", {"place": "everywhere"}),
        ("memory log", {}),
        ("memory settings", {}),
        ("memory privacy", {}),
        ("memory erase", {}),
        ("memory import", {"text": "I collect coins"}),
        *(("memory forget", {"fact": fact.id}) for fact in facts_of_others[:1]),
        *(("memory edit", {"fact": fact.id, "where": "everywhere"}) for fact in facts_of_others[:1]),
        *([("knowledge show", {})] if seat.channel else []),
    ]:
        seen.append((await seat.run(command, **options)).text)
    for command, option in [("edit", "fact"), ("forget", "fact"), ("forget", "place"), ("search", "place")]:
        seen += await seat.suggestions(f"memory {command}", option)
    seen += [data.decode() for data in (await (await seat.run("memory export")).files()).values()]
    return "\n".join(seen)


async def test_no_member_sees_anothers_facts_and_the_bot_gets_each_only_in_its_place(world):
    seats = {
        "alice": {"tea": world.alice, "chess": world.alice_chess, "dm": world.alice_dm},
        "bob": {"tea": world.bob, "chess": world.bob_chess, "dm": world.bob_dm},
    }
    for name, places in seats.items():
        places["group"] = group_dm(places["dm"])
        for place, seat in places.items():
            await seat.save(f"I collect {name}x{place}x")
        await places["tea"].save(f"I collect {name}xallx", where="everywhere")
    markers = [f"{name}x{place}x" for name, place in product(seats, ("tea", "chess", "dm", "group", "all"))]

    for (name, other), place in product([("alice", "bob"), ("bob", "alice")], seats["alice"]):
        seat, theirs = seats[name][place], (await world.memory.show(seats[other]["dm"].id)).facts
        own = [marker for marker in markers if marker.startswith(name)]
        shown = await everything_shown_to(seat, theirs)
        assert [marker for marker in markers if marker in shown] == own
        assert (await world.memory.show(seats[other]["dm"].id)).facts == theirs

        allowed = own if place == "dm" else [f"{name}x{place}x", f"{name}xallx"]
        block = await seat.bot_sees()
        assert [marker for marker in markers if marker in block] == allowed

    for command in ("stats", "jobs", "verify"):
        assert "collect" not in await world.owner.run(f"memory-admin {command}")
    assert all(message.flags.ephemeral for message in world.alice.channel.history())
    custom_ids = str([request.json for request in world.env.http_requests]).split("custom_id")[1:]
    assert not any(str(world.alice.id) in rest[:50] for rest in custom_ids)


COMMANDS = [
    ("memory save", {"preference": f"I collect {MARKER}"}),
    ("memory show", {}),
    ("memory search", {"query": MARKER}),
    ("memory edit", {"fact": MARKER, "text": MARKER}),
    ("memory forget", {"fact": MARKER}),
    ("memory forget", {"topic": MARKER}),
    ("memory forget", {"place": "here"}),
    ("memory export", {}),
    ("memory import", {"text": f"I collect {MARKER}"}),
    ("memory import", {"file": (f"{MARKER}.txt", MARKER.encode())}),
    ("memory settings", {}),
    ("memory log", {}),
    ("memory privacy", {}),
    ("knowledge save", {"text": MARKER}),
    ("knowledge show", {}),
    ("knowledge edit", {"fact": MARKER, "text": MARKER}),
    ("knowledge forget", {"fact": MARKER}),
]


@pytest.fixture
def log(caplog):
    """At every level but discord.py's DEBUG, which prints whole events and is the host's to switch on."""
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.DEBUG, "privmem")
    return caplog


def assert_discreet(world, log):
    everything = log.text + str([(record.args, record.exc_info) for record in log.get_records("call")])
    assert MARKER not in everything
    assert str(world.alice.id) not in everything
    assert "Traceback" not in everything
    assert world.env.errors == []


@pytest.mark.parametrize(
    ("error", "sentence"),
    [
        (ValueError(MARKER), "Something went wrong"),
        (StoreUnavailable("error-disk-full"), "The disk is full"),
        (DamagedRecord(), "damaged"),
    ],
    ids=["a bug", "a full disk", "damage"],
)
async def test_a_failing_library_gives_one_sentence_and_no_text(world, log, monkeypatch, error, sentence):
    saved, erase = await world.alice.save(f"I own {MARKER}"), await world.alice.run("memory erase")

    async def fail(*_, **__):
        raise error from KeyError(MARKER)

    names = "save show search_own edit forget export import_ settings access_log has_backups undo erase left_server"
    for name in names.split():
        monkeypatch.setattr(Memory, name, fail)
    for command, options in COMMANDS:
        answer = await world.alice.run(command, **options)
        assert sentence in answer.message.content
        assert MARKER not in answer
    assert sentence in await saved.press("Undo")
    assert sentence in await erase.press("Erase everything")
    assert await world.alice.suggestions("memory forget", "fact", MARKER) == {}
    world.env.bot.dispatch("guild_remove", world.env.bot.get_guild(world.tea.id))
    await world.env.settle()
    assert "failed" in log.text
    assert_discreet(world, log)


async def test_refusals_repeat_nothing_of_the_input(world, log):
    for command, options in [
        ("memory save", {"preference": f"My password is {MARKER}1!"}),
        ("memory save", {"preference": f"{MARKER} " * 200}),
        ("memory edit", {"fact": MARKER, "text": MARKER}),
        ("memory forget", {"place": MARKER}),
        ("memory import", {"file": (f"{MARKER}.json", f'{{"{MARKER}": ['.encode())}),
    ]:
        answer = await world.alice.run(command, **options)
        assert answer.message.content
        assert MARKER not in answer
    assert_discreet(world, log)


@pytest.mark.parametrize("path", ["/interactions/*", "/webhooks/*"])
async def test_a_failing_discord_gives_nothing_away(world, log, path):
    saved = await world.alice.save(f"I own {MARKER}")
    world.env.inject_error("*", path, status=400, code=50035, message=MARKER, times=None)
    for command, options in [*COMMANDS, ("memory import", {})]:
        await world.alice.raw(command, **options)
    await world.alice.suggestions("memory forget", "fact", MARKER)
    await world.alice.actor.click(saved.message, label="Undo")
    assert "status 400" in log.text
    assert_discreet(world, log)


async def test_a_reply_that_discord_refuses_is_replaced_by_a_sentence(world):
    world.env.inject_error("PATCH", "/webhooks/*", status=413)
    assert "Something went wrong" in await world.alice.run("memory export")


async def test_the_store_is_not_touched_until_discord_has_been_answered(world, monkeypatch):
    saved = await world.alice.save("I have a cat")
    worker = type(world.memory._core.vault)
    touched = []
    monkeypatch.setattr(worker, "_submit", lambda *_: touched.append(1))
    world.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=None)
    for command, options in COMMANDS:
        await world.alice.raw(command, **options)
    await world.owner.raw("memory-admin stats")
    await world.alice.actor.click(saved.message, label="Undo")
    monkeypatch.undo()
    assert touched == []
