"""Markdown as a tree, in which each heading, lead-in and list item holds what stands under it."""

import re
from collections.abc import Iterator
from datetime import datetime

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct, field

from privmem.errors import Refused
from privmem.records.opaque import Opaque
from privmem.transfer import labels
from privmem.transfer.decoding import read_time
from privmem.transfer.labels import COLONS, SENTENCE_ENDS
from privmem.transfer.plain_text import DATE_TAG, WORDLESS, as_markdown
from privmem.transfer.statements import check_entries

_TOKENS_PER_ENTRY = 12
_MAX_NESTING = 40
# Only blocks are parsed, so that what a member wrote in a line stays as it is.
_PARSER = MarkdownIt("zero", {"maxNesting": _MAX_NESTING}).enable(["heading", "list", "fence", "hr", "table"])
# Markdown's headings have the ranks 1 to 6.
_BOLD_RANK, _ITALIC_RANK, _PLAIN_RANK = 7, 8, 9

_BOLD = re.compile(r"\*\*(?=\S)([^*]{1,200})\*\*")
_FILE_LINK = re.compile(r"\[([^\[\]]{1,100})\]\([\w./-]{1,100}\.md\)")
_EMPHASISED = re.compile(r"(\*\*|__|\*|_|【)([^*_】]{1,80})(?:\1|】)[:：]?")


class Node(Opaque, Struct):
    text: str
    said_at: datetime | None = None
    listed: str = ""
    """The mark of its list, if it has a bullet, a number or a date."""
    rank: int = 0
    """Above 0 for a heading, which is no fact itself. The outermost has the lowest."""
    is_code: bool = False
    opens_bold: bool = False
    after_gap: bool = False
    after_rule: bool = False
    children: list["Node"] = field(default_factory=list)


class _BoundedTokens(list[Token]):
    """Stops the parser before it fills memory, or reaches the depth at which it would drop text unnoticed."""

    def append(self, token: Token) -> None:
        check_entries(len(self) / _TOKENS_PER_ENTRY)
        if token.level >= _MAX_NESTING - 2:
            raise Refused("import-unknown-shape")
        super().append(token)


def read_tree(text: str) -> list[Node]:
    rows, gaps = as_markdown(text)
    tokens = _BoundedTokens()
    _PARSER.block.parse("\n".join(rows), _PARSER, {}, tokens)
    return _nested(list(_nodes_in(SyntaxTreeNode(tokens), gaps)))


def walk(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.children)


def _nodes_in(parent: SyntaxTreeNode, gaps: set[int]) -> Iterator[Node]:
    after_rule = False
    for block in parent.children:
        for node in _nodes_of(block, gaps):
            node.after_gap, node.after_rule = bool(block.map and block.map[0] in gaps), after_rule
            if node.children or not WORDLESS.fullmatch(node.text):
                yield node
        after_rule = block.type == "hr" or (after_rule and block.type == "paragraph")


def _nodes_of(block: SyntaxTreeNode, gaps: set[int]) -> Iterator[Node]:
    if block.type == "fence":
        yield Node(block.content.strip("\n").removesuffix("```"), is_code=True)
    elif block.type in ("heading", "paragraph"):
        yield _line(block.children[0].content, int(block.tag[1]) if block.type == "heading" else 0)
    elif block.type == "table":
        header, *rows = (
            [cell.children[0].content for cell in row.children] for part in block.children for row in part.children
        )
        yield from (_table_row(header, cells) for cells in rows)
    else:
        for item in block.children:
            if inner := list(_nodes_in(item, gaps)):
                node = inner[0]
                node.listed = item.markup
                node.children += _nested(inner[1:])
                if item.markup == "-" and not (node.children or labels.is_topic(node.text)):
                    node.rank = 0  # "- **Vegetarian**" is a fact, bold or not.
                yield node


def _table_row(header: list[str], cells: list[str]) -> Node:
    """The first cell says what the row is about. Each other keeps its column's name, which may be "Password"."""
    (_, first), *rest = zip(header, cells, strict=False)
    named = (cell if labels.is_empty(name) else f"{name[:80]}: {cell}" for name, cell in rest if cell)
    node = _line(": ".join(filter(None, ["" if first.isdecimal() else first, ", ".join(named)])))
    node.listed = "|"
    return node


def _line(text: str, rank: int = 0) -> Node:
    text, said_at = _FILE_LINK.sub(r"\1", " ".join(text.split())), None
    if (found := _EMPHASISED.fullmatch(text)) and not found[2].endswith((*SENTENCE_ENDS, ")")):
        text = found[2] + ":" * text.endswith(COLONS)
        if not text.endswith(COLONS):
            rank = rank or (_ITALIC_RANK if found[1] in "*_" else _BOLD_RANK)
    text, opens_bold = _BOLD.sub(r"\1", text), text.startswith("**")
    if tag := DATE_TAG.match(text):
        text, said_at = text[tag.end() :], read_time(tag["date"] or tag["bare_date"])
    return Node(text, said_at or (read_time(text) if rank else None), rank=rank, opens_bold=opens_bold)


def _nested(nodes: list[Node]) -> list[Node]:
    """Markdown leaves a heading beside its section, and a lead-in beside its list."""
    for node, below in zip(nodes[-2::-1], nodes[::-1], strict=False):
        if not node.rank and _is_plain_heading(node, below, is_first=node is nodes[0]):
            node.rank = _PLAIN_RANK
    top: list[Node] = []
    above: list[Node] = []
    for node in nodes:
        while above and not (_is_in_section if _is_heading(above[-1]) else _is_led_by)(node, above[-1]):
            above.pop()
        (above[-1].children if above else top).append(node)
        if not (node.children or node.is_code or (above and above[-1].listed)):
            above.append(node)
    return top


def _is_in_section(node: Node, heading: Node) -> bool:
    if _is_heading(node):
        return node.rank > heading.rank
    if heading.rank != _PLAIN_RANK or node.listed or not (heading.children and node.after_gap):
        return True
    # A heading with no mark may be none, so it reaches past a blank line only from one paragraph to the next.
    last = heading.children[-1]
    is_prose = not last.listed and (last.after_gap or labels.is_sentence(last.text))
    return is_prose and not (_is_label(node) or labels.names_secrets(heading.text))


def _is_led_by(node: Node, lead: Node) -> bool:
    """A lead-in holds one list, one piece of code or one run of lines."""
    first = lead.children[0] if lead.children else node
    introduces = lead.text.endswith(COLONS) or (labels.is_question(lead.text) and not first.after_gap)
    if first.listed:
        is_outline = lead.listed in ("*", "+") and (lead.rank or labels.could_be_title(lead.text))
        if first.listed != lead.listed and (introduces or is_outline):
            return node.listed == first.listed
        is_fragment = bool(node.listed) and not _is_label(node) and labels.could_be_title(node.text)
        return introduces and is_fragment and not labels.is_topic(lead.text)
    if first.is_code:
        return introduces and node is first
    if not introduces or lead.listed or node.listed or _is_label(node):
        return False
    if node is first:  # Unless the lead-in is a form's blank, and this its next field.
        return not (node.after_gap and labels.FIELD.match(node.text)) or bool(labels.SUBJECT.fullmatch(lead.text[:-1]))
    is_spaced = first.after_gap and not (labels.is_sentence(first.text) or labels.is_sentence(node.text))
    return is_spaced or not node.after_gap


def _is_plain_heading(node: Node, below: Node, *, is_first: bool) -> bool:
    if node.listed or node.is_code or node.text.endswith(COLONS) or not labels.could_be_title(node.text):
        return False
    if node.text.startswith(("(", "*", "_")) or re.search(r"(?:^| )\d{1,3}$|^\d+$", node.text):  # "Age 27" is a fact.
        return False
    if labels.names_secrets(node.text):
        return bool(below.listed) or not labels.is_sentence(below.text)
    joins_topics = " & " in node.text and labels.is_topic(node.text)
    if labels.HEADING.fullmatch(node.text) or joins_topics or (is_first and labels.is_title(node.text)):
        return True
    # One word by itself is more often a fact ("Vegetarian", "she/her") than a heading.
    opens_group = node.after_gap and not below.after_gap
    if below.listed and (" " in node.text or not node.text.isascii() or opens_group):
        return True
    is_pictured = node.text[:1] >= "☀" and not node.text[0].isalnum() and below.text[:1].isalnum()
    is_unlike = opens_group or below.rank or below.listed or not labels.could_be_title(below.text)
    return is_pictured or bool(is_unlike and (labels.is_topic(node.text) or labels.SUBJECT.fullmatch(node.text)))


def _is_heading(node: Node) -> bool:
    return bool(node.rank and not node.listed)


def _is_label(node: Node) -> bool:
    return bool(node.rank) or node.text.endswith(COLONS) or labels.is_question(node.text)
