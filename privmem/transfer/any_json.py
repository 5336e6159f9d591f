"""JSON of no known format, read as the tree that the same notes would be in Markdown."""

import re
from collections.abc import Iterator
from typing import Any

from privmem.errors import Refused
from privmem.transfer import labels, mem0
from privmem.transfer.decoding import read_time, without_controls
from privmem.transfer.entries import read_entries
from privmem.transfer.markdown import Node, read_tree
from privmem.transfer.statements import Batch, LeftOut, check_entries

_TEXT_KEY = re.compile(r"(?:memory|fact|page)?_?(?:[Tt]ext|[Cc]ontent)|memory|fact|document|observation|value")
_RELATION = ("from(_entity)?|subject|source", "relation(Type|_type|ship)?|predicate", "to(_entity)?|object|target")
_TURN = re.compile(r"(?:user|ai|bot|assistant)(?:_?(?i:message|input|response|reply))?|response")
_OWNER_KEYS = ("user_id", "userId", "discord_id", "account_uuid")
_BOOKKEEPING = re.compile(
    r"(?:.* )?(?:ids?|uuid|hash|vectors?|embeddings?|timestamps?|score|count)|(?:file )?path|(?:schema )?version|"
    r"(?:entity |memory )?type|(?:last )?(?:created|updated|modified|seen|accessed|active)(?: on)?|date|time|ts|kind"
    r"|category|categories|tags|meta(?:data)?s?|source|importance|confidence|schema|distances?|included|next|previous"
    r"|app|session|namespace|limit|affection|affinity|mood|relationship level|xp|stats|last (?:interaction|message)"
)
_IF_FIGURE = re.compile(r"(?i)(?:.* )?at|weight")  # `works_at` holds words, and `added_at` does not.
_DISCORD_ID = re.compile(r"\d{15,20}")
_MACHINE_MADE = re.compile(r"(?i)(?=.*\d)[\da-f-]{15,}|\d{4}-\d\d-\d\d[T ]\d\d:[\d:.+Z-]+|[\[{].*[\]}]")
_KEY_IS_AN_ID = re.compile(r"(?i)(?=.*\d)[\da-f-]{8,}|(?:[a-z]|mem|id)?[ _-]?\d+")


def read_json(documents: list[object]) -> Batch:
    walk = _Walk()
    nodes = list(walk.nodes(documents[0] if len(documents) == 1 else documents))
    if len(walk.owners) > 1:
        raise Refused("import-many-people")
    if not walk.has_words and not walk.left_out:
        raise Refused("import-unknown-shape")
    batch = read_entries(nodes)
    batch.left_out += walk.left_out
    return batch


class _Walk:
    def __init__(self) -> None:
        self.owners: set[str] = set()
        self.left_out: list[LeftOut] = []
        self.has_words = False
        self._size = 0

    def nodes(self, value: object, *, is_listed: bool = False) -> Iterator[Node]:
        self._grow(1)
        if isinstance(value, list):
            for item in value:
                if isinstance(item, str | list | dict):
                    yield from self.nodes(item, is_listed=True)
        elif isinstance(value, dict):
            yield from self._of_object(value, is_listed=is_listed)
        elif isinstance(value, str) and not _MACHINE_MADE.fullmatch(value[:200]):
            self.has_words = True
            self._grow(value.count("\n") + value.count("|") // 2)
            yield from read_tree(without_controls(value).replace("\r", ""))

    def _grow(self, entries: int) -> None:
        self._size += entries
        check_entries(self._size / 2)

    def _of_object(self, row: dict[str, Any], *, is_listed: bool) -> Iterator[Node]:
        self.owners.update(str(row[key]) for key in _OWNER_KEYS if type(row.get(key)) in (str, int))
        strings = {key: value for key, value in row.items() if isinstance(value, str)}
        is_message = "content" in row and not row.keys().isdisjoint(("role", "author", "sender"))
        if is_message or "mapping" in row or sum(bool(_TURN.fullmatch(key)) for key in strings) > 1:
            return  # A chat's messages are not memories.
        text = _text_of(strings)
        name = row.get("name") if len(row) > 1 and (is_listed or "observations" in row) else None
        if text is None:
            fields = ["observations"] if name and "observations" in row else row
            inner = [node for key in fields if not (name and key == "name") for node in self._of_field(key, row[key])]
        elif reason := "skip-assistant" if row.get("label") == "persona" else mem0.reason_to_skip(row):
            self.left_out.append(LeftOut(reason, text))
            return
        else:
            # "Figs" needs its category, which may be "dislikes". A sentence does not.
            is_bare = text.count(" ") < 2 and not labels.is_sentence(text)
            field = row.get("key") or (is_bare and (row.get("slot") or row.get("category") or row.get("type")))
            inner = list(self._of_field(field, text) if isinstance(field, str) and field else self.nodes(text))
        whose = name or (text and (row.get("subject") or row.get("about")))
        label = _words(whose) if isinstance(whose, str) else ""
        if labels.is_topic(label) and not re.search(r"(?i)user|human|^(?:me|myself|self|you|)$", label):
            label = f"{_words(str(row.get('entityType', '')))} {label}".strip()  # "Home" alone would be dropped.
        if inner:
            yield Node(label, mem0.time_of(row), rank=1, children=inner)
        elif label and "observations" not in row:
            yield Node(label, listed="-")

    def _of_field(self, key: str, value: object) -> Iterator[Node]:
        self._grow(1)
        label = _words(key)
        if _DISCORD_ID.fullmatch(key):
            self.owners.add(key)
        is_figure = not isinstance(value, str) or read_time(value)
        if value is None or _BOOKKEEPING.fullmatch(label.lower()) or (is_figure and _IF_FIGURE.fullmatch(label)):
            return
        label = "" if _KEY_IS_AN_ID.fullmatch(key[:100]) else label
        is_value = isinstance(value, str) and "\n" not in value and not labels.is_sentence(value)
        if isinstance(value, int | float) or (is_value and label):
            said = ("no", "yes")[value] if isinstance(value, bool) else " ".join(without_controls(str(value)).split())
            if label and said and not _MACHINE_MADE.fullmatch(said[:200]):
                self.has_words |= is_value
                yield Node(f"{label}: {said}", listed="-")
        else:
            yield Node(label, rank=1, children=list(self.nodes(value)))


def _text_of(strings: dict[str, str]) -> str | None:
    """What a row says, if it is a relation between two things or has a key for its text."""
    parts = [next((value for key, value in strings.items() if re.fullmatch(part, key)), "") for part in _RELATION]
    if all(parts):
        return re.sub(r"^(?:default_)?user\b", "User", " ".join(parts)).replace("_", " ")
    return max((value for key, value in strings.items() if _TEXT_KEY.fullmatch(key)), key=len, default=None)


def _words(key: str) -> str:
    key = re.sub(r"^[a-z]{2,}+[A-Z]\w++$", lambda camel: re.sub(r"(?=[A-Z][a-z])", " ", camel[0]).lower(), key[:200])
    return " ".join(without_controls(key).replace("_", " ").split())
