"""From a tree of headings and entries to statements, each of which can be understood alone."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from msgspec import Struct, structs

from privmem.errors import Refused
from privmem.records.opaque import Opaque
from privmem.screen import refuse_secrets
from privmem.screen.recovery import wallet_words
from privmem.transfer import labels, remarks, voice
from privmem.transfer.markdown import COLONS, Block, read_blocks
from privmem.transfer.pieces import MAX_CHARS, pieces, sentences
from privmem.transfer.statements import Batch, Statement, check_entries

_LONGEST_LABEL = 300
_MOST_LABELS = 4
_PROFILE = re.compile(r"(?i)(?:work|personal) context")
_INSTRUCTIONS = re.compile(r"(?i)\binstructions?\b|^(?:communication|response|interaction)\b")
_IDLE_KEY = re.compile(r"(?i)^(?:fact|note|memory|entry|observation)s?(?: #?\d+)?: ")


class _Under(Opaque, Struct, frozen=True):
    """What an entry takes from all that it stands under."""

    labels: tuple[str, ...] = ()
    said_at: datetime | None = None
    sensitive: bool = False
    whole: bool = False
    """Steps with their condition, or a piece of code."""
    paragraph: int | None = None


def read_list(text: str) -> Batch:
    """A member's paste or file. Its title, and whatever the assistant said around it, are left out."""
    blocks = read_blocks(re.sub(remarks.PAGE_PARTS, "", text))
    every = _all_in(blocks)
    fenced = read_blocks("\n\n".join(block.text for block in every if block.is_code))
    outside = [block for block in every if not block.is_code]
    if not _is_the_list(_all_in(fenced), outside):
        return TreeReader(is_pasted=True, by_assistant=bool(voice.BY_ASSISTANT.match(text))).read(blocks)
    batch = TreeReader(is_pasted=True).read(fenced)
    # One line of a secret looks harmless without the others.
    lines = [block.text for block in outside]
    is_safe = not (any(map(labels.names_secrets, lines)) or _holds_secret("\n".join(lines)))
    for block in outside:
        if not block.rank:
            batch.skip("skip-remark", block.text if is_safe else "")
    return batch


def _all_in(blocks: list[Block]) -> list[Block]:
    return [inner for block in blocks for inner in block.walk()]


def _is_the_list(fenced: list[Block], outside: list[Block]) -> bool:
    """An assistant puts its list in a code block. In notes, a code block is one entry among others."""
    if not fenced or any(labels.names_secrets(b.text) and any(c.is_code for c in b.walk()) for b in outside):
        return False
    said = [block for block in outside if not (remarks.is_remark(block.text) or labels.is_title(block.text))]
    entries = sum(bool(block.listed or labels.FIELD.match(block.text)) for block in said)
    return entries < len(fenced) if any(block.listed for block in fenced) else len(said) <= 1 and not entries


class TreeReader:
    """Only a paste has remarks. Without `rewords`, "you" and the member's name stay as they are."""

    def __init__(self, *, is_pasted: bool = False, rewords: bool = True, by_assistant: bool = False) -> None:
        self._is_pasted, self._rewords, self._by_assistant = is_pasted, rewords, by_assistant
        self._batch = Batch()
        self._entries: list[tuple[str, _Under]] = []
        self._names: set[str] = set()
        self._is_answer = False
        """It opened with an assistant's remark."""

    def read(self, blocks: list[Block]) -> Batch:
        self._read(blocks, _Under())
        batch, entries = self._batch, self._entries
        # Where the member is mostly "you", a sentence about "I" is the assistant's.
        talk = {text for text, under in entries if under.paragraph is not None and voice.is_about_speaker(text)}
        if talk and sum(voice.is_about_you(text) for text, _ in entries) <= len(talk):
            talk = set()
        asides = self._asides()
        for is_wallet, group in groupby(entries, key=lambda entry: _is_wallet_words(entry[0])):
            run = list(group)
            if is_wallet and _holds_secret(" ".join(text for text, _ in run)):
                batch.skip("skip-secret")
                continue
            for text, under in run:
                if text in talk:
                    batch.skip("skip-remark", text)
                else:
                    batch.statements += self._statements(text, under, aside=text in asides)
        return batch

    def _read(self, blocks: list[Block], under: _Under) -> None:
        after_list = False
        for block in blocks:
            here = structs.replace(under, said_at=block.said_at or under.said_at)
            if block.is_code:
                self._add(block.text, structs.replace(here, whole=True))
            elif block.rank or block.children or block.text.endswith(COLONS):
                self._read_section(block, here)
            elif remarks.is_placeholder(block.text) or (self._is_pasted and self._is_footer(block, under)):
                self._batch.skip("skip-remark", block.text)
            elif block.listed or (block.opens_bold and labels.has_own_subject(block.text)):
                self._add(block.text, here)
            elif after_list and under.labels and re.match(r"(?i)(dis)?likes$", under.labels[-1]):
                self._read_paragraph(block.text, structs.replace(here, labels=under.labels[:-1]))
            else:
                self._read_paragraph(block.text, here)
            after_list |= bool(block.listed)

    def _is_footer(self, block: Block, under: _Under) -> bool:
        """A template ends with advice to the assistant that fills it in, and an answer's list with an offer."""
        if block.listed or not self._entries or labels.MEMBER.match(block.text):
            return False
        if self._is_answer and self._entries[-1][1].paragraph is None and remarks.OFFER.search(block.text):
            return not voice.is_about_you(block.text)
        return block.after_rule and bool(under.labels and re.search(r"(?i)\byour?\b", block.text))

    def _read_section(self, block: Block, under: _Under) -> None:
        text = block.text
        if labels.names_secrets(text):
            for _ in range(len(block.children) or _holds_secret(text[:MAX_CHARS])):
                self._batch.skip("skip-secret")
            return
        *before, label = sentences(text) or [""]
        if self._is_pasted and not block.listed and remarks.is_remark(label):
            self._read_paragraph(text, under)
            self._read(block.children, under)
            return
        is_lead_in = text.endswith(COLONS)
        if is_lead_in and block.listed and labels.MEMBER.match(text) and labels.is_sentence(text) and block.children:
            steps = " ".join(child.text + ";" * child.text[-1:].isalnum() for child in block.walk()).removesuffix(";")
            if len(steps) <= MAX_CHARS:
                self._add(steps, structs.replace(under, whole=True))
                return
        is_label = block.rank or is_lead_in or labels.is_question(label)
        is_fact = not is_label and (labels.is_sentence(label) or labels.FIELD.match(label))
        if is_fact or len(label) > _LONGEST_LABEL or (not (block.children or block.rank) and labels.is_sentence(label)):
            before.append(label)
        if before:
            (self._add if block.listed else self._read_paragraph)(" ".join(before), under)
        label = re.sub(r"^[^\w\"“(\[<]++", "", label[-_LONGEST_LABEL:]).rstrip(":：.。 ")
        path = (*under.labels, "Assistant" if self._by_assistant and voice.ITSELF.fullmatch(label) else label)
        if len(path) > _MOST_LABELS:
            path = tuple(each for each in path if not labels.is_empty(each))
        sensitive = under.sensitive or labels.is_sensitive_label(label)
        self._read(block.children, _Under(path[:1] + path[1:][-_MOST_LABELS:], under.said_at, sensitive))

    def _read_paragraph(self, text: str, under: _Under) -> None:
        found = [text] if labels.has_own_subject(text, is_person=True) else sentences(text)
        check_entries(len(found))
        # A secret may span two sentences, each harmless alone.
        if len(found) > 1 and len(text) <= MAX_CHARS and _holds_secret(text):
            self._batch.skip("skip-secret")
            return
        if self._is_pasted:
            found, talk = remarks.facts_and_talk(found)
            under = structs.replace(under, paragraph=len(self._entries))
            if talk:
                self._batch.skip("skip-remark", " ".join(talk))
                self._is_answer |= not self._entries and remarks.opens_answer(talk)
        for sentence in found:
            self._add(sentence, under)

    def _add(self, text: str, under: _Under) -> None:
        check_entries(len(self._entries) + 1)
        if (field := labels.FIELD.match(text)) and not under.whole:
            text = _IDLE_KEY.sub("", text)
            if labels.is_sensitive_label(field["key"]) and " | " not in text:
                under = structs.replace(under, sensitive=True)
            key, _, value = text.partition(": ")
            if labels.MEMBER.match(value) and labels.is_sentence(value) and not labels.is_needed(key, value):
                text = value
        if self._by_assistant and re.match(r"I\b|My ", text) and "Assistant" not in under.labels:
            under = structs.replace(under, labels=(*under.labels, "Assistant"))
        if under.labels and text[:1].islower() and re.search(r"(?i)(?:^|that |, )you$", under.labels[-1]):
            text, under = f"You {text}", structs.replace(under, labels=under.labels[:-1])
        if all(labels.is_empty(label) or labels.is_title(label) for label in under.labels):
            opens_profile = not self._names and bool(under.labels and _PROFILE.fullmatch(under.labels[-1]))
            is_first = not self._entries or self._entries[-1][1].labels != under.labels
            self._names |= voice.names_in(text, opens_profile=opens_profile and is_first)
        self._entries.append((text, under))

    def _asides(self) -> set[str]:
        """The prose before the first entry that is surely the member's, and after the last one's paragraph."""
        entries = self._entries
        sure = [
            at
            for at, (text, under) in enumerate(entries)
            if under.paragraph is None or labels.marks_a_fact(text) or not all(map(labels.is_title, under.labels))
        ]
        if not sure or not (self._is_answer or any(under.paragraph is None for _, under in entries)):
            return set()
        last = entries[sure[-1]][1].paragraph
        return {text for text, under in entries[: sure[0]] + entries[sure[-1] + 1 :] if under.paragraph != last}

    def _statements(self, text: str, under: _Under, *, aside: bool) -> Iterator[Statement]:
        needed = [label for label in under.labels if labels.is_needed(label, text)]
        if needed and re.sub(r"(?i)^(?:about |关于|關於)", "", needed[0]) in self._names:
            del needed[0]
        said = [text]
        if self._rewords:
            # Under another's name, the member's own may be a namesake's.
            said = voice.with_pronouns_resolved(voice.in_members_voice(text, set() if needed else self._names))
            needed = [voice.in_members_voice(label, set()) for label in needed if labels.is_needed(label, said[0])]
        label = "".join(f"{each} " if labels.is_question(each) else f"{each}: " for each in needed)
        for piece in (label + piece for each in said for piece in pieces(each, MAX_CHARS - len(label))):
            # Divided again, its later parts would lose the label, or the clause that they comment on.
            comments = under.paragraph is not None and piece.startswith("User ") and "; " in piece
            whole = under.whole or bool(label) or comments or labels.has_own_subject(piece)
            kind = voice.kind_of(piece) or ("preference" if any(map(_INSTRUCTIONS.search, under.labels)) else None)
            yield Statement(piece, under.said_at, kind=kind, sensitive=under.sensitive, whole=whole, aside=aside)


def _is_wallet_words(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text.rpartition(": ")[2][:MAX_CHARS].lower())
    return bool(words) and wallet_words().issuperset(words)


def _holds_secret(text: str) -> bool:
    try:
        refuse_secrets(text)
    except Refused:
        return True
    return False
