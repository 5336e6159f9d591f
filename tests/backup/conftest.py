import pytest

from privmem.config.settings import Settings


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backups"


@pytest.fixture
def settings(paths):
    return Settings.resolve(**paths)


@pytest.fixture
def elsewhere(paths, tmp_path):
    """The keywords for another machine, which has the key and nothing else."""
    return {"data_dir": tmp_path / "elsewhere", "key_file": paths["key_file"]}


@pytest.fixture
async def peopled(memory):
    """Three people with two facts each."""
    for user in (1, 2, 3):
        await memory.save(user, "I like tea", place=7)
        await memory.save(user, f"I have {user + 1} dogs", place=7)
    return memory
