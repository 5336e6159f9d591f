"""The parsers' output, as `Memory.import_` stores it."""

import json

import pytest

from privmem import Preview, Refused
from privmem.transfer.operator import open_source
from tests.transfer import samples


@pytest.mark.parametrize("name", samples.MEMBER_FILES)
async def test_a_file_goes_to_the_member_who_brought_it_and_a_second_import_adds_nothing(memory, name):
    first = await memory.import_(7, samples.MEMBER_FILES[name])
    second = await memory.import_(7, samples.MEMBER_FILES[name])
    assert first.added
    assert (second.added, second.removed) == ([], [])
    assert (await memory.show(samples.ALICE)).facts == []


async def test_more_text_than_a_record_holds_is_refused_before_it_is_screened(memory):
    assert isinstance(await memory.import_(7, "Keeps bees", dry_run=True), Preview)
    with pytest.raises(Refused) as caught:
        await memory.import_(7, json.dumps([{"memory": "a" * 2_000_001}]))
    assert caught.value.code == "error-too-many-facts"


async def test_every_pigpig_nickname_is_kept(memory, tmp_path):
    samples.pigpig(tmp_path / "p.db", [(samples.ALICE, '["Ali", "Bee"]', None, "I keep bees.", None)]).close()
    with open_source(tmp_path / "p.db") as source:
        for _, user, batch in source:
            await memory.import_(user, batch, place=42)
    facts = (await memory.show(samples.ALICE, place=42)).facts
    assert sorted(fact.text for fact in facts if fact.kind == "name") == ["I go by Ali", "I go by Bee"]
