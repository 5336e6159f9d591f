import pytest

from privmem import Memory, StoreUnavailable
from tests.postgres import PASSWORD

ALICE, BOB, KEPT = "100000000000000001", "100000000000000002", "100000000000000003"


@pytest.fixture
def three(cli):
    for user in (ALICE, BOB, KEPT):
        cli.ok("save", user, "I keep bees")


@pytest.mark.parametrize("answer", ["", "\n", "no\n", "yesterday\n"])
def test_nobody_is_erased_without_a_yes(cli, answer):
    cli.ok("save", ALICE, "I keep bees")
    ran = cli("erase", ALICE, stdin=answer)
    assert (ran.status, "--yes" in ran.err) == (3, True)
    assert cli.texts(ALICE) == ["I keep bees"]


@pytest.mark.both_backends
def test_a_receipt_can_be_verified_later(cli, three):
    receipt = cli.json("erase", ALICE, stdin="yes\n")
    assert (receipt["existed"], cli.texts(ALICE), cli.texts(BOB)) == (True, [], ["I keep bees"])
    assert cli.json("verify", receipt["id"])["erased_at"] == receipt["erased_at"]
    cli.fails(7, "verify", "0" * 32)
    cli.fails(7, "verify", "not a receipt")


@pytest.mark.parametrize(
    "content",
    [
        f"{ALICE}\n{BOB}\n7\n",
        f"\ufeff# Asked by mail\r\n\r\n {ALICE} \r\n{BOB}\r\n{ALICE}\r\n7",
        f'"{ALICE}",\n"{BOB}",\n,\n7,\n',
    ],
)
def test_a_file_of_ids_reads_the_same_however_it_was_saved(cli, three, tmp_path, content):
    (file := tmp_path / "ids.txt").write_bytes(content.encode())
    ran = cli("erase", "--file", file, "--yes", "--json")
    receipts = ran.json["receipts"]
    assert (ran.status, "1 of these ids" in ran.err, receipts[2]["id"]) == (8, True, None)
    assert [(receipt["user"], receipt["existed"]) for receipt in receipts] == [(ALICE, True), (BOB, True), ("7", False)]
    assert cli.json("stats")["people"] == 1


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (f"{ALICE}\n{BOB},Bob\n".encode(), "line 2 holds more"),
        (f"{ALICE}\n{BOB} {KEPT}\n".encode(), "line 2 holds more"),
        (f"{ALICE}\n<@{BOB}>\n".encode(), "line 2 holds more"),
        (f"{ALICE}\n1.00000E+17\n".encode(), "spreadsheet"),
        (f"{ALICE}\n1E+17\n".encode(), "spreadsheet"),
        (f"{ALICE}\n{'9' * 300}\n".encode(), "line 2 is not an id"),
        (f"{ALICE}\n".encode("utf-16"), "UTF-8"),
        (b"\n# Nobody\n", "no ids"),
    ],
)
def test_a_doubtful_file_erases_nobody(cli, three, content, says):
    line = cli.fails(3, "erase", "--file", "-", "--yes", stdin=content)
    assert says in line
    assert BOB not in line
    assert cli.json("stats")["people"] == 3


def test_an_erasure_holds_for_the_backups_at_once(cli, three, tmp_path):
    archive = cli.json("backup", tmp_path / "backups")["archive"]
    assert "Erased: 1." in cli.ok("erase", "--file", "-", "--yes", stdin=ALICE)
    elsewhere = ("--data-dir", tmp_path / "restored")
    assert cli.json(*elsewhere, "restore", archive)["erased"] == 1
    assert cli.json(*elsewhere, "show", ALICE)["facts"] == []


def test_a_mention_gets_no_receipt_that_says_nothing_was_held(cli, three):
    assert "digits" in cli.fails(3, "erase", f"<@{ALICE}>", "--yes")


@pytest.mark.both_backends
def test_finding_nobody_gets_no_receipt_and_names_the_store(cli, three, paths):
    line = cli.fails(8, "erase", "alice", "--yes")
    database = paths.get("database_url", "").rpartition("/")[2]
    assert (database or str(paths["data_dir"])) in line
    assert "alice" not in line
    assert PASSWORD not in line
    result = cli("erase", "alice", "--yes", "--json").json
    assert (result["existed"], result["id"], result["store"] in line) == (False, None, True)


def test_forgetting_and_pausing_hold_for_the_backups_at_once(cli, three, tmp_path):
    archive = cli.json("backup", tmp_path / "backups")["archive"]
    cli.ok("forget", ALICE, "--place", "dm", "--yes")
    cli.ok("pause", BOB)
    elsewhere = ("--data-dir", tmp_path / "restored")
    cli.ok(*elsewhere, "restore", archive)
    assert (cli.json(*elsewhere, "show", ALICE)["facts"], cli.json(*elsewhere, "show", BOB)["paused"]) == ([], True)


def test_receipts_are_printed_even_if_the_store_then_fails(cli, three, monkeypatch):
    async def full(_):
        raise StoreUnavailable("error-disk-full")

    monkeypatch.setattr(Memory, "update_ledgers", full)
    ran = cli("erase", ALICE, "--yes", "--json")
    assert (ran.status, ran.json["existed"], "disk is full" in ran.err) == (7, True, True)
