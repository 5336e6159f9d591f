import sys

import pytest

import privmem
from tests.bot.offline import _no_real_discord  # noqa: F401
from tests.bot.world import UNLIMITED, HostBot, world_around


@pytest.fixture(autouse=True)
def _modules_put_back():
    """Unloading an extension evicts its modules, after which other tests' patches would miss the reimported ones."""
    before = {name: module for name, module in sys.modules.items() if name.startswith("privmem.bot")}
    yield
    sys.modules.update(before)
    privmem.bot = before["privmem.bot"]


@pytest.fixture
async def world(open_memory):
    async with world_around(HostBot(await open_memory(UNLIMITED))) as world:
        yield world
