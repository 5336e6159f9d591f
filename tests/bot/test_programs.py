"""What a member sees in Discord of another program's work."""


async def test_a_member_sees_and_forgets_what_a_program_saved(world):
    await world.alice.save("I play chess")
    bound = await world.memory.tokens.open(await world.memory.tokens.create("shop"))
    await bound.save(world.alice.actor.id, "I keep bees")
    assert "**The program “shop”** saved a fact `app:shop`" in await world.alice.run("memory log")
    assert "app:shop" in await world.alice.show()
    assert await (await world.alice.run("memory export")).files()
    await (await world.alice.run("memory forget", place="app:shop")).press("Forget")
    assert await bound.show(world.alice.actor.id) == []


async def test_the_longest_name_of_a_place_fits_every_list_and_menu(world):
    place = f"{'a' * 20}:{'b' * 79}"
    for text in ("I live in Paris", "I moved to Berlin"):
        await world.memory.save(world.alice.id, text, place=place)
    assert len(await world.alice.suggestions("memory forget", "fact", "Berlin")) == 1
    assert "Paris" in await (await world.alice.show()).press("Recently replaced (1)")
    assert list((await world.alice.suggestions("memory forget", "place")).values()) == [place]
    await (await world.alice.run("memory forget", place=place)).press("Forget")
    assert await world.facts(world.alice) == {}
