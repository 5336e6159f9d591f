import json
from datetime import UTC, datetime

import pytest

from privmem import MAX_IMPORT_BYTES
from privmem.errors import Refused
from privmem.transfer.member import read_member_file
from privmem.transfer.statements import Statement
from privmem.wording import LOCALES
from tests.transfer import samples
from tests.transfer.samples import ALICE, BOB, export, exported_fact, memory_row

MAY_DAY = datetime(2026, 5, 1, 9, 30, tzinfo=UTC)


def texts(data):
    return [statement.text for statement in read_member_file(data).statements]


ROW = memory_row("Keeps bees")


@pytest.mark.parametrize(
    "document",
    [
        {"results": [ROW]},
        {"results": [ROW], "relations": [{"source": "a"}]},
        [ROW | {"created_at": "2026-05-01T02:30:00-07:00"}],
        ROW,
        {"results": [{"memory": "Keeps bees", "createdAt": "2026-05-01T09:30:00.000Z"}]},
        {"results": [ROW | {"created_at": "2020-01-01", "updated_at": "2026-05-01 09:30:00"}]},
        {"count": 1, "next": None, "results": [ROW | {"user_id": None, "created_at": 1777627800000}]},
        {"status": "success", "scope": {"user_id": ALICE}, "count": 1, "data": [ROW]},
        {"memories": [{"content": "Keeps bees", "state": "active", "created_at": "2026-05-01T09:30:00"}]},
    ],
)
def test_each_shape_of_mem0_gives_the_text_and_its_time(document):
    assert read_member_file(json.dumps(document)).statements == [Statement("Keeps bees", MAY_DAY)]


def test_mem0_as_json_lines_or_markdown_or_fenced():
    lines = "\n".join(json.dumps(memory_row(text)) for text in ("Keeps bees", "Plays the oboe"))
    for data in (lines, samples.MEM0_MARKDOWN, f"Here you are:\n```json\n{lines}\n```\nAnything else?"):
        assert texts(data) == ["Keeps bees", "Plays the oboe"]
        assert read_member_file(data).statements[0].said_at == MAY_DAY


def test_what_the_member_did_not_say_or_took_back_is_counted_and_left_out():
    rows = [
        memory_row("Lives at the fair", expiration_date="2026-06-30"),
        memory_row("Try yoga", role="assistant"),
        memory_row("Try tea", attributedTo="assistant"),
        memory_row("Try golf", metadata={"attributed_to": "assistant"}),
        {"content": "Owns a boat", "state": "deleted"},
        memory_row("Is away", expiration_date="soon"),
        memory_row(None),
        7,
    ]
    batch = read_member_file(json.dumps(rows))
    assert batch.statements == [Statement("Lives at the fair", MAY_DAY, expires_at=datetime(2026, 7, 1, tzinfo=UTC))]
    assert batch.skipped == {"skip-assistant": 3, "skip-withdrawn": 1, "skip-bad-expiry": 1, "skip-unreadable": 2}


def test_claudes_memories_lose_their_headings_and_keep_their_prose():
    assert texts(samples.CLAUDE) == [
        "Runs a bakery.",
        "Opens at six.",
        "Took up chess.",
        "Is writing a cookbook",
        "Likes rye",
    ]


def test_privmems_export_keeps_every_field_of_a_fact():
    later = "2026-05-01T09:30:00Z"
    fact = exported_fact("A. B.\n- C", kind="name", expires_at=later, repeated_at=later, sensitive=True)
    fact |= {"id": "a1", "hidden_by": ["b2"]}
    old = exported_fact("Old", place="dm", retired_at=later) | {"id": "c3"}
    live, retired = read_member_file(export([fact], [old])).statements
    said_at = datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC)
    assert live == Statement(
        "A. B.\n- C",
        said_at,
        42,
        MAY_DAY,
        "name",
        sensitive=True,
        whole=True,
        repeated_at=MAY_DAY,
        id="a1",
        hidden_by=("b2",),
    )
    assert retired == Statement("Old", said_at, "dm", kind="background", whole=True, retired_at=MAY_DAY, id="c3")


SAVED_AS = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: f"\n\n{text}".encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "colour codes": lambda text: f"\x1b[32m{text}\x1b[0m",
    "a stray NUL": lambda text: f"{text}\x00",
    "a title": lambda text: f"My saved memories\n\n{text}",
    "a heading": lambda text: f"# Notes\n{text}",
    "a code fence": lambda text: f"```\n{text.strip()}\n```",
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", samples.MEMBER_FILES)
def test_a_file_as_people_save_it_reads_like_a_clean_one(name, saved_as):
    clean = samples.MEMBER_FILES[name]
    assert read_member_file(SAVED_AS[saved_as](clean)) == read_member_file(clean)


REFUSALS = [
    ("import-too-large", b"a" * (MAX_IMPORT_BYTES + 1)),
    ("import-too-large", "字" * (MAX_IMPORT_BYTES // 2)),
    ("import-too-many", "zebrafish\n" * 20_001),
    ("import-too-many", json.dumps(["zebrafish"] * 20_001)),
    ("import-too-deep", "[" * 100_000),
    ("import-too-deep", '{"results": [{"memory": "zebrafish", "metadata": ' + "[" * 40 + "]" * 40 + "}]}"),
    ("import-not-text", b"\x89PNG\r\n\x1a\n\x00\x00zebrafish"),
    ("import-not-text", b"SQLite format 3\x00zebrafish" + bytes(99)),
    ("import-not-text", None),
    ("import-archive", b"PK\x03\x04zebrafish"),
    ("import-encoding", "zebrafish 喜歡烏龍茶".encode("big5")),
    ("import-broken-json", '{"results": [\n{"memory": "zebrafish"'),
    ("import-broken-json", "{'results': [{'memory': 'zebrafish'}]}"),
    ("import-unknown-shape", '{"zebrafish": 1}'),
    ("import-unknown-shape", '[{"role": "user", "content": "zebrafish"}]'),
    ("import-unknown-shape", "[1, 2, 3]"),
    ("import-unknown-shape", "<!DOCTYPE html>\n<p>zebrafish</p>"),
    ("import-unknown-shape", "id,memory,user_id\n1,zebrafish,2\n"),
    ("import-unknown-shape", "zebrafish " * 20_001),
    ("import-empty", b""),
    ("import-empty", "# zebrafish\n\n---\n"),
    ("import-many-people", json.dumps([memory_row("zebrafish", ALICE), memory_row("Keeps bees", BOB)])),
    ("import-many-people", json.dumps([{"conversations_memory": "zebrafish", "account_uuid": n} for n in "ab"])),
    ("import-readable-copy", "\ufeff# privmem\r\n\r\n- zebrafish"),
    ("import-newer-version", export([exported_fact("zebrafish")], version=2)),
    ("import-damaged-export", export([exported_fact("A", kind="zebrafish")])),
    ("import-damaged-export", export([exported_fact("A", place="zebrafish")])),
    ("import-damaged-export", export([exported_fact("zebrafish", said_at="0001-01-01T00:00:00+09:00")])),
]


@pytest.mark.parametrize(("code", "data"), REFUSALS, ids=[code for code, _ in REFUSALS])
def test_a_file_that_cannot_be_read_is_refused_with_the_cause_and_none_of_its_text(code, data):
    with pytest.raises(Refused) as caught:
        read_member_file(data)
    refusal = caught.value
    assert (refusal.code, refusal.__context__) == (code, None)
    messages = {refusal.message(locale) for locale in LOCALES}
    assert len(messages) == len(LOCALES)
    assert "zebrafish" not in repr(messages)


def test_broken_json_names_its_line():
    with pytest.raises(Refused, match="at line 3;"):
        read_member_file('{"results": [\n{"memory": "a"},\n{"memory" "b"}]}')
