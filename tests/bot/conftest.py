import pytest

from tests.bot.world import UNLIMITED, HostBot, world_around


@pytest.fixture
async def world(open_memory):
    async with world_around(HostBot(await open_memory(UNLIMITED))) as world:
        yield world
