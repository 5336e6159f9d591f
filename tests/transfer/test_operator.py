import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from privmem.errors import SetupError
from privmem.transfer.operator import open_source
from privmem.wording import LOCALES, say
from tests.transfer.samples import ALICE, BOB, memory_row, pigpig

NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)
PROFILE = (
    ALICE,
    f'["Ali", "小艾", "User_{ALICE}", "Ali"]',
    "Likes short answers.",
    "Keeps bees.",
    "2026-01-05T12:00:00",
)
PROFILE_TEXTS = ["Likes short answers.", "Keeps bees.", "I go by Ali", "I go by 小艾"]


def read(path):
    with open_source(path) as source:
        found = {(holder, key): [statement.text for statement in batch.statements] for holder, key, batch in source}
        assert source.total == len(found)
        assert all(say(locale, reason) for reason in source.skipped for locale in LOCALES)
        return found, source


def test_pigpig_gives_people_with_memory_and_shared_knowledge(tmp_path):
    knowledge = [
        ("guild", "42", "### Memes & Inside Jokes\n- Tuesday is soup day\n### General Info\nFounded in 2020.", None),
        ("channel", "42", "No spoilers here.", None),
        ("thread", "43", "Unknown kind.", None),
    ]
    pigpig(tmp_path / "p.db", [PROFILE, (BOB, '["Lurker"]', None, "", None)], knowledge).close()
    found, source = read(tmp_path / "p.db")
    assert found == {
        ("person", ALICE): PROFILE_TEXTS,
        ("server", "42"): ["Tuesday is soup day", "Founded in 2020."],
        ("channel", "42"): ["No spoilers here."],
    }
    assert source.skipped == {"skip-no-memory": 1, "skip-no-owner": 1}
    statements = next(iter(source))[2].statements
    assert [(s.kind, s.replaces_nothing, s.said_at) for s in statements[:3]] == [
        ("preference", False, NOON),
        ("background", False, NOON),
        ("name", True, NOON),
    ]


def test_pigpigs_source_tags_are_dropped_and_what_was_told_in_a_dm_stays_there(tmp_path):
    background = (
        'Keeps bees [source: server "Hive" id=42]\n'
        "Plans to resign [source: server id=42] [source: direct message]\n"
        "Reads Woolf [source: her blog]"
    )
    pigpig(tmp_path / "p.db", [(ALICE, None, None, background, None)]).close()
    ((_, _, batch),) = read(tmp_path / "p.db")[1]
    assert [(s.text, s.place) for s in batch.statements] == [
        ("Keeps bees", None),
        ("Reads Woolf [source: her blog]", None),
        ("Plans to resign", "dm"),
    ]


@pytest.mark.parametrize(
    ("names", "created_at", "expected"),
    [('"Ali"', "2026-01-05 12:00:00", "Ali"), ("Ali", 1767614400, "Ali"), ("[GG] Ali", 1767614400.0, "[GG] Ali")],
)
def test_pigpigs_older_spellings_of_names_and_times(tmp_path, names, created_at, expected):
    pigpig(tmp_path / "p.db", [(ALICE, names, None, "Keeps bees.", created_at)]).close()
    with open_source(tmp_path / "p.db") as source:
        ((_, _, batch),) = source
    assert [(s.text, s.said_at) for s in batch.statements] == [("Keeps bees.", NOON), (f"I go by {expected}", NOON)]


def test_pigpig_version_2(tmp_path):
    with closing(sqlite3.connect(tmp_path / "memory.db")) as database, database:
        database.execute("CREATE TABLE users (user_id, display_name, created_at, last_active, user_data, preferences)")
        rows = [
            (
                int(ALICE),
                "Ali",
                None,
                None,
                "Keeps bees.",
                '{"reply_style": "short", "topics": ["go", "tea"], "x": null}',
            ),
            (BOB, "Lurker", None, None, None, "{}"),
        ]
        database.executemany("INSERT INTO users VALUES (?, ?, ?, ?, ?, ?)", rows)
    found, source = read(tmp_path / "memory.db")
    assert found == {("person", ALICE): ["reply style: short", "topics: go, tea", "Keeps bees.", "I go by Ali"]}
    assert source.skipped == {"skip-no-memory": 1}


@pytest.mark.parametrize("copied", [None, ("-wal", "-shm"), ("-wal",), ()], ids=["running", "all", "wal", "stopped"])
def test_the_wal_is_read_and_no_file_is_changed_or_made(tmp_path, copied):
    live, folder = tmp_path / "p.db", tmp_path / "a copy? #1"
    folder.mkdir()
    with closing(pigpig(live, [PROFILE])) as database:
        if copied == ():
            database.close()
        for suffix in ("", *(copied or ())):
            shutil.copy(f"{live}{suffix}", folder)
        path = live if copied is None else folder / "p.db"
        # The running bot's own connection, in this process, marks its readers in the -shm file.
        files = [file for file in path.parent.glob("p.db*") if copied is not None or not file.name.endswith("shm")]
        before = set(path.parent.iterdir()), [file.read_bytes() for file in files]
        assert read(path)[0] == {("person", ALICE): PROFILE_TEXTS}
        assert (set(path.parent.iterdir()), [file.read_bytes() for file in files]) == before


def test_a_mem0_dump_is_grouped_by_user(tmp_path):
    rows = [memory_row("A"), memory_row("B", int(BOB)), memory_row("C"), memory_row("D", None), memory_row("E", "sam")]
    (tmp_path / "dump.json").write_text(json.dumps({"results": rows}), encoding="utf-16")
    found, source = read(tmp_path / "dump.json")
    assert found == {("person", ALICE): ["A", "C"], ("person", BOB): ["B"], ("person", "sam"): ["E"]}
    assert source.skipped == {"skip-no-owner": 1}
    assert [warning.split(".")[0] for warning in source.warnings] == ["1 of the ids are not Discord ids"]


@pytest.mark.parametrize(
    ("rows", "wrapper", "warning"), [(20, {}, "probably cut short"), (7, {"count": 50}, "7 of the 50"), (21, {}, None)]
)
def test_a_dump_that_looks_cut_short_is_flagged(tmp_path, rows, wrapper, warning):
    (tmp_path / "dump.json").write_text(json.dumps({"results": [memory_row("A")] * rows} | wrapper))
    assert [warning in sentence for sentence in read(tmp_path / "dump.json")[1].warnings] == ([True] if warning else [])


def test_rows_of_dated_content_are_a_dump_too_but_a_chats_are_not(tmp_path):
    row = {"user_id": ALICE, "date": "2026-01-05", "content": "Keeps bees"}
    (tmp_path / "dump.json").write_text(json.dumps([row]))
    assert read(tmp_path / "dump.json")[0] == {("person", ALICE): ["Keeps bees"]}
    (tmp_path / "dump.json").write_text(json.dumps([row | {"role": "user"}]))
    with pytest.raises(SetupError, match="neither"):
        read(tmp_path / "dump.json")


def page(user, rows, **wrapper):
    return {"results": [memory_row("A", user)] * rows} | wrapper


@pytest.mark.parametrize(
    ("dump", "warning"),
    [
        ([page(ALICE, 20), page(BOB, 3)], "probably cut short"),
        ([memory_row("A", BOB)] + [memory_row("A")] * 100, "probably cut short"),
        ([page(ALICE, 4, count=9, next="2"), page(BOB, 9, count=9, next=None)], "4 of the 9"),
        ([page(ALICE, 20, count=23, next="2"), page(ALICE, 3, count=23, next=None)], None),
        ([page(ALICE, 7), page(BOB, 3)], None),
    ],
)
def test_each_page_and_each_persons_share_is_checked(tmp_path, dump, warning):
    (tmp_path / "dump.json").write_text(json.dumps(dump))
    found, source = read(tmp_path / "dump.json")
    assert sum(map(len, found.values())) == json.dumps(dump).count('"memory"')
    assert [warning in sentence for sentence in source.warnings] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"- zebrafish", "neither a PigPig database"),
        (b'{"results": [{"memory": "zebrafish"', "broken or cut off"),
        (b'{"results": [{"memory": "zebrafish"}]}', "has a user_id"),
        (b"SQLite format 3\x00zebrafish" + bytes(4096), "SQLITE_NOTADB"),
        ("CREATE TABLE history (old_memory, new_memory)", "members deleted"),
        ("CREATE TABLE users (name)", "no PigPig profiles"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_imported_names_the_cause(tmp_path, content, cause):
    path = tmp_path / "source"
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif content:
        with closing(sqlite3.connect(path)) as database:
            database.execute(content)
    with pytest.raises(SetupError, match=cause) as caught:
        read(path)
    assert "zebrafish" not in f"{caught.value!r} {caught.value.__context__!r}"
