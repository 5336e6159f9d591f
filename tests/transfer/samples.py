"""Model-written files in each format, and PigPig databases to order."""

import json
import sqlite3

ALICE, BOB = "1100000000000000001", "1100000000000000002"

DATED_LIST = """\
[2025-11-03] - Prefers short answers.
[2024-06-12] - Lives in Tromsø.
[unknown] - 喜歡烏龍茶。
"""
PLAIN_LIST = "Keeps bees\nPlays the oboe\nIs learning Portuguese\n"
MEM0_MARKDOWN = """\
---
id: 1
created_at: 2026-05-01T09:30:00Z
categories: hobbies
---
Keeps bees

---
id: 2
created_at: 2026-05-02T09:30:00Z
files:
---
Plays the oboe
"""
CLAUDE = json.dumps(
    [
        {
            "conversations_memory": "**Work context**\n\nRuns a bakery. Opens at six.\n\n*Lately*\n\nTook up chess.",
            "project_memories": {"p1": "**Purpose & context**\n\n- Is writing a cookbook"},
            "memory_files": [
                {"path": "/a.md", "content": "---\nname: a\n---\n- Likes rye", "updated_at": "2026-02-01T00:00:00Z"}
            ],
            "account_uuid": "a1",
        }
    ],
    indent=1,
)


def memory_row(text, user=ALICE, **fields):
    return {"id": "m", "memory": text, "hash": None, "created_at": "2026-05-01T09:30:00Z", "user_id": user} | fields


def exported_fact(text, **fields):
    return {"id": "f", "text": text, "kind": "background", "place": "42", "said_at": "2026-01-02T03:04:05Z"} | fields


def export(facts, retired=(), **fields):
    return json.dumps({"format": "privmem-export", "version": 1, "facts": facts, "retired": retired} | fields, indent=1)


MEM0 = json.dumps({"results": [memory_row("Keeps bees"), memory_row("Lives in Tromsø")]}, indent=1, ensure_ascii=False)
EXPORT = export([exported_fact("I keep bees")], [exported_fact("I keep ants", retired_at="2026-01-03T00:00:00Z")])
MEMBER_FILES = {
    "dated.txt": DATED_LIST,
    "plain.txt": PLAIN_LIST,
    "mem0.md": MEM0_MARKDOWN,
    "mem0.json": MEM0,
    "memories.json": CLAUDE,
    "export.json": EXPORT,
}


def pigpig(path, users, knowledge=()):
    """A version 3 database, left open as a running bot would: its rows are still in the WAL."""
    database = sqlite3.connect(path)
    database.executescript("""
        PRAGMA journal_mode = WAL;
        CREATE TABLE users (discord_id TEXT PRIMARY KEY, discord_name TEXT DEFAULT '', display_names TEXT,
            procedural_memory TEXT, user_background TEXT, created_at DATETIME);
        CREATE TABLE knowledge (target_type TEXT, target_id TEXT, content TEXT, updated_at DATETIME);
    """)
    with database:
        database.executemany("INSERT INTO users VALUES (?, '', ?, ?, ?, ?)", users)
        database.executemany("INSERT INTO knowledge VALUES (?, ?, ?, ?)", knowledge)
    return database
