import json
import os
import pty
from contextlib import suppress

import pytest

from privmem import Memory, StoreUnavailable
from tests.transfer.samples import pigpig

ALICE, BOB, LURKER = "100000000000000001", "100000000000000002", "100000000000000003"


@pytest.fixture
def source(tmp_path):
    users = [
        (ALICE, "[]", "Prefers short answers.", "Keeps bees.", None),
        (BOB, "[]", None, "Plays chess.\nMy password is hunter2!9", None),
        (LURKER, '["Lurker"]', None, None, None),
    ]
    knowledge = [("guild", "7", "Tuesday is soup day.", None), ("channel", "8", "No spoilers here.", None)]
    pigpig(tmp_path / "procedural.db", users, knowledge).close()
    return tmp_path / "procedural.db"


@pytest.mark.both_backends
def test_people_go_to_the_place_and_knowledge_to_its_own(cli, source):
    printed = cli.ok("import", source, "--place", 5)
    for expected in ("1  holds a password", "1  a row with no memory", "still exists, unencrypted"):
        assert expected in printed
    assert cli.texts(ALICE, "--place", 5) == ["Prefers short answers.", "Keeps bees."]
    block = cli.ok("context", ALICE, "--place", 7, "--channel", 8)
    assert ("soup day" in block, "No spoilers" in block, "bees" in block) == (True, True, False)
    assert cli.texts(7, "--scope", "server") == ["Tuesday is soup day."]


def test_a_dry_run_counts_the_same_and_a_second_run_adds_nothing(cli, source):
    assert cli.json("import", source, "--place", "dm", "--dry-run")["added"] == 5
    assert cli.json("stats")["people"] == 0
    assert [cli.json("import", source, "--place", "dm")["added"] for _ in range(2)] == [5, 0]


def test_one_persons_refusal_does_not_stop_the_rest(cli, source):
    cli.ok("pause", ALICE)
    ran = cli("import", source, "--place", "dm", "--json")
    assert (ran.status, ran.json["people"], list(ran.json["refused"].values())) == (7, 1, [1])
    assert (cli.texts(ALICE), cli.texts(BOB)) == ([], ["Plays chess."])


def test_more_people_than_callers_are_all_imported(cli, tmp_path):
    rows = [{"id": str(n), "memory": f"Owns {n} kites", "user_id": str(int(ALICE) + n)} for n in range(150)]
    (dump := tmp_path / "dump.json").write_text(json.dumps({"results": rows}))
    cli.ok("import", dump, "--place", "everywhere")
    assert cli.json("stats")["people"] == 150


def test_a_bad_place_or_file_imports_nothing(cli, source, tmp_path):
    cli.fails(3, "import", source, "--place", "here")
    cli.fails(4, "import", tmp_path / "missing.db", "--place", "dm")
    cli.fails(4, "import", tmp_path, "--user", ALICE)
    assert cli.json("stats")["people"] == 0


def test_a_members_list_is_previewed_then_imported_for_dms(cli):
    listed = "- I keep bees\n- I play chess\n"
    assert "I play chess" in cli.ok("import", "-", "--user", ALICE, "--dry-run", stdin=listed)
    assert cli.texts(ALICE) == []
    assert [fact["place"] for fact in cli.json("import", "-", "--user", ALICE, stdin=listed)["added"]] == ["dm", "dm"]


def test_a_terminal_gets_a_progress_bar(cli, source, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    process = cli.start("import", str(source), "--place", "dm", "--json", stderr=terminal)
    os.close(terminal)
    drawn = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as reader:  # noqa: PTH123
        while more := reader.read(4096):
            drawn += more
    assert b"4/4" in drawn
    assert json.loads(process.communicate()[0])["added"] == 5


def test_a_failing_store_stops_the_import_with_one_line(cli, source, monkeypatch):
    async def full(*_, **__):
        raise StoreUnavailable("error-disk-full")

    monkeypatch.setattr(Memory, "import_", full)
    assert "stopped part way" in cli.fails(5, "import", source, "--place", "dm")
