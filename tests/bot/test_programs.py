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
