"""Tokens in the store: what is kept of them, and what revocation, backups and a new root key do to them."""

import shutil

import pytest

from privmem import Server
from privmem.maintenance import Settings, restore, rotate_root_key
from privmem.wording.readable import readable_export
from tests.fixtures.make_format_1 import FOLDER
from tests.looking import KIM, SAM, refusal, run_sql
from tests.model_server import ModelServer
from tests.vault.forensics import decrypted_files


@pytest.mark.both_backends
async def test_a_revocation_holds_at_once_in_another_process(open_memory):
    service, operator = await open_memory(), await open_memory()
    secret = await operator.tokens.create("shop")
    assert (await service.tokens.open(secret)).place() == "app:shop"
    await operator.tokens.revoke("shop")
    assert await refusal(service.tokens.open(secret)) == "error-bad-token"
    assert await operator.tokens.create("shop") != secret
    assert await refusal(service.tokens.open(secret)) == "error-bad-token"


async def test_the_store_holds_neither_a_token_nor_its_person(memory, paths):
    secret = await memory.tokens.create("editor", user=SAM)
    keyring = memory._core.vault.keyring
    rows = await run_sql(memory, "SELECT name, value FROM meta WHERE name LIKE 'token %'")
    ((name, sealed),) = rows
    opened = keyring.meta.open(sealed, keyring.store_id + name.encode())
    assert b"editor" in opened
    for kept in (opened, decrypted_files(paths)):
        assert not any(text.encode() in kept for text in (secret[8:], str(SAM)))
    assert await refusal(memory.save(SAM, secret, place="dm")) == "secret-key"


async def test_a_row_that_is_copied_to_another_hash_is_no_token(memory):
    narrow, _ = await memory.tokens.create("narrow"), await memory.tokens.create("wide", all_places=True)
    (first, one), (second, other) = await run_sql(memory, "SELECT name, value FROM meta WHERE name LIKE 'token %'")
    for name, value in ((first, other), (second, one)):
        await run_sql(memory, "UPDATE meta SET value = ? WHERE name = ?", value, name)
    assert (await refusal(memory.tokens.open(narrow)), await memory.tokens.list()) == ("error-bad-token", [])


@pytest.mark.both_backends
async def test_a_new_root_key_keeps_the_tokens_and_a_restore_brings_none_back(open_memory, paths, tmp_path):
    memory = await open_memory()
    kept, revoked = [await memory.tokens.create(name, user=SAM, places=["app:shop"]) for name in ("kept", "revoked")]
    bound = await memory.tokens.open(kept)
    (fact,) = (await bound.save(None, "I keep bees")).added
    reference = bound.reference(None, fact.id)
    archive = (await memory.backup(tmp_path / "backups")).archive
    await memory.tokens.revoke("revoked")
    for user in (SAM, KIM):
        await memory.configure(user, learning=False)
    await memory.close()

    rotate_root_key(Settings.resolve(**paths))
    async with await open_memory() as memory:
        assert await (await memory.tokens.open(kept)).show(None) == [fact]
        assert await refusal(memory.tokens.open(revoked)) == "error-bad-token"

    restore(Settings.resolve(**paths), archive, overwrite=True)
    memory = await open_memory()
    assert (await refusal(memory.tokens.open(revoked)), await memory.tokens.list()) == ("error-bad-token", [])
    bound = await memory.tokens.open(await memory.tokens.create("shop"))
    assert bound.follow(reference) == (str(SAM), fact.id, "app:shop")
    assert [(await bound.observe(user, "I live in Oslo", create=True)).added for user in (SAM, KIM)] == [[], []]


async def test_a_store_of_format_1_takes_tokens(paths, open_memory):
    shutil.copytree(FOLDER / "data", paths["data_dir"])
    shutil.copyfile(FOLDER / "test-key.txt", paths["key_file"])
    paths["key_file"].chmod(0o600)
    memory = await open_memory()
    bound = await memory.tokens.open(await memory.tokens.create("shop"))
    assert (await bound.observe(1, "I work as a nurse", create=True)).added
    assert "The program “shop” · learned from a message · app:shop" in readable_export(await memory.export(1), "en-US")


async def test_bad_names_places_and_subjects_are_refused(memory):
    bound = await memory.tokens.open(await memory.tokens.create("shop"))
    assert await refusal(memory.tokens.create("shop")) == "error-token-exists"
    assert await refusal(memory.tokens.revoke("Shop")) == "error-unknown-token"
    for name in ("", "a b", "a:b", "@everyone", "x" * 33, None):
        assert await refusal(memory.tokens.create(name)) == "error-bad-token-name"
    for places in (["DM"], ["app:"], ["app:a b"], ["app:`"], "app:shop", [""]):
        assert await refusal(memory.tokens.create("other", places=places)) == "error-bad-place"
    assert await refusal(memory.tokens.create("other", places=["everywhere"])) == "error-read-everywhere"
    assert await refusal(memory.tokens.create("other", user="")) == "error-bad-user"
    assert await refusal(bound.save(Server(1), "No spoilers")) == "error-beyond-reach"
    assert await refusal(bound.context([Server(1)])) == "error-beyond-reach"


@pytest.mark.parametrize(("consent", "is_sent"), [("ask", False), ("assume", True)])
async def test_a_newcomer_s_chat_goes_to_a_model_only_if_the_policy_assumes_consent(open_memory, consent, is_sent):
    with ModelServer() as server:
        memory = await open_memory(f'[model]\nconsent = "{consent}"', model="small", model_url=server.url)
        bound = await memory.tokens.open(await memory.tokens.create("shop"))
        assert (await bound.observe(SAM, "I live in Oslo", create=True)).added
    assert bool(server.requests) == ("send" in [entry.action for entry in await memory.access_log(SAM)]) == is_sent
