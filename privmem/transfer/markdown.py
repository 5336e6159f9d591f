"""Markdown and plain text as a tree, in which each heading, lead-in and list item holds what stands under it."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice, takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct, field

from privmem.errors import Refused
from privmem.records.opaque import Opaque
from privmem.transfer import labels
from privmem.transfer.pieces import MAX_CHARS, SENTENCE_ENDS
from privmem.transfer.statements import MAX_ENTRIES, check_entries
from privmem.transfer.times import read_time

COLONS = (":", "：")

_TOKENS_PER_ENTRY = 12
_MAX_NESTING = 40
_LONGEST_LINE = 200_000
_WRAPPED_WIDTH = 55
# Only blocks are parsed, so that what a member wrote in a line stays as it is.
_PARSER = MarkdownIt("zero", {"maxNesting": _MAX_NESTING}).enable(["heading", "list", "fence", "hr", "table"])
# Markdown's headings have the ranks 1 to 6.
_BOLD_RANK, _ITALIC_RANK, _PLAIN_RANK = 7, 8, 9

_DATE = r"""
    \d{4}(?:[-/.年][\d\-/.年月日T:+Z ]{1,30})? | \d\d?[-/.]\d\d?[-/.]\d{2,4}
    | (?:\d\d?[a-z]{0,2}[ -])?[A-Z][a-z]{2,8}\.?[ -](?:\d\d?[a-z]{0,2},?[ ])?\d{4}
    | (?i:(?:date[ ])?unknown(?:[ ]date)?|no[ ]date|undated|n/a) | (?:日期|日付)?(?:未知|不明|不詳)
"""
_TAG = re.compile(
    rf"""(?: [\[(【] [ ]? (?P<date>{_DATE}) [ ]? [\])】]
           | (?P<bare_date>\d{{4}}[-/]\d\d?[-/]\d\d?) (?=[ ]?[:：]|[ ][-–—]|\t) ) \s*+ [-–—.:：]? \s*+""",
    re.VERBOSE,
)
_MARK = re.compile(
    r"""(?P<indent>\s*+) (?:>[ ]?)*+ (?P<inner>[ ]*+) (?P<mark>
        (?P<outline>[■◆▼●]|[一二三四五六七八九十]{1,2}、) | [-*+–—](?:\s|$) | [•◦▪‣·・○□]
        | (?P<number>\(?\d{1,4}(?:[.)]\s|[、）]|[.．](?=[^\x00-\x7f\d]|\[))) )? \s*+
        (?:(?:[-*+]|\d{1,9}[.)])\s++)*+ (?:\[[ xX]\]\s)?""",
    re.VERBOSE,
)
_KEY_BLOCK = re.compile(
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----)"
    r"(?:\s*+(?:[\w+/=]{16,}+|[\w+/=]++(?=\s*+(?:=\S{4}\s*+)?-----END)|(?:Proc-Type|DEK-Info|Version|Comment): .*))*+"
    r"(?:\s*+-----END [A-Z ]{1,50}-----)?",
    re.ASCII,
)
_FRONT_MATTER = re.compile(r"\A\s*+---[ \t]*+\n(?=\s*+[\w-]{1,30}:)(?:(?!---).*+\n){1,100}+---[ \t]*+$", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:[^<-]++|(?!-->|<!--).)*+-->")
_FENCE = re.compile(r"(?:```|~~~)[`~]*+[\w+-]*+")
_RULE = re.compile(r"(?:[-=*_][ ]?){3,}+")
_WORDLESS = re.compile(r"[\s\-=*_#>|~`•.:§]*+")
_UNFINISHED = re.compile(
    r"(?:\b(?:a|an|the|my|your|his|their|and|or|but|of|to|at|from|than|because|if|is|are|am|was|has|have|not|never|no"
    r"|longer|cannot|I|really)|n['’]t|[,，、是はがを不没沒])$"
)
_BOLD = re.compile(r"\*\*(?=\S)([^*]{1,200})\*\*")
_FILE_LINK = re.compile(r"\[([^\[\]]{1,100})\]\([\w./-]{1,100}\.md\)")
_EMPHASISED = re.compile(r"(\*\*|__|\*|_|【)([^*_】]{1,80})(?:\1|】)[:：]?")


class Block(Opaque, Struct):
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
    children: list["Block"] = field(default_factory=list)

    def walk(self) -> Iterator["Block"]:
        yield self
        for child in self.children:
            yield from child.walk()


class _Tokens(list[Token]):
    """Stops the parser before it fills memory, or reaches the depth at which it would drop text unnoticed."""

    def append(self, token: Token) -> None:
        check_entries(len(self) / _TOKENS_PER_ENTRY)
        if token.level >= _MAX_NESTING - 2:
            raise Refused("import-unknown-shape")
        super().append(token)


def read_blocks(text: str) -> list[Block]:
    # Screening knows a private key by its header, and would pass the key's other lines one by one.
    rows, gaps = _as_markdown(_KEY_BLOCK.sub(r"\1", _COMMENT.sub("", _FRONT_MATTER.sub("", text))))
    tokens = _Tokens()
    _PARSER.block.parse("\n".join(rows), _PARSER, {}, tokens)
    return _nested(list(_blocks(SyntaxTreeNode(tokens), gaps)))


def _as_markdown(text: str) -> tuple[list[str], set[int]]:
    """Plain text has other bullets, and an entry on each line. Also gives the rows that followed a blank line."""
    found = list(islice(re.finditer(r"(?m)^[^\S\n]*+\S.*", text), MAX_ENTRIES + 1))
    check_entries(len(found))
    if any(len(line[0]) > _LONGEST_LINE for line in found):
        raise Refused("import-unknown-shape")
    rows: list[str] = []
    gaps: set[int] = set()
    end, in_fence, above = 0, False, ""
    for line in found:
        row, after_gap, end = line[0].rstrip(), line.start() > end + 1, line.end()
        is_fence = bool(_FENCE.fullmatch(row.lstrip()))
        if in_fence or is_fence:
            in_fence, above = in_fence != is_fence, ""
            rows += [""] * after_gap + [row]
            continue
        row, above = _with_markdown_bullet(row), "" if after_gap else above
        if above and _RULE.fullmatch(row) and labels.could_be_title(above) and not above.startswith(("#", "- ")):
            rows[-1], above = f"{'#' if '=' in row else '##'} {above}", ""
        elif above and _continues(above, row):
            above = rows[-1] = f"{above}{' ' * (above[-1] < '⺀')}{row.lstrip()}"
        else:
            # The parser would fill in a short row of a table, at a cost that the file does not bound.
            in_table = rows and row.startswith("|") and 0 < rows[-1].count("|") <= row.count("|")
            rows += [row] if in_table else ["", row]
            above = "" if _WORDLESS.fullmatch(row) else row
            if after_gap:
                gaps.add(len(rows) - 1)
    return rows, gaps


def _with_markdown_bullet(row: str) -> str:
    """Each kind of list gets a mark of its own, so that the parser tells one from the next."""
    found = _MARK.match(row)
    assert found is not None
    body = row[found.end() :].removeprefix("```").removesuffix("```")
    if _RULE.fullmatch(row.strip()):
        return row.strip()
    is_item = found["mark"] or _TAG.match(body.lstrip("*"))
    mark = "* " if found["outline"] else "+ " if found["number"] else "- " if is_item else ""
    return " " * len((found["indent"] + found["inner"])[:80].expandtabs(4)) + mark + body


def _continues(above: str, row: str) -> bool:
    """Whether an editor wrapped one sentence over the two."""
    first, rest = above.lstrip(), row.lstrip()
    if len(above) > MAX_CHARS or _WORDLESS.fullmatch(row) or rest.startswith(("- ", "+ ", "* ", "#", "|", "**")):
        return False
    if first.startswith(("#", "|")) or above.endswith((*SENTENCE_ENDS, *COLONS, "**")):
        return False
    if _UNFINISHED.search(above[-12:]):
        return True
    if labels.FIELD.match(rest):
        return False
    if first.startswith(("- ", "+ ", "* ")) and len(row) - len(rest) > len(above) - len(first):
        return True
    is_prose = bool(re.search(r"[.!?](?: |$)|[。！？]", rest))
    is_long = len(above.encode(errors="replace")) >= _WRAPPED_WIDTH
    if rest[0].islower():
        return not first[0].islower() and (is_long or is_prose)
    return is_long and is_prose and (above.endswith((" in", " on", " with", " for")) or not labels.is_sentence(rest))


def _blocks(parent: SyntaxTreeNode, gaps: set[int]) -> Iterator[Block]:
    after_rule = False
    for node in parent.children:
        for block in _read_node(node, gaps):
            block.after_gap, block.after_rule = bool(node.map and node.map[0] in gaps), after_rule
            if block.children or not _WORDLESS.fullmatch(block.text):
                yield block
        after_rule = node.type == "hr" or (after_rule and node.type == "paragraph")


def _read_node(node: SyntaxTreeNode, gaps: set[int]) -> Iterator[Block]:
    if node.type == "fence":
        yield Block(node.content.strip("\n").removesuffix("```"), is_code=True)
    elif node.type in ("heading", "paragraph"):
        yield _block(node.children[0].content, int(node.tag[1]) if node.type == "heading" else 0)
    elif node.type == "table":
        header, *rows = (
            [cell.children[0].content for cell in row.children] for part in node.children for row in part.children
        )
        yield from (_table_row(header, cells) for cells in rows)
    else:
        for item in node.children:
            if inner := list(_blocks(item, gaps)):
                inner[0].listed = item.markup
                inner[0].children += _nested(inner[1:])
                if not inner[0].children and not labels.is_topic(inner[0].text):
                    inner[0].rank *= item.markup != "-"
                yield inner[0]


def _table_row(header: list[str], cells: list[str]) -> Block:
    """The first cell says what the row is about. Each other keeps its column's name, which may be "Password"."""
    (_, first), *rest = zip(header, cells, strict=False)
    named = (cell if labels.is_empty(name) else f"{name[:80]}: {cell}" for name, cell in rest if cell)
    block = _block(": ".join(filter(None, ["" if first.isdecimal() else first, ", ".join(named)])))
    block.listed = "|"
    return block


def _block(text: str, rank: int = 0) -> Block:
    text, said_at = _FILE_LINK.sub(r"\1", " ".join(text.split())), None
    if (found := _EMPHASISED.fullmatch(text)) and not found[2].endswith((*SENTENCE_ENDS, ")")):
        text = found[2] + ":" * text.endswith(COLONS)
        if not text.endswith(COLONS):
            rank = rank or (_ITALIC_RANK if found[1] in "*_" else _BOLD_RANK)
    text, opens_bold = _BOLD.sub(r"\1", text), text.startswith("**")
    if tag := _TAG.match(text):
        text, said_at = text[tag.end() :], read_time(tag["date"] or tag["bare_date"])
    return Block(text, said_at or (read_time(text) if rank else None), rank=rank, opens_bold=opens_bold)


def _nested(blocks: list[Block]) -> list[Block]:
    """Markdown leaves a heading beside its section, and a lead-in beside its list."""
    for block, below in zip(blocks[-2::-1], blocks[::-1], strict=False):
        if not block.rank and _is_plain_heading(block, below, is_first=block is blocks[0]):
            block.rank = _PLAIN_RANK
    root = Block("")
    sections = [root]
    for block in _with_what_they_lead(_with_what_they_lead(blocks, listed=True), listed=False):
        is_section = block.rank and not block.listed
        while (is_section and sections[-1].rank >= block.rank) or _ends_plain_section(block, sections[-1]):
            sections.pop()
        sections[-1].children.append(block)
        if is_section:
            sections.append(block)
    return root.children


def _ends_plain_section(block: Block, section: Block) -> bool:
    """A heading with no mark may be none, so it reaches no further than its list."""
    if section.rank != _PLAIN_RANK or not (section.children and block.after_gap) or block.listed:
        return False
    last = section.children[-1]
    is_list = last.listed or not (last.after_gap or labels.is_sentence(last.text))
    return bool(is_list) or _is_label(block) or labels.names_secrets(section.text)


def _with_what_they_lead(blocks: list[Block], *, listed: bool) -> list[Block]:
    leads, position = [], 0
    while position < len(blocks):
        leads.append(block := blocks[position])
        position += 1
        if not block.children and bool(block.listed) == listed and (listed or not block.rank):
            block.children = _led_by(block, blocks, position)
            position += len(block.children)
    return leads


def _is_plain_heading(block: Block, below: Block, *, is_first: bool) -> bool:
    if block.listed or block.is_code or block.text.endswith(COLONS) or not labels.could_be_title(block.text):
        return False
    if block.text.startswith(("(", "*", "_")) or re.search(r"(?:^| )\d{1,3}$|^\d+$", block.text):  # "Age 27" is a fact.
        return False
    if labels.names_secrets(block.text):
        return bool(below.listed) or not labels.is_sentence(below.text)
    joins_topics = " & " in block.text and labels.is_topic(block.text)
    if labels.HEADING.fullmatch(block.text) or joins_topics or (is_first and labels.is_title(block.text)):
        return True
    # One word by itself is more often a fact ("Vegetarian", "she/her") than a heading.
    opens_group = block.after_gap and not below.after_gap
    if below.listed and (" " in block.text or not block.text.isascii() or opens_group):
        return True
    is_pictured = block.text[:1] >= "☀" and not block.text[0].isalnum() and below.text[:1].isalnum()
    is_unlike = opens_group or below.rank or below.listed or not labels.could_be_title(below.text)
    return is_pictured or bool(is_unlike and (labels.is_topic(block.text) or labels.SUBJECT.fullmatch(block.text)))


def _led_by(lead: Block, blocks: list[Block], start: int) -> list[Block]:
    """The one list, piece of code or run of lines that `lead` introduces."""
    if start == len(blocks) or lead.is_code:
        return []
    first, rest = blocks[start], (blocks[index] for index in range(start + 1, len(blocks)))
    has_colon = lead.text.endswith(COLONS) or (labels.is_question(lead.text) and not first.after_gap)
    if first.listed:
        is_outline = lead.listed in ("*", "+") and (lead.rank or labels.could_be_title(lead.text))
        if first.listed != lead.listed and (has_colon or is_outline):
            return [first, *takewhile(lambda block: block.listed == first.listed, rest)]
        if has_colon and not labels.is_topic(lead.text) and _is_fragment(first):
            return [first, *takewhile(_is_fragment, rest)]
    elif has_colon and first.is_code:
        return [first]
    elif has_colon and not (lead.listed or _is_label(first)):
        is_blank = first.after_gap and labels.FIELD.match(first.text) and not labels.SUBJECT.fullmatch(lead.text[:-1])
        return [] if is_blank else [first, *takewhile(lambda block: _goes_on(first, block), rest)]
    return []


def _goes_on(first: Block, block: Block) -> bool:
    """A blank line ends a run of lines, unless they are short entries that each stand after one."""
    is_spaced = first.after_gap and not (labels.is_sentence(first.text) or labels.is_sentence(block.text))
    return not (block.listed or _is_label(block)) and (is_spaced or not block.after_gap)


def _is_fragment(block: Block) -> bool:
    return bool(block.listed) and not _is_label(block) and labels.could_be_title(block.text)


def _is_label(block: Block) -> bool:
    return bool(block.rank) or block.text.endswith(COLONS) or labels.is_question(block.text)
