import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from privmem.bot.localised import CommandMentions
from privmem.bot.text import clipped, escaped
from privmem.transfer.statements import Batch, Statement
from privmem.wording import LOCALES, say
from privmem.wording.readable import one_line
from tests.bot.world import width
from tests.test_locales import messages, variables


def distinct(count):
    letters = random.Random(1)
    return [f"Note {''.join(letters.choices('bcdfghjklmnpqrstvwxz', k=9))} matters" for _ in range(count)]


async def fill(world, texts):
    await world.memory.import_(world.alice.id, Batch([Statement(t, whole=True) for t in texts]), place=world.tea.id)


async def test_show_groups_by_kind_and_names_each_place(world):
    assert "don't remember anything" in await world.alice.show()
    await world.alice.save("I love hiking")
    await world.alice_chess.save("Keep your replies short")
    assert "• Alice `Your Discord name`" in await world.alice.show()
    await world.alice_dm.save("Call me Ali")
    assert (await world.alice.show()).text.startswith(
        "Your memory\n**Names**\n• Call me Ali `DMs only`\n\n"
        "**Preferences**\n• Keep your replies short `Chess Club`\n\n"
        "**Background**\n• I love hiking `Tea House`"
    )


async def test_a_server_nickname_is_never_stored(world):
    await world.alice.save("I love hiking")
    await world.alice.run("knowledge save", text="Game night is on Friday")
    assert b"nick-" not in await world.memory.export(world.alice.id)


async def test_a_replaced_fact_can_be_restored_or_destroyed_from_show(world):
    await world.alice.save("I live in Paris")
    await world.alice.save("I moved to Berlin")
    retired = await (await world.alice.show()).press("Recently replaced (1)")
    back = await (await retired.choose("Restore", "Paris")).press("Back")
    assert list(await world.facts(world.alice)) == ["I live in Paris"]

    await (await back.press("Recently replaced (1)")).choose("Forget", "Berlin")
    assert (await world.memory.show(world.alice.id)).retired == []
    assert list(await world.facts(world.alice)) == ["I live in Paris"]


async def test_the_button_gives_exactly_what_the_bot_would_get(world):
    await world.alice.save("I love *hiking*")
    await world.alice.run("knowledge save", text="No spoilers", scope="channel")
    block = await world.memory.context([world.alice.id], place=world.tea.id, channel=world.alice.channel.id)
    assert f"```\n{block}\n```" in await world.alice.bot_sees()
    assert "told nothing about you" in await world.alice_chess.bot_sees()

    await world.alice.save("I type ``` and ```` a lot")
    assert (await world.alice.bot_sees()).text.count("```") == 2


async def test_search_filters_by_kind_and_place(world):
    await world.alice.save("I grow tomatoes")
    await world.alice_chess.save("I sell tomato soup")
    await world.alice.save("Call me Tomato")
    assert "3 matches" in await world.alice.run("memory search", query="tomato")
    assert "Call me" not in await world.alice.run("memory search", query="tomato", kind="background")
    places = await world.alice.suggestions("memory search", "place", "chess")
    assert places == {"Chess Club · 1 fact": str(world.chess.id)}
    in_chess = await world.alice.run("memory search", query="tomato", place=str(world.chess.id))
    assert "1 match\n• I sell tomato soup" in in_chess
    assert "No matches" in await world.alice.run("memory search", query="submarine")


async def test_a_thousand_facts_are_all_reachable_and_one_more_is_refused(world):
    texts = distinct(1000)
    await fill(world, texts)
    pages = await (await world.alice.show()).pages()
    assert sorted(re.findall(r"Note \w+ matters", "".join(page.text for page in pages))) == sorted(texts)
    assert "Page 1 of" in await pages[-1].press("First")
    assert len(await world.alice.suggestions("memory forget", "fact")) == 25
    assert texts[0] in next(iter(await world.alice.suggestions("memory edit", "fact", texts[0][5:11])))
    assert "limit of 1,000 facts" in await world.alice.save("I have a cat")


@pytest.mark.parametrize("character", ["*", "\\", "😀", "字"])
async def test_the_longest_fact_is_shown_whole_and_fits_every_reply(world, character):
    guild = world.env.create_guild("*`" * 50)
    longest = [f"{word} " + character * (1999 - len(word)) for word in ("zebra", "zebras quilt", "zebra vortex")]
    for text in longest:
        await world.alice.save(text, expires="year")
    for fact in (await world.memory.show(world.alice.id)).facts:
        await world.memory.edit(world.alice.id, fact.id, place=guild.id)
    await world.alice.save(longest[0], where="everywhere")
    await world.env.settle()

    for command, options in (("memory show", {}), ("memory search", {"query": "zebra"})):
        shown = "".join(page.text for page in await (await world.alice.run(command, **options)).pages())
        assert all(escaped(text) in shown for text in longest)
    assert len(await world.alice.suggestions("memory forget", "fact")) >= 3
    assert "Forget" in (await world.alice.run("memory forget", topic="zebra")).buttons
    assert "Forget" in (await world.alice.run("memory forget", place=str(guild.id))).buttons
    await world.alice.run("knowledge save", text=longest[0])
    assert escaped(longest[0]) in await world.bob.run("knowledge show")


async def test_members_text_pings_nobody_and_formats_nothing(world):
    saved = await world.alice.save(f"@everyone <@{world.bob.id}> **bold** [x](https://example.com/a_b)")
    assert rf"\@everyone \<@{world.bob.id}> \*\*bold\*\* \[x](https\://example.com/a\_b)" in saved
    assert saved.message.content == ""  # Only content can ping, or unfurl a link.
    sent = [request.json for request in world.env.http_requests if request.method == "PATCH"]
    assert [body["allowed_mentions"] for body in sent] == [{"parse": []}]


MARKUP = st.lists(st.sampled_from([*"\\*_~|`[]()<>#-+&;:!@ \na1", "://", "http", "&amp;", "😀"])).map("".join)


@given(MARKUP)
def test_escaped_text_renders_as_it_was_typed(text):
    (line,) = MarkdownIt("default", {"linkify": True}).parseInline(escaped(text))
    assert {token.type for token in line.children} <= {"text"}
    assert "".join(token.content for token in line.children) == one_line(text)
    assert width(escaped(text)) <= 2 * len(text)


@given(st.text(), st.integers(2, 30))
def test_clipped_text_is_one_line_that_fits(text, most):
    line = clipped(text, most)
    assert width(line) <= most
    assert len(line.splitlines()) <= 1


@pytest.mark.parametrize("locale", LOCALES)
async def test_replies_name_commands_by_mention(world, locale):
    (group,) = [command for command in await world.env.bot.tree.fetch_commands() if command.name == "memory"]
    alice = world.alice.with_payload(locale=locale)
    assert f"</memory save:{group.id}>" in await alice.show()
    assert f"</memory erase:{group.id}>" in await alice.run("memory privacy")
    assert f"</memory save:{group.id}>" not in await alice.save("I type `/memory save` a lot")
    for seen in (await alice.run("memory privacy"), await alice.run("knowledge show")):
        assert not re.search(r"`/\w+ ", seen.text)


def test_a_command_whose_id_is_not_known_yet_goes_by_its_translated_name():
    assert "`/記憶 保存`" in CommandMentions().linked(say("ja", "show-empty"), "ja", None)
    for key in (key for key, source in messages("ja").items() if "`/" in source and not key.startswith("demo-")):
        text = say("ja", key, **dict.fromkeys(variables(messages("ja")[key]), 1))
        assert not re.search("`/[a-z]", CommandMentions().linked(text, "ja", None)), key
