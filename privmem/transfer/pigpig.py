"""PigPig's SQLite databases: `procedural.db` from version 3, and `memory.db` from 2.4 to 2.7."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from msgspec import structs

from privmem.errors import Refused, SetupError
from privmem.records.facts import DM, Kind, Place
from privmem.transfer.decoding import read_time
from privmem.transfer.entries import read_entries
from privmem.transfer.markdown import read_tree
from privmem.transfer.statements import Batch, Holder, Statement

# Id, time, names, preferences, background.
_VERSION_3 = ("discord_id", "created_at", "display_names", "procedural_memory", "user_background")
_VERSION_2 = ("user_id", "created_at", "display_name", "preferences", "user_data")
_KNOWLEDGE = ("target_type", "target_id", "content", "updated_at")
_HOLDERS: dict[str | None, Holder] = {"guild": "server", "channel": "channel"}

_HISTORY = "This is mem0's history.db, which holds text that members deleted. Import the JSON from get_all instead."
_NO_PROFILES = (
    "This database holds no PigPig profiles. Import data/memory/procedural.db (memory.db before version 3), "
    "with its -wal file beside it if there is one."
)
_STAND_IN_NAME = r"User_\d+"
_LONGEST_NAME = 100
_SOURCE_TAG = re.compile(r" ?\[source: (?:direct message|server [^\[\]\n]{1,200})\]")
_TOLD_IN_DM = re.compile(r"^.*\[source: direct message\].*$", re.MULTILINE)


def read_pigpig(path: Path) -> list[tuple[Holder, str | None, Batch]]:
    """Reads in one transaction, so a running bot's database gives one moment's state."""
    try:
        with closing(_connect(path.resolve())) as database:
            database.execute("BEGIN")
            return list(_read(database))
    except sqlite3.Error as error:
        # Its message may quote the file.
        cause = error.sqlite_errorname
    except UnicodeDecodeError:
        cause = "SQLITE_CORRUPT"
    raise SetupError(
        f"The database {path} cannot be read ({cause}). Stop PigPig and copy it again, with its -wal file."
    )


def _connect(path: Path) -> sqlite3.Connection:
    """Changes and creates no file. Plain `mode=ro` would leave a `-wal` and a `-shm` file behind."""
    has_log, has_index, has_journal = (Path(f"{path}-{suffix}").exists() for suffix in ("wal", "shm", "journal"))
    private_index = has_log and not has_index
    if private_index:
        options = f"vfs={'win32' if os.name == 'nt' else 'unix'}-none"
    else:
        options = "readonly_shm=1" if has_log or has_journal else "immutable=1"
    database = sqlite3.connect(f"{path.as_uri()}?mode=ro&{options}", uri=True, isolation_level=None)
    # Bytes that are not UTF-8 stay recognisable, so screening skips that one statement.
    database.text_factory = lambda data: data.decode(errors="surrogateescape")
    if private_index:
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def _read(database: sqlite3.Connection) -> Iterator[tuple[Holder, str | None, Batch]]:
    layout = next((layout for layout in (_VERSION_3, _VERSION_2) if _has(database, "users", layout)), None)
    if layout is None:
        raise SetupError(_HISTORY if _has(database, "history", ("old_memory", "new_memory")) else _NO_PROFILES)
    for user_id, created_at, names, preferences, background in _rows(database, "users", layout):
        said_at = read_time(created_at)
        batch = _batch(said_at, *_by_place(preferences, "preference"), *_by_place(background, "background"))
        # Everyone who ever posted has a row and names. Only those with memory asked to be remembered.
        if batch.statements:
            batch.statements += _names(names, said_at)
        yield "person", user_id, batch
    if _has(database, "knowledge", _KNOWLEDGE):
        for target, target_id, content, updated_at in _rows(database, "knowledge", _KNOWLEDGE):
            batch = _batch(read_time(updated_at), (content or "", None, None))
            yield _HOLDERS.get(target, "server"), target_id if target in _HOLDERS else None, batch


def _has(database: sqlite3.Connection, table: str, columns: tuple[str, ...]) -> bool:
    query = "SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?"
    return {name for (name,) in database.execute(query, (table,))}.issuperset(columns)


def _rows(database: sqlite3.Connection, table: str, columns: tuple[str, ...]) -> Iterator[tuple[str | None, ...]]:
    texts = ", ".join(f"CAST({column} AS TEXT)" for column in columns)
    return database.execute(f"SELECT {texts} FROM {table}")  # noqa: S608 (the names are this module's constants)


def _by_place(stored: str | None, kind: Kind) -> list[tuple[str, Kind, Place | None]]:
    """Some versions tag each line with where it was told. What was told in a DM stays there."""
    text = _as_prose(stored)
    return [(_TOLD_IN_DM.sub("", text), kind, None), *((line, kind, DM) for line in _TOLD_IN_DM.findall(text))]


def _batch(said_at: datetime | None, *fields: tuple[str, Kind | None, Place | None]) -> Batch:
    batch = Batch()
    for text, kind, place in fields:
        try:
            read = read_entries(read_tree(_SOURCE_TAG.sub("", text)), rewords=False)
        except Refused:
            batch.skip("skip-too-long")
        else:
            for each in read.statements:
                batch.statements.append(structs.replace(each, said_at=each.said_at or said_at, kind=kind, place=place))
            batch.left_out += read.left_out
    return batch


def _json_or_text(stored: str | None) -> object:
    if stored and stored.lstrip().startswith(("[", "{", '"', "null")):
        with suppress(ValueError, RecursionError):
            return json.loads(stored)
    return stored


def _as_prose(stored: str | None) -> str:
    """Version 2 kept preferences as JSON, and a model may have answered in JSON in any version."""
    value = _json_or_text(stored)
    if isinstance(value, dict):
        filled = ((key, item) for key, item in value.items() if item not in (None, "", [], {}))
        return "\n".join(f"- {key.replace('_', ' ')}: {_in_words(item)}" for key, item in filled)
    if isinstance(value, list):
        return "\n".join(f"- {_in_words(item)}" for item in value if item)
    return "" if value is None else str(value)


def _in_words(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _names(stored: str | None, said_at: datetime | None) -> Iterator[Statement]:
    """The list mixes usernames, server nicknames and names asked for, in no order, so none replaces another."""
    value = _json_or_text(stored)
    listed = value if isinstance(value, list) else [value]
    for name in dict.fromkeys(" ".join(str(name).split()) for name in listed if isinstance(name, str | int)):
        if 0 < len(name) <= _LONGEST_NAME and not re.fullmatch(_STAND_IN_NAME, name):
            yield Statement(f"I go by {name}", said_at, kind="name", whole=True, replaces_nothing=True)
