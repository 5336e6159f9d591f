"""Introductions, corrections and questions, as a member meets them."""

import pytest

from tests.bot.world import UNLIMITED, HostBot, world_around
from tests.model_server import ModelServer, fact, plan

YES, NO = "Yes, still true", "No, not any more"


def understanding(request):
    outdated = {"22": "21", "quit": "kpop"}
    found = [
        n
        for new, old in outdated.items()
        for n, held in request.facts.items()
        if new in request.statement and old in held
    ]
    kept = "I love drawing and baking" if "quit" in request.statement else ""
    unsure = [n for n, held in request.facts.items() if "Leeds" in held and "Wallop" in request.statement]
    return plan(fact(request.statement, replaces=[(n, kept) for n in found], unsure=unsure))


@pytest.mark.parametrize(
    ("model", "over_kpop"), [(None, "I don't like kpop anymore"), ("small", "I quit stanning lol")]
)
async def test_a_member_introduces_themself_corrects_it_and_answers_a_question(open_memory, clock, model, over_kpop):
    with ModelServer(understanding) as server:
        memory = await open_memory(
            UNLIMITED + '[model]\nconsent = "assume"', model=model, model_url=model and server.url
        )
        async with world_around(HostBot(memory)) as world:
            alice = world.alice
            await alice.save("heyyy my name's Mia, I'm 21, I live in Leeds and I love drawing, kpop and baking")
            assert "**Replaces**\n• I'm 21" in await alice.save("just turned 22")
            assert "**Still true**\n• I love drawing and baking" in await alice.save(over_kpop)
            asked = await alice.save("I moved to Little Wallop")
            assert "**Is this still true?**\n• I live in Leeds" in asked
            assert asked.buttons == [YES, NO, "Undo", "Use everywhere"]
            assert "I live in Leeds `Tea House` **(still true?)**" in await alice.show()
            answered = await asked.press(NO)
            assert "**No longer used**\n• I live in Leeds" in answered
            assert answered.buttons == ["Undo", "Use everywhere"]
            assert "still true" not in await alice.show()
            block = await memory.context([alice.id], place=world.tea.id)
    facts = ["my name's Mia", "I moved to Little Wallop", over_kpop, "just turned 22", "I love drawing and baking"]
    assert block.splitlines()[3:-1] == [f"- {text} ({clock.now.date()})" for text in facts]
    assert bool(server.requests) == bool(model)


async def test_open_questions_can_be_answered_later_one_after_another(world):
    for text in ("I live in Leeds", "I use Windows", "I moved to Little Wallop", "I use Linux"):
        await world.alice.save(text)
    first = await (await world.alice.show()).press("Still true? (2)")
    second = await first.press(NO)
    assert "**Is this still true?**\n• I use Windows" in second
    assert (await second.press(YES)).buttons == ["Back"]
    assert list(await world.facts(world.alice)) == ["I use Windows", "I moved to Little Wallop", "I use Linux"]


async def test_shared_memory_asks_its_managers(world):
    await world.alice.run("knowledge save", text="The king is Osric")
    asked = await world.alice.run("knowledge save", text="The king is old")
    assert "**Is this still true?**\n• The king is Osric" in asked
    seen_by_bob = await world.bob.run("knowledge show")
    assert ("(still true?)" in seen_by_bob, seen_by_bob.buttons) == (True, [])
    await (await (await world.alice.run("knowledge show")).press("Still true? (1)")).press(NO)
    assert "Osric" not in await world.bob.run("knowledge show")


async def test_a_passing_name_says_when_it_ends_and_marks_the_one_that_it_hides(world):
    await world.alice.save("Call me Wren")
    assert "• Call me Santa today (until <t:" in await world.alice.save("Call me Santa today")
    assert "Call me Wren `Tea House` **(hidden)**" in await world.alice.show()


async def test_the_note_on_hidden_facts_stands_under_no_heading(world):
    await world.alice.save("I live in Paris", where="everywhere")
    await world.alice.save("I moved to Berlin")
    shown = (await world.alice.show()).text
    assert shown.index("A **hidden** fact") < shown.index("**Names**")


async def test_forgetting_a_correction_offers_to_destroy_what_it_replaced(world):
    await world.alice.save("I live in Paris")
    await world.alice.save("I moved to Berlin")
    forgotten = await world.alice.run("memory forget", fact=await world.alice.id_of("Berlin"))
    assert "**It had replaced**\n• I live in Paris" in forgotten
    assert "Recently replaced (1)" in await world.alice.show()
    await forgotten.press("Forget those too")
    assert "Recently replaced" not in await world.alice.show()


async def test_forgetting_a_topic_shows_and_keeps_the_rest_of_a_list(world):
    await world.alice.save("I love drawing, kpop and baking")
    preview = await world.alice.run("memory forget", topic="kpop")
    assert "**This part stays**\n• I love drawing and baking" in preview
    await preview.press("Forget")
    assert list(await world.facts(world.alice)) == ["I love drawing and baking"]


async def test_saving_and_widening_log_no_view(world):
    await (await world.alice.save("I love hiking")).press("Use everywhere")
    assert [entry.action for entry in await world.memory.access_log(world.alice.id)] == ["edit", "save"]


async def test_the_reply_says_which_part_is_for_dms(world):
    saved = await world.alice.save("I like chess. I have asthma.")
    assert "in **Tea House** and in our DMs. The sensitive part is for our DMs only." in saved
