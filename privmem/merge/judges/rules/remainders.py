"""Cutting what is no longer true out of a fact, and leaving the rest in the member's own words."""

import re

from privmem.merge.judges.rules.claims import REQUESTS, Claim, Clause, Reading
from privmem.merge.judges.rules.language import Language, language
from privmem.text.words import fold

Span = tuple[int, int]

_LIST_GAP = r"(?:\s|[,，、&]|\b(?:and|or|nor|but)\b|以及|[還还]有|[和跟與与及或とやも])"


def remainder(old: Reading, untrue: list[Claim]) -> str | None:
    """What the fact still says: empty if nothing, and `None` if the untrue part cannot be cut out cleanly."""
    gone = {id(claim) for claim in untrue}
    pieces: list[str] = []
    subject, is_after_cut = "", False
    for number, clause in enumerate(old.clauses):
        text = old.text[clause.start : clause.end]
        is_needed = any(later.refers_back for later in old.clauses[number + 1 : number + 2])
        is_needed &= any(claim.attribute == "count" for claim in clause.claims)
        kept = "" if is_after_cut and clause.is_comment else _kept(text, clause, gone, is_needed=is_needed)
        if kept is None:
            return None
        if clause.subject_wording and not clause.refers_back:
            subject = "" if kept else _subject_as_typed(text, clause)
        if kept and (clause.claims or pieces):
            kept, subject = _with_subject(kept, subject, clause), ""
            joint = old.text[old.clauses[number - 1].end : clause.start] if pieces else ""
            pieces += [joint, kept]
        is_after_cut = not kept
    return _repaired("".join(pieces), language(old.clauses[0].language))


def _with_subject(text: str, subject: str, clause: Clause) -> str:
    """Give a clause the subject that it shared with one that has been cut."""
    if not subject or text.lower().startswith("my "):
        return text
    if not clause.refers_back:
        is_request = all(claim.attribute in REQUESTS for claim in clause.claims)
        return text if is_request else subject + _repaired(text, language(clause.language))
    return text if subject.lower() in ("i ", "we ") else re.sub(r"(?i)^s?he ", lambda _: subject, text)


def _kept(text: str, clause: Clause, gone: set[int], *, is_needed: bool) -> str | None:
    """What stays of one clause."""
    untrue = [claim for claim in clause.claims if id(claim) in gone]
    if not untrue:
        return text
    # An implied claim that cannot be cut out alone takes the claims that it follows from with it.
    doomed = {claim.item for claim in untrue if claim.implied and not claim.wording}
    true = [c for c in clause.claims if id(c) not in gone and not c.implied and c.item not in doomed]
    if not true and not is_needed:
        return ""
    living = {claim.item for claim in true}
    cuts = {claim.wording if claim.item in living or not true else claim.item: claim for claim in untrue}
    shorter = _without(text, [(words, words == claim.item) for words, claim in cuts.items()], language(clause.language))
    return shorter if true else shorter or ""


def _without(text: str, cuts: list[tuple[str, bool]], spoken: Language) -> str | None:
    for words, is_item in cuts:
        span = locate(words, text) or _locate_number(words, text, spoken)
        if span is None:
            return None
        text = _cut_item(text, *span) if is_item else _join(text[: span[0]], text[span[1] :], spaced=spoken.spaced)
    return text


def _cut_item(text: str, start: int, end: int) -> str:
    """Take an item out of a list, with the comma or conjunction that tied it in."""
    before, after = text[:start].rstrip('"“「『《*_'), text[end:].lstrip('"”」』》*_')
    gap_after = re.match(f"{_LIST_GAP}*", after, re.IGNORECASE)
    gap_before = re.search(f"{_LIST_GAP}{{1,8}}$", before, re.IGNORECASE)
    follows = gap_after[0] if gap_after else ""
    precedes = gap_before[0] if gap_before else ""
    is_first = bool(follows.strip()) and not precedes.strip()
    return before + after.removeprefix(follows) if is_first else before.removesuffix(precedes) + after


def _join(before: str, after: str, *, spaced: bool) -> str:
    return before.rstrip() + after if spaced and not after[:1].isalnum() else before + after


def locate(words: str, text: str, *, whole: bool = True) -> Span | None:
    """Find folded words in the text as it was typed, comparing letters and digits only."""
    wanted = "".join(letter for letter in words if letter.isalnum())
    letters = [(letter, at) for at, typed in enumerate(text) for letter in fold(typed) if letter.isalnum()]
    folded = "".join(letter for letter, _ in letters)
    found = folded.find(wanted) if wanted else -1
    while found >= 0:
        start, end = letters[found][1], letters[found + len(wanted) - 1][1] + 1
        if not whole or not (_is_inside_word(text, start) or _is_inside_word(text, end)):
            return start, end + len(text[end:]) - len(text[end:].lstrip("+#"))
        found = folded.find(wanted, found + 1)
    return None


def _locate_number(words: str, text: str, spoken: Language) -> Span | None:
    """Find a count that was typed in words."""
    for typed in re.finditer(r"[A-Za-z-]+|[一二两兩三四五六七八九十]+.の?", text):
        if words[:1].isdigit() and spoken.with_digits(fold(typed[0])) == words.strip():
            return typed.span()
    return None


def _is_inside_word(text: str, position: int) -> bool:
    pair = text[position - 1 : position + 1] if position else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def _subject_as_typed(text: str, clause: Clause) -> str:
    span = locate(clause.subject_wording, text, whole=False)
    gap = " " if language(clause.language).spaced else ""
    return text[span[0] : span[1]] + gap if span else ""


def _repaired(text: str, spoken: Language) -> str:
    for broken, mended in spoken.repairs:
        text = re.sub(broken, mended, text)
    return text.strip()
