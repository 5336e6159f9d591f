"""Whatever one member brings to import. Nothing in the file chooses whose memory is written."""

import re

from privmem.errors import Refused
from privmem.transfer import mem0
from privmem.transfer.documents import as_text, json_documents
from privmem.transfer.export import FORMAT
from privmem.transfer.flattened import with_line_breaks
from privmem.transfer.lists import read_list
from privmem.transfer.own import is_export, read_export, read_large_export
from privmem.transfer.statements import MAX_ENTRIES, MAX_EXPORT_BYTES, MAX_IMPORT_BYTES, Batch, check_entries
from privmem.transfer.walking import read_json

_READABLE_COPY = r"(?m)^\s{0,8}# privmem[ \t]*$"
# Web pages, word processors' files and tables, which would otherwise pass for lists.
_OTHER_FORMAT = r"""(?ix) \s*+ (?:
    <(?:!doctype|html|\?xml) | \{\\rtf | %PDF- | \[[\d\s,]++\]\s*+\Z
    | (?=[^\n]{0,300}\b(?:memory|content|text)\b) "?\w++"? (?:[,;\t]"?\w++"?)++ [ ]*+ \n
)"""


def read_member_file(data: bytes | str) -> Batch:
    """The statements in a file or in pasted text. Raises `Refused`, naming the cause, if it cannot be read."""
    if not isinstance(data, bytes | bytearray | str):
        raise Refused("import-not-text")
    size = len(data[: MAX_EXPORT_BYTES + 1].encode(errors="replace") if isinstance(data, str) else data)
    if size > MAX_IMPORT_BYTES:
        if is_export(data) and size <= MAX_EXPORT_BYTES:
            return read_large_export(data)
        limit = MAX_EXPORT_BYTES if is_export(data) else MAX_IMPORT_BYTES
        raise Refused("import-too-large", megabytes=limit // 2**20)
    text = as_text(data)
    documents = json_documents(text, MAX_ENTRIES)
    if documents is None:
        text = with_line_breaks(text)
        documents = json_documents(text, MAX_ENTRIES)
    return _read_text(text) if documents is None else _read_json(documents)


def _read_text(text: str) -> Batch:
    if re.search(_READABLE_COPY, text[:400]):
        raise Refused("import-readable-copy")
    if re.match(_OTHER_FORMAT, text):
        raise Refused("import-unknown-shape")
    rows = mem0.markdown_rows(text)
    batch = read_list(text) if rows is None else _read_one_persons(rows)
    if not (batch.statements or batch.left_out):
        raise Refused("import-empty")
    return batch


def _read_json(documents: list[object]) -> Batch:
    if len(documents) == 1 and isinstance(export := documents[0], dict) and export.get("format") == FORMAT:
        return read_export(export)
    check_entries(len(documents[0]) if isinstance(documents[0], list) else 0)
    rows = mem0.rows_of(documents)
    return read_json(documents) if rows is None else _read_one_persons(rows)


def _read_one_persons(rows: list[object]) -> Batch:
    check_entries(len(rows))
    if len(set(map(mem0.owner_of, rows)) - {None}) > 1:
        raise Refused("import-many-people")
    return mem0.batch_of(rows)
