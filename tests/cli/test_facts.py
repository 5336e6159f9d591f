import json
import random
import stat
from datetime import datetime, timedelta

import pytest

from privmem.cli.terminal import printable
from tests.model_server import ModelServer

SERVER = "912345678901234567"


@pytest.mark.both_backends
def test_a_later_statement_replaces_an_earlier_one(cli):
    cli.ok("save", 42, "I live in Paris")
    change = cli.json("save", 42, "I live in Berlin")
    assert [[fact["text"] for fact in change[part]] for part in ("added", "removed")] == [
        ["I live in Berlin"],
        ["I live in Paris"],
    ]
    assert cli.texts(42) == ["I live in Berlin"]
    assert cli.texts(43) == []


def test_save_goes_to_dms_unless_told_and_says_where(cli):
    assert "in DMs only" in cli.ok("save", 42, "I keep bees")
    assert SERVER in cli.ok("save", 42, "Call me Sam", "--place", SERVER)
    assert cli.texts(42, "--place", SERVER) == ["Call me Sam"]


def test_a_sensitive_fact_leaves_dms_only_when_confirmed(cli):
    assert "in DMs only" in cli.ok("save", 42, "I have diabetes", "--place", SERVER)
    (fact,) = cli.json("show", 42)["facts"]
    assert "--confirm-sensitive" in cli.fails(3, "edit", 42, fact["id"], "--place", SERVER)
    cli.ok("edit", 42, fact["id"], "--place", SERVER, "--confirm-sensitive")
    assert cli.texts(42, "--place", SERVER) == ["I have diabetes"]


def test_ids_are_strings_in_json(cli):
    assert cli.json("save", 42, "I keep bees", "--place", SERVER)["added"][0]["place"] == SERVER
    assert cli.json("show", 42)["facts"][0]["place"] == SERVER
    assert cli.json("log", 42)["entries"][-1]["place"] == SERVER
    assert cli.json("settings", 42, "--default-place", SERVER)["default_place"] == SERVER


def test_text_can_come_from_standard_input_and_can_expire(cli):
    (fact,) = cli.json("save", 42, "-", "--expires", "12h", stdin="\ufeff我住在台北\r\n")["added"]
    assert fact["text"] == "我住在台北"
    assert datetime.fromisoformat(fact["expires_at"]) - datetime.fromisoformat(fact["said_at"]) == timedelta(hours=12)


def test_edit_undo_and_bring_back(cli):
    cli.ok("save", 42, "I live in Paris")
    cli.ok("save", 42, "I live in Berlin")
    cli.ok("undo", 42)
    assert cli.texts(42) == ["I live in Paris"]
    cli.ok("save", 42, "I live in Oslo")
    (restored,) = cli.json("bring-back", 42, cli.json("show", 42)["retired"][0]["id"])["added"]
    assert cli.texts(42) == ["I live in Paris"]
    cli.ok("edit", 42, restored["id"], "I live in Lyon")
    assert cli.texts(42) == ["I live in Lyon"]


def test_forget_by_id_place_and_topic(cli):
    (fact,) = cli.json("save", 42, "I keep bees")["added"]
    for text, place in (("Call me Sam", SERVER), ("I play chess", "dm"), ("I grow tulips", "dm")):
        cli.ok("save", 42, text, "--place", place)
    cli.ok("forget", 42, fact["id"])
    cli.ok("forget", 42, "--place", SERVER, "--yes")
    declined = cli("forget", 42, "--topic", "chess", stdin="no\n")
    assert (declined.status, "I play chess" in declined.err) == (3, True)
    assert cli.texts(42) == ["I play chess", "I grow tulips"]
    cli.ok("forget", 42, "--topic", "chess", stdin="yes\n")
    assert cli.texts(42) == ["I grow tulips"]


def test_forgetting_a_topic_takes_every_match_however_many(cli):
    rng = random.Random(1)
    notes = [f"- My chess opening {''.join(rng.choices('bcdfghjklmnpqrstvwxz', k=9))} wins" for _ in range(130)]
    cli.ok("import", "-", "--user", 42, stdin="\n".join(notes))
    assert len(cli.texts(42)) == 130
    cli.ok("forget", 42, "--topic", "chess", "--yes")
    assert cli.texts(42) == []


@pytest.mark.parametrize(
    "words", [("import", "-", "--user"), ("context", "--place", "dm"), ("tokens", "create", "a", "--user"), ("show",)]
)
def test_a_pasted_mention_is_never_taken_for_an_id(cli, words):
    assert "digits" in cli.fails(3, *words, "<@100000000000000001>", stdin="I keep bees")
    assert cli.json("stats")["people"] == 0


def test_a_shared_fact_is_reworded_brought_back_and_undone(cli):
    shared = ("--scope", "server")
    (old,) = cli.json("save", SERVER, "I live in Paris", *shared)["added"]
    cli.ok("save", SERVER, "I moved to Berlin", *shared)
    (back,) = cli.json("bring-back", SERVER, old["id"], *shared)["added"]
    cli.ok("edit", SERVER, back["id"], "I live in Lyon", *shared)
    cli.ok("save", SERVER, "No spoilers", *shared)
    cli.ok("undo", SERVER, *shared)
    assert cli.texts(SERVER, *shared) == ["I live in Lyon"]


def test_a_named_place_is_not_called_a_server(cli):
    assert "may use this in app:shop and in DMs." in cli.ok("save", 42, "I keep bees", "--place", "app:shop")


def test_forget_needs_exactly_one_way_to_choose(cli):
    cli.ok("save", 42, "I keep bees")
    cli.fails(2, "forget", 42)
    cli.fails(2, "forget", 42, "abc", "--place", "dm", "--yes")
    cli.fails(3, "forget", 42, "--topic", "", "--yes")
    assert cli.texts(42) == ["I keep bees"]


def test_search_and_context_keep_to_the_place(cli):
    cli.ok("save", 42, "I keep bees")
    cli.ok("save", 42, "I paint bees", "--place", SERVER)
    cli.ok("save", SERVER, "No spoilers here", "--scope", "server")
    assert len(cli.json("search", 42, "bees")["facts"]) == 2
    assert [fact["text"] for fact in cli.json("search", 42, "bees", "--place", SERVER)["facts"]] == ["I paint bees"]
    assert cli.json("search", 42, "bees", "--kind", "name")["facts"] == []
    block = cli.ok("context", 42, 43, "--place", SERVER)
    assert ("I paint bees" in block, "No spoilers here" in block, "I keep bees" in block) == (True, True, False)


def test_the_member_sees_the_operator_in_their_log(cli):
    cli.ok("save", 42, "I keep bees")
    cli.ok("export", 42)
    entries = cli.json("log", 42)["entries"]
    assert [(entry["action"], entry["role"]) for entry in entries] == [("export", "operator"), ("save", "operator")]


def test_pause_stops_saves_and_names_the_way_out(cli):
    cli.ok("pause", 42)
    assert "privmem resume" in cli.fails(3, "save", 42, "I keep bees")
    assert "Paused" in cli.ok("show", 42)
    cli.ok("resume", 42)
    cli.ok("save", 42, "I keep bees")


def test_settings_change_only_what_is_given(cli):
    assert cli.json("settings", 42)["has_record"] is False
    cli.ok("settings", 42, "--retention", "90d", "--default-place", "everywhere")
    held = cli.json("settings", 42, "--default-place", "default")
    assert (held["retention_days"], held["default_place"]) == (90, None)


def test_settings_tell_a_refusal_of_learning_from_no_answer(cli):
    cli.ok("save", 42, "I keep bees")
    assert "Learning from chat  not answered\n" in cli.ok("settings", 42)
    assert cli.json("settings", 42)["learning_chosen"] is False
    assert "Learning from chat  no\n" in cli.ok("settings", 42, "--learning", "no")
    assert cli.json("settings", 42)["learning_chosen"] is True


def test_the_model_merges_only_with_consent(cli, monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("PRIVMEM_MODEL", "merger")
        monkeypatch.setenv("PRIVMEM_MODEL_URL", server.url)
        assert cli.json("save", 42, "I live in Paris")["merged_by"] == "rules"
        cli.ok("settings", 42, "--model-consent", "yes")
        assert cli.json("settings", 42)["model_consent"] is True
        assert cli.json("save", 42, "I live in Berlin")["merged_by"] == "model"


def test_an_export_is_private_and_never_overwrites(cli, tmp_path):
    cli.ok("save", 42, "I keep bees")
    file = tmp_path / "export.json"
    cli.ok("export", 42, "-o", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    cli.fails(3, "export", 43, "-o", file)
    cli.fails(4, "export", 42, "-o", tmp_path / "missing" / "export.json")
    cli.ok("import", file, "--user", 44)
    assert cli.texts(44) == ["I keep bees"]
    assert "I keep bees" in cli.ok("export", 42, "--readable", "--locale", "ja")


HOSTILE = "I like \x1b[2J\x1b]0;title\x07 [red]tea[/red] \x9b31m :smile: \u202e\rand\nBackground"


@pytest.mark.parametrize(
    "command",
    [
        ("show",),
        ("show", "--json"),
        ("search", "tea"),
        ("export",),
        ("export", "--readable"),
        ("forget", "--topic", "tea"),
    ],
)
def test_a_members_text_stays_text(cli, command):
    cli.ok("import", "-", "--user", 42, stdin=_export_holding(cli, HOSTILE))
    ran = cli(command[0], 42, *command[1:])
    printed = ran.out + ran.err
    assert "[red]tea[/red]" in printed
    assert ":smile:" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e\r")


def _export_holding(cli, text):
    cli.ok("save", 1, "placeholder")
    export = cli.json("export", 1)
    export["facts"][0]["text"] = text
    return json.dumps(export)


def test_escaping_loses_nothing_in_json(cli):
    cli.ok("import", "-", "--user", 42, stdin=_export_holding(cli, HOSTILE))
    assert cli.texts(42) == [HOSTILE]
    assert cli.json("export", 42)["facts"][0]["text"] == HOSTILE


def test_any_text_prints_as_one_line_without_controls():
    rng = random.Random(1)
    for _ in range(500):
        text = "".join(chr(rng.choice([rng.randrange(0xA0), rng.randrange(0x2000, 0x2070)])) for _ in range(20))
        line = printable(text)
        assert line.splitlines() == [line]
        assert all(" " <= character < "\x7f" or character >= "\xa0" for character in line)
        assert json.loads(printable(json.dumps(text, ensure_ascii=False))) == text
