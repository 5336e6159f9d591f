"""Damaged files give statements or a clear error, and nothing else.

For a longer run: python -m tests.transfer.test_fuzzing SECONDS [SEED]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import UTC
from pathlib import Path

import pytest

from privmem import MAX_IMPORT_BYTES
from privmem.errors import Refused, SetupError
from privmem.transfer.member import read_member_file
from privmem.transfer.operator import open_source
from privmem.transfer.statements import MAX_CHARS
from privmem.wording import say
from tests.transfer import samples

MEMORY_CAP = 768 * 1024 * 1024
SPLICES = [
    *(b"[", b"]", b"{", b"}", b'"', b"\\ud800", b"\n", b"\r", b"```", b"---\n", b"- ", b"**", b":", b"| ", b"# ", b" "),
    *(b"9" * 5000, b"\xff", b"\x00", b"[9999-12-31]", b"[0000]", "。①\u2028".encode(), b"null"),
]
VALUES = [None, True, -1, 10**30, 1e308, float("nan"), "", " ", "\ud800", "x" * 5000, [], {}, [[]], [None], {"a": []}]
VALUES += ["9999-12-31", "9999-12-31T23:59:59-09:00", "0001-01-01T00:00:00+09:00", "2026-01-05T12:00:00"]
KEYS = ["memory", "content", "state", "role", "user_id", "scope", "count", "expiration_date", "updated_at", "format"]


def damaged_bytes(chance, data):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        data[at : at + chance.choice([0, 0, 1, 9, 200])] = chance.choice([*SPLICES, b"", data[at // 2 : at]])
    return bytes(data)


def damaged_value(chance, value):
    if chance.random() < 0.06:
        return chance.choice(VALUES)
    if isinstance(value, dict):
        extra = {chance.choice(KEYS): chance.choice(VALUES)} if chance.random() < 0.3 else {}
        return {key: damaged_value(chance, item) for key, item in value.items() if chance.random() > 0.03} | extra
    return [damaged_value(chance, item) for item in value] if isinstance(value, list) else value


def damaged_file(chance):
    name, text = chance.choice(list(samples.MEMBER_FILES.items()))
    if name.endswith(".json") and chance.random() < 0.7:
        return json.dumps(damaged_value(chance, json.loads(text))).encode()
    return damaged_bytes(chance, text.encode())


def damaged_database(chance, database):
    data = bytearray(database)
    used = [offset for offset, byte in enumerate(database) if byte]
    for offset in chance.sample(used, chance.randint(1, 4)):
        data[offset] = chance.randrange(256)
    return data[: chance.choice([len(data)] * 9 + [chance.randrange(len(data))])]


def check(batch):
    assert all(say("en-US", reason) for reason in batch.skipped)
    for statement in batch.statements:
        assert statement.whole or 0 < len(statement.text) <= MAX_CHARS
        times = statement.said_at, statement.expires_at, statement.retired_at
        assert all(moment.tzinfo is UTC for moment in times if moment)


def fuzz(seed, rounds, folder):
    chance, outcomes = random.Random(seed), Counter()
    profile = samples.ALICE, '["Ali"]', '{"tone": ["dry"]}', "Keeps bees.", "2026-01-05 12:00:00"
    samples.pigpig(folder / f"{seed}.db", [profile], [("guild", "42", "### Lore\n- Soup day", 1767614400)]).close()
    database = (folder / f"{seed}.db").read_bytes()
    for number in range(rounds):
        data = damaged_file(chance)
        try:
            check(read_member_file(data))
            outcomes["read"] += 1
        except Refused as refusal:
            outcomes[refusal.code] += bool(refusal.message())
        (folder / "source").write_bytes(data if number % 4 else damaged_database(chance, database))
        try:
            with open_source(folder / "source") as source:
                for _, _, batch in source:
                    check(batch)
            outcomes["opened"] += 1
        except SetupError:
            outcomes["not opened"] += 1
    return outcomes


def test_damaged_files_are_read_or_refused(tmp_path):
    outcomes = fuzz(1, 800, tmp_path)
    assert min(outcomes[name] for name in ("read", "opened", "not opened", "import-broken-json")) > 20


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_the_largest_files_are_read_or_refused_within_a_memory_cap():
    command = [sys.executable, "-m", "tests.transfer.test_fuzzing", "0"]
    assert subprocess.run(command, cwd=Path(__file__).parents[2], check=False, timeout=120).returncode == 0


def main(seconds, seed=0):
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    outcomes, deadline = Counter(), time.monotonic() + seconds
    for opening, unit in [
        ("", "a"),
        ("", "a\n"),
        ("", " "),
        ("", "```\n"),
        ("", "{}"),
        ("[", "[],"),
        ("", "---\nid: 1\n"),
        ("", "- "),
        ("", "A. Bc. "),
        ("", "|a" * 250 + "\n" + "|-" * 250 + "\n" + "|a\n" * 250 + "end\n"),
        ("", "- " * 15 + "a" * 300 + "\n"),
    ]:
        try:
            check(read_member_file(opening + unit * (MAX_IMPORT_BYTES // len(unit) - 1)))
        except Refused as refusal:
            outcomes[refusal.code] += 1
    with tempfile.TemporaryDirectory() as folder:
        while time.monotonic() < deadline:
            outcomes += fuzz(seed := seed + 1, 2000, Path(folder))
    print(dict(outcomes))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
