"""Finding the clauses of a text, and reading each in the light of those before it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Final

from msgspec import Struct

from privmem.merge.rules import grammar, spelling
from privmem.merge.rules.claims import MEMBER, NAMES, OPAQUE, PREFERENCES, UNKNOWN, Claim, Clause
from privmem.merge.rules.grammar import Predicate
from privmem.merge.rules.language import Language, language, languages_of

_NEVER_OF_PETS: Final = frozenset({"home", "job", "employer", "status"})
_ADDRESSED: Final = PREFERENCES | NAMES


class _Context(Struct, gc=False):
    """What the clauses so far mean for the next."""

    subject: str = MEMBER
    """Whom a clause with no subject would be about."""
    has_met_pet: bool = False
    is_reported: bool = False
    is_framed: bool = False
    """The sentence has set a condition or another time: "If I win, ...", "In summer, ..."."""
    is_governed: bool = False
    """A verb with no subject would belong to a wish or to the past: "I used to live there and work at Norvik"."""
    is_quoting: bool = False
    is_changed: bool = False
    can_end: bool = False
    """What has been said so far could be a fact by itself."""


class _Marks:
    def __init__(self) -> None:
        short_forms = "".join(f"(?<!\\b{word})" for word in ("[a-z]", "(?:mr|ms|dr|st|mt|jr|sr|vs|no)", "(?:mrs|etc)"))
        self.any = re.compile(r"[.!?;].|[\n。！？；]")
        self.sentence_end = re.compile(
            rf"(?:(?<![.!?])(?:(?=\.){short_forms}\.|[!?])[.!?]*+(?=\s)|[。！？]++|[;；](?![()])|(?=\n))\s*+",
            re.IGNORECASE,
        )
        self.enclosed = re.compile(
            r'"[^"\n]{0,400}+"|“[^“”]*+”|「[^「」]*+」|『[^『』]*+』|《[^《》]*+》|\([^()]*+\)|（[^（）]*+）|`[^`]++`|~~[^~]++~~'
        )
        self.opening = re.compile('["“「『《(（`~]')
        self.not_asserted = re.compile(r"""\s*+(?:>|~~|["“「『][^"“”「」『』]*+["”」』]\W*+$)""")


_marks = cache(_Marks)


def read_clauses(text: str, tidied: tuple[str, str]) -> list[Clause]:
    """The clauses of a text. `tidied` is `spelling.tidy(text)`, which a text of one clause need not work out twice."""
    clauses: list[Clause] = []
    context = _Context()
    for start, end, opens_sentence in _spans(text):
        as_typed = text[start:end]
        if opens_sentence:
            context.is_framed = context.is_governed = False
        predicate, claims = _read(as_typed, *(tidied if as_typed == text else spelling.tidy(as_typed)), context)
        clause = Clause(start, end, claims, predicate.language.name, predicate.subject_wording)
        if clauses or end < len(text):
            _relate(clause, predicate, context, opens_sentence=opens_sentence)
        clauses.append(clause)
    return clauses


def _spans(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each clause starts and ends, and whether it opens a sentence. Nothing in quotes or brackets is divided."""
    marks = _marks()
    masked = marks.enclosed.sub(lambda part: "_" * len(part[0]), text) if marks.opening.search(text) else text
    ends = [end.end() for end in marks.sentence_end.finditer(masked)] if marks.any.search(masked) else []
    start = 0
    for end in [*ends, len(text)]:
        sentence = masked[start:end].rstrip()
        if sentence:
            position = 0
            for joint in language(languages_of(sentence)[0]).joint.finditer(sentence):
                if position < joint.start() and joint.end() < len(sentence):
                    yield start + position, start + joint.start(), position == 0
                    position = joint.end()
            yield start + position, start + len(sentence), position == 0
        start = end


def _read(as_typed: str, tidied: str, emoji: str, context: _Context) -> tuple[Predicate, list[Claim]]:
    """Read a clause in the first language that understands it. Emoji at its end count only if it needs them."""
    likeliest = None
    is_asserted = not (context.is_quoting or _marks().not_asserted.match(as_typed) or as_typed.endswith(("?", "？")))
    for name in languages_of(as_typed):
        for words in (tidied, f"{tidied} {emoji}") if emoji and tidied else (tidied,):
            predicate = _parse(language(name), as_typed, words, context)
            likeliest = likeliest or predicate
            if not is_asserted or (context.is_framed and not predicate.changed):
                return likeliest, [grammar.opaque(likeliest, UNKNOWN)] if likeliest.text else []
            if not likeliest.text:
                return likeliest, []
            if claims := _understand(predicate, context):
                return predicate, claims
    assert likeliest
    return likeliest, [grammar.opaque(likeliest, MEMBER if likeliest.subject_wording else _unnamed_subject(context))]


def _unnamed_subject(context: _Context) -> str:
    return UNKNOWN if context.is_governed else context.subject


def _parse(spoken: Language, as_typed: str, tidied: str, context: _Context) -> Predicate:
    respelled = spoken.respell(tidied)
    if context.is_reported and context.subject == MEMBER and spoken.spaced:
        respelled = re.sub(r"^(?:s?he|they) ", "user ", respelled)
    predicate = grammar.parse(spoken, as_typed, respelled)
    predicate.changed |= context.is_changed
    return predicate


def _understand(predicate: Predicate, context: _Context) -> list[Claim]:
    """The clause's claims, unless it leaves out a subject that cannot be told from what came before."""
    claims = grammar.understand(predicate)
    if predicate.subject_wording or all(
        claim.attribute in PREFERENCES or claim.attribute == "called" for claim in claims
    ):
        return claims
    if context.subject == UNKNOWN or (context.is_governed and not predicate.changed):
        return []
    if context.has_met_pet and not all(claim.attribute in _NEVER_OF_PETS for claim in claims):
        return []
    for claim in claims:
        claim.subject = context.subject
    return claims


def _relate(clause: Clause, predicate: Predicate, context: _Context, *, opens_sentence: bool) -> None:
    """Note how a clause leans on those before it, and what it means for those after."""
    spoken = predicate.language
    words = predicate.respelled
    is_understood = any(claim.attribute not in OPAQUE for claim in clause.claims)
    clause.is_comment = bool(spoken.comment.search(words))
    clause.refers_back = bool(spoken.pronoun.search(words))
    leans = clause.is_comment or clause.refers_back or context.is_framed or context.is_quoting
    if context.can_end and clause.claims and not leans and not spoken.dependent.match(words):
        clause.stands_alone = _stands_alone(clause, words, spoken, context, opens_sentence=opens_sentence)
    context.is_changed = predicate.changed and not clause.claims
    if not clause.claims:
        return
    is_whole = is_understood or bool(predicate.subject_wording) or bool(spoken.opener.match(words) and spoken.spaced)
    is_framing = bool(spoken.frame.search(words))
    context.is_framed |= is_framing or not is_whole
    context.is_quoting |= bool(spoken.report.search(words)) and not is_understood
    context.can_end = True
    context.is_reported = predicate.is_reported
    _carry_subject(clause, predicate, words, context, is_understood=is_understood)


def _stands_alone(clause: Clause, words: str, spoken: Language, context: _Context, *, opens_sentence: bool) -> bool:
    attributes = {claim.attribute for claim in clause.claims}
    if opens_sentence:
        is_about_member = context.subject == MEMBER and not context.has_met_pet
        if clause.subject_wording or attributes <= _ADDRESSED:
            return (
                not attributes <= OPAQUE or bool(spoken.opener.match(words)) or not attributes.isdisjoint(PREFERENCES)
            )
        if spoken.spaced:
            return bool(spoken.opener.match(words)) or (is_about_member and not attributes <= OPAQUE)
        return is_about_member and bool(spoken.opener.match(words))
    if spoken.negation_follows:  # A verb that leads on to another clause cannot end a sentence.
        return False
    if attributes <= OPAQUE:
        return clause.subject_wording != "" and len(clause.claims[0].value) > 2
    return bool(clause.subject_wording) or attributes <= _ADDRESSED or words.startswith("my ")


def _carry_subject(clause: Clause, predicate: Predicate, words: str, context: _Context, *, is_understood: bool) -> None:
    spoken = predicate.language
    if predicate.subject_wording:
        context.subject, context.has_met_pet, context.is_governed = predicate.subject, False, False
    context.is_governed = (context.is_governed and not predicate.changed) or bool(spoken.governing.search(words))
    met: set[str] = set()
    if not is_understood or (not spoken.spaced and any(claim.attribute == "have" for claim in clause.claims)):
        met = {name for word in spoken.words(words) for name in word.classes}
    if met & {"kin", "person"} or (clause.refers_back and not predicate.is_reported):
        context.subject = UNKNOWN
    context.has_met_pet |= "pet" in met
