"""From a tree of headings and entries to statements, each of which can be understood alone."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from msgspec import Struct, structs

from privmem.errors import Refused
from privmem.records.facts import Kind
from privmem.records.opaque import Opaque
from privmem.screen import refuse_secrets
from privmem.screen.recovery import wallet_words
from privmem.transfer import labels, remarks, voice
from privmem.transfer.markdown import MAX_LINES, Block, read_blocks
from privmem.transfer.pieces import MAX_CHARS, pieces, sentences
from privmem.transfer.statements import Batch, Statement

_LONGEST_LABEL = 300
_MOST_LABELS = 4
_PROFILE = re.compile(r"(?i)(?:work|personal) context")


class _Under(Opaque, Struct, frozen=True):
    """What an entry takes from all that it stands under."""

    labels: tuple[str, ...] = ()
    said_at: datetime | None = None
    sensitive: bool = False
    whole: bool = False
    """Steps with their condition, or a piece of code."""
    is_paragraph: bool = False


def read_list(text: str) -> Batch:
    """A member's paste or file. Its title, and whatever the assistant said around it, are left out."""
    blocks = read_blocks(remarks.without_page_parts(text))
    every = _all_in(blocks)
    fenced = read_blocks("\n\n".join(block.text for block in every if block.is_code))
    outside = [block for block in every if not block.is_code]
    if not _is_the_list(_all_in(fenced), outside):
        return read_tree(blocks, is_pasted=True)
    batch = read_tree(fenced, is_pasted=True)
    batch.skipped.update("skip-remark" for block in outside if not block.rank)
    return batch


def _all_in(blocks: list[Block]) -> list[Block]:
    return [inner for block in blocks for inner in block.walk()]


def _is_the_list(fenced: list[Block], outside: list[Block]) -> bool:
    """An assistant puts its list in a code block. In notes, a code block is one entry among others."""
    said = [block for block in outside if not (remarks.is_remark(block.text) or labels.is_title(block.text))]
    if any(block.listed for block in fenced):
        return sum(bool(block.listed or labels.FIELD.match(block.text)) for block in said) < len(fenced)
    is_entry = (block.listed or labels.FIELD.match(block.text) or labels.names_secrets(block.text) for block in said)
    return bool(fenced) and len(said) <= 1 and not any(is_entry)


def read_prose(text: str, said_at: datetime | None, kind: Kind | None) -> Batch:
    """Markdown that a bot stored: every paragraph and list item counts, in the words that it has."""
    reader = _Reader(is_pasted=False, rewords=False)
    reader.read(read_blocks(text), _Under(said_at=said_at))
    batch = reader.finish()
    batch.statements = [structs.replace(statement, kind=kind) for statement in batch.statements]
    return batch


def read_tree(blocks: list[Block], *, is_pasted: bool) -> Batch:
    reader = _Reader(is_pasted=is_pasted, rewords=True)
    reader.read(blocks, _Under())
    return reader.finish()


class _Reader:
    def __init__(self, *, is_pasted: bool, rewords: bool) -> None:
        self._is_pasted, self._rewords = is_pasted, rewords
        self._batch = Batch()
        self._entries: list[tuple[str, _Under]] = []
        self._names: set[str] = set()

    def read(self, blocks: list[Block], under: _Under) -> None:
        after_list = False
        for block in blocks:
            here = structs.replace(under, said_at=block.said_at or under.said_at)
            if block.rank or block.children or block.text.endswith((":", "：")):
                self._read_section(block, here)
            elif self._is_pasted and self._is_footer(block, under):
                self._batch.skipped["skip-remark"] += 1
            elif after_list and not block.listed and under.labels and re.match(r"(?i)(dis)?likes$", under.labels[-1]):
                self._read_entry(block, structs.replace(here, labels=under.labels[:-1]))
            else:
                self._read_entry(block, here)
            after_list |= bool(block.listed)

    def _is_footer(self, block: Block, under: _Under) -> bool:
        """A template ends with advice to the assistant that fills it in."""
        is_apart = block.after_rule and not block.listed and bool(under.labels and self._entries)
        return is_apart and not labels.MEMBER.match(block.text) and bool(re.search(r"(?i)\byour?\b", block.text))

    def _read_section(self, block: Block, under: _Under) -> None:
        if labels.names_secrets(block.text):
            self._batch.skipped["skip-secret"] += len(block.children) or _holds_secret(block.text[:MAX_CHARS])
            return
        if self._is_pasted and not block.listed and remarks.is_remark(block.text):
            self._read_entry(block, under)
            self.read(block.children, under)
            return
        text = block.text
        is_lead_in = text.endswith((":", "："))
        if is_lead_in and block.listed and labels.MEMBER.match(text) and labels.is_sentence(text) and block.children:
            steps = " ".join(child.text + ";" * child.text[-1:].isalnum() for child in block.walk()).removesuffix(";")
            if len(steps) <= MAX_CHARS:
                self._add(steps, structs.replace(under, whole=True))
                return
        *before, label = sentences(text) or [""]
        is_fact = not (block.rank or is_lead_in) and (labels.is_sentence(label) or labels.FIELD.match(label))
        if is_fact or len(label) > _LONGEST_LABEL or (not (block.children or block.rank) and labels.is_sentence(label)):
            before.append(label)
        for sentence in before:
            self._add(sentence, under)
        label = re.sub(r"^[^\w\"“(\[<]++", "", label[-_LONGEST_LABEL:]).rstrip(":：.。 ")
        path = (*under.labels, label)
        if len(path) > _MOST_LABELS:
            path = tuple(each for each in path if not labels.is_empty(each))
        sensitive = under.sensitive or labels.is_sensitive_label(label)
        self.read(block.children, _Under(path[:1] + path[1:][-_MOST_LABELS:], under.said_at, sensitive))

    def _read_entry(self, block: Block, under: _Under) -> None:
        text = block.text
        if block.is_code:
            self._add(text, structs.replace(under, whole=True))
        elif remarks.is_placeholder(text):
            self._batch.skipped["skip-remark"] += 1
        elif block.listed:
            self._add(text, under)
        else:
            self._read_paragraph(text, under)

    def _read_paragraph(self, text: str, under: _Under) -> None:
        found = sentences(text)
        if len(found) > MAX_LINES:
            raise Refused("import-too-many", limit=MAX_LINES)
        # A secret may span two sentences, each harmless alone.
        if len(found) > 1 and len(text) <= MAX_CHARS and _holds_secret(text):
            self._batch.skipped["skip-secret"] += 1
            return
        kept = remarks.without_remarks(found) if self._is_pasted else found
        self._batch.skipped["skip-remark"] += len(kept) < len(found)
        for sentence in kept:
            self._add(sentence, structs.replace(under, is_paragraph=True))

    def _add(self, text: str, under: _Under) -> None:
        if len(self._entries) == MAX_LINES:
            raise Refused("import-too-many", limit=MAX_LINES)
        if (field := labels.FIELD.match(text)) and not under.whole:
            if re.fullmatch(r"(?i)(?:fact|note|memory|entry|observation)s?(?: #?\d+)?", field["key"]):
                text = text[field.end() :]
            elif labels.is_sensitive_label(field["key"]) and " | " not in text:
                under = structs.replace(under, sensitive=True)
        if under.labels and text[:1].islower() and re.search(r"(?i)(?:^|that |, )you$", under.labels[-1]):
            text, under = f"You {text}", structs.replace(under, labels=under.labels[:-1])
        if all(labels.is_empty(label) or labels.is_title(label) for label in under.labels):
            opens_profile = not self._names and bool(under.labels and _PROFILE.fullmatch(under.labels[-1]))
            is_first = not self._entries or self._entries[-1][1].labels != under.labels
            self._names |= voice.names_in(text, opens_profile=opens_profile and is_first)
        self._entries.append((text, under))

    def finish(self) -> Batch:
        batch = self._batch
        if self._is_pasted:
            self._drop_assistants_talk()
        for is_wallet, group in groupby(self._entries, key=lambda entry: _is_wallet_words(entry[0])):
            run = list(group)
            if is_wallet and _holds_secret(" ".join(text for text, _ in run)):
                batch.skipped["skip-secret"] += 1
            else:
                batch.statements += (statement for text, under in run for statement in self._statements(text, under))
        batch.skipped = +batch.skipped
        return batch

    def _drop_assistants_talk(self) -> None:
        """Where the member is mostly "you", a sentence about "I" is the assistant's."""
        talk = {text for text, under in self._entries if under.is_paragraph and voice.is_about_speaker(text)}
        if talk and sum(voice.is_about_you(text) for text, _ in self._entries) > len(talk):
            self._entries = [entry for entry in self._entries if entry[0] not in talk]
            self._batch.skipped["skip-remark"] += len(talk)

    def _statements(self, text: str, under: _Under) -> Iterator[Statement]:
        needed = [label for label in under.labels if labels.is_needed(label, text)]
        if self._rewords:
            # Under another's name, the member's own may be a namesake's.
            text = voice.in_members_voice(text, set() if needed else self._names)
            needed = [voice.in_members_voice(label, set()) for label in needed if labels.is_needed(label, text)]
        label = "".join(f"{each}: " for each in needed)
        for piece in pieces(text, MAX_CHARS - len(label)):
            # Divided again, its later parts would lose the label.
            whole = under.whole or bool(label)
            kind = voice.kind_of(label + piece)
            yield Statement(label + piece, under.said_at, kind=kind, sensitive=under.sensitive, whole=whole)


def _is_wallet_words(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text.rpartition(": ")[2][:MAX_CHARS].lower())
    return bool(words) and wallet_words().issuperset(words)


def _holds_secret(text: str) -> bool:
    try:
        refuse_secrets(text)
    except Refused:
        return True
    return False
