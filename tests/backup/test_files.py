"""Whatever is wrong with an archive or a ledger, reading it ends in one clear refusal."""

import gzip
import io
import random
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Raw, msgpack

from privmem import Memory, SetupError
from privmem.backup import stream
from privmem.maintenance import Settings, inspect_archive
from privmem.vault.keyring import Keyring
from privmem.vault.root_key import make_key_file, read_root_key

SECRET, STORE_ID = bytes(32), bytes(16)


def mutated(content, chance):
    at, other = chance.randrange(len(content)), chance.randrange(len(content))
    return chance.choice(
        [
            content[:at],
            content[:at] + bytes([content[at] ^ 1 << chance.randrange(8)]) + content[at + 1 :],
            content[:at] + chance.randbytes(chance.randint(1, 40)) + content[at:],
            content[:at] + content[at + 1 :],
            content + content[other:],
        ]
    )


def written(items):
    stream.write(file := io.BytesIO(), "archive", STORE_ID, SECRET, items)
    return file.getvalue()


def read(path, content):
    path.write_bytes(content)
    found = stream.Stream(path, "archive", msgpack.Decoder(bytes))
    assert found.unlock([SECRET])
    return list(found)


@pytest.mark.parametrize("which", ["archive", "ledger"])
async def test_every_change_to_a_file_is_refused_in_bounded_memory(peopled, settings, folder, which):
    report = await peopled.backup(folder)
    path, chance = getattr(report, which), random.Random(1)
    content = path.read_bytes()
    tracemalloc.start()
    try:
        for _ in range(300):
            path.write_bytes(mutated(content, chance))
            with pytest.raises(SetupError):
                inspect_archive(settings, report.archive)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("which", ["archive", "ledger"])
async def test_nonsense_under_the_right_key_is_read_or_refused(peopled, settings, folder, which):
    report = await peopled.backup(folder)
    found = stream.Stream(getattr(report, which), which, msgpack.Decoder())
    secret = getattr(Keyring(read_root_key(settings), found.store_id), f"{which}_secret")
    assert found.unlock([secret])
    items, chance, refused = [msgpack.encode(item) for item in found], random.Random(2), 0
    for _ in range(300):
        spoiled, at = items.copy(), chance.randrange(len(items))
        spoiled[at] = chance.choice([mutated(items[at], chance), b"\xdd\xff\xff\xff\xff", b"\x91" * 100_000])
        with found.path.open("wb") as file:
            stream.write(file, which, found.store_id, secret, map(Raw, spoiled))
        try:
            inspect_archive(settings, report.archive)
        except SetupError:
            refused += 1
    assert refused > 200


@given(st.lists(st.sampled_from([0, 1, *range(stream.CHUNK_BYTES - 16, stream.CHUNK_BYTES - 6), 600_000]), max_size=3))
def test_items_of_any_size_come_back_across_chunk_boundaries(tmp_path, sizes):
    items = [bytes([number]) * size for number, size in enumerate(sizes)]
    assert read(tmp_path / "file", written(items)) == items


def test_whole_chunks_cannot_be_dropped_repeated_or_swapped(tmp_path):
    content = written([bytes(stream.CHUNK_BYTES - 9)] * 3)
    size = stream._SEALED_CHUNK_BYTES
    start = len(content) - 3 * size
    chunks = [content[at : at + size] for at in range(start, len(content), size)]
    assert len(read(tmp_path / "file", content[:start] + b"".join(chunks))) == 3
    for order in ([], [0], [0, 1], [0, 2], [1, 0, 2], [0, 0, 1, 2], [0, 1, 2, 2]):
        with pytest.raises(SetupError, match="damaged or cut short"):
            read(tmp_path / "file", content[:start] + b"".join(chunks[number] for number in order))


async def test_each_mix_up_is_named(peopled, settings, elsewhere, folder, tmp_path):
    report = await peopled.backup(folder)
    content = report.archive.read_bytes()
    for name, made in {"zipped": gzip.compress(content), "newer": content.replace(b"\n\x01", b"\n\x02", 1)}.items():
        (folder / name).write_bytes(made)
    make_key_file(tmp_path / "other.key")
    for given_settings, path, message in [
        (settings, folder, "is a folder"),
        (settings, folder / "absent", "There is no archive"),
        (settings, report.ledger, "not a privmem archive"),
        (settings, folder / "zipped", "unpack it first"),
        (settings, folder / "newer", "newer privmem"),
        (Settings.resolve(key_file=tmp_path / "other.key"), report.archive, "root key does not open"),
    ]:
        with pytest.raises(SetupError, match=message):
            inspect_archive(given_settings, path)

    async with Memory.open(**elsewhere, create=True) as other:
        foreign = (await other.backup(tmp_path / "foreign")).ledger.read_bytes()
    ours = report.ledger.read_bytes()
    for forged, message in [(foreign, "another store"), (ours[:32] + foreign[32:], "does not open the ledger")]:
        report.ledger.write_bytes(forged)
        with pytest.raises(SetupError, match=message):
            inspect_archive(settings, report.archive)
