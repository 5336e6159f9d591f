"""Reading the clauses of a text in order, each in the light of those before it."""

from itertools import islice
from typing import Final

from msgspec import Struct

from privmem.merge.judges.rules import grammar, sentences, spelling
from privmem.merge.judges.rules.claims import MEMBER, NAMES, OPAQUE, PREFERENCES, REQUESTS, UNKNOWN, Claim, Clause
from privmem.merge.judges.rules.grammar import Predicate
from privmem.merge.judges.rules.language import Language, language, languages_of

_NEVER_OF_PETS: Final = frozenset({"home", "job", "employer", "status"})
_ADDRESSED: Final = PREFERENCES | NAMES
_MOST_CLAUSES: Final = 200
"""A text with more is kept whole and unread, so that no text takes long."""
_LONGEST_COMMENT: Final = 30
"""In letters. A longer remark may say something of its own, so it outlives the clause that it follows."""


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


def read_clauses(text: str, tidied: tuple[str, str]) -> list[Clause]:
    """The clauses of a text. `tidied` is `spelling.tidy(text)`, which a text of one clause need not work out twice."""
    if sentences.is_one_plain_clause(text):
        return [_read_alone(text, tidied[0])]
    clauses: list[Clause] = []
    context = _Context()
    spans = list(islice(sentences.clause_spans(text), _MOST_CLAUSES + 1))
    for start, end, opens_sentence in spans if len(spans) <= _MOST_CLAUSES else [(0, len(text), True)]:
        as_typed = text[start:end]
        if opens_sentence:
            context.is_framed = context.is_governed = False
            context.can_end = bool(clauses) and text[clauses[-1].end - 1] not in ":：" and _has_said(clauses)
        predicate, claims = _read(as_typed, tidied if as_typed == text else spelling.tidy(as_typed), context)
        clause = Clause(start, end, claims, predicate.language.name, predicate.subject_wording, opens_sentence)
        if clauses or end < len(text):
            _look_back(clause, predicate, context, clauses[-1:])
            _look_ahead(clause, predicate, context)
        clauses.append(clause)
    return clauses


def _read_alone(text: str, tidied: str) -> Clause:
    """Most statements are a few English words with no marks, which need no context and no second wording."""
    predicate = grammar.parse(language("en"), text, tidied)
    claims = predicate.text and (grammar.understand(predicate) or [grammar.opaque(predicate, MEMBER)])
    return Clause(0, len(text), claims or [], "en", predicate.subject_wording)


def _has_said(clauses: list[Clause]) -> bool:
    """A greeting is no fact, so it stays with what follows."""
    return any(clause.claims for clause in clauses[-3:])


def _read(as_typed: str, tidied: tuple[str, str], context: _Context) -> tuple[Predicate, list[Claim]]:
    """Read a clause in the first language that understands it."""
    names = languages_of(as_typed)
    likeliest = _parse(language(names[0]), as_typed, tidied[0], context)
    if not likeliest.text:
        return likeliest, []
    is_question = as_typed.endswith(("?", "？"))
    if context.is_quoting or sentences.is_quotation(as_typed) or (context.is_framed and not likeliest.changed):
        return likeliest, [grammar.opaque(likeliest, UNKNOWN)]
    if is_question and not likeliest.language.favour.search(likeliest.respelled):
        return likeliest, [grammar.opaque(likeliest, UNKNOWN)]
    if claims := _understand(likeliest, context):
        return likeliest, claims
    for name in names:
        for words in _other_wordings(language(name), as_typed, tidied, is_likeliest=name == names[0]):
            predicate = _parse(language(name), as_typed, words, context)
            if claims := _understand(predicate, context):
                return predicate, claims
    unnamed = UNKNOWN if context.is_governed else context.subject
    return likeliest, [grammar.opaque(likeliest, MEMBER if likeliest.subject_wording else unnamed)]


def _other_wordings(spoken: Language, as_typed: str, tidied: tuple[str, str], *, is_likeliest: bool) -> list[str]:
    """Emoji at the end count if the clause needs them, and a colon or an "'s" may stand for "is"."""
    words, emoji = tidied
    wordings = [] if is_likeliest else [words]
    if emoji:
        wordings.append(f"{words} {emoji}")
    if short := spoken.short_copula.match(as_typed):
        wordings.append(spelling.tidy(f"{short['before']} {spoken.copula} {as_typed[short.end() :]}")[0])
    return wordings


def _parse(spoken: Language, as_typed: str, tidied: str, context: _Context) -> Predicate:
    predicate = grammar.parse(spoken, as_typed, tidied, is_about_member=context.is_reported and not context.has_met_pet)
    predicate.changed |= context.is_changed
    return predicate


def _understand(predicate: Predicate, context: _Context) -> list[Claim]:
    """The clause's claims, unless it leaves out a subject that cannot be told from what came before."""
    claims = grammar.understand(predicate)
    if predicate.subject_wording or all(claim.attribute in REQUESTS for claim in claims):
        return claims
    if context.subject == UNKNOWN or (context.is_governed and not predicate.changed):
        return []
    if context.has_met_pet and not all(claim.attribute in _NEVER_OF_PETS for claim in claims):
        return []
    for claim in claims:
        claim.subject = claim.subject or context.subject
    return claims


def _look_back(clause: Clause, predicate: Predicate, context: _Context, previous: list[Clause]) -> None:
    """Note how a clause leans on the one before it."""
    if not previous:
        return
    spoken, words = predicate.language, predicate.respelled
    is_remark = bool(spoken.comment.search(words))
    clause.is_comment = is_remark and len(words) <= _LONGEST_COMMENT // (1 if spoken.spaced else 3)
    clause.refers_back = bool(spoken.pronoun.search(words))
    if spoken.afterthought.match(words):
        clause.is_comment = True
        for claim in previous[0].claims:
            claim.limit += (words,)
    leans = is_remark or clause.is_comment or clause.refers_back or context.is_framed or context.is_quoting
    if context.can_end and clause.claims and not leans and not spoken.dependent.match(words):
        clause.stands_alone = (_opens_fact if clause.opens_sentence else _adds_fact)(clause, predicate, context)


def _opens_fact(clause: Clause, predicate: Predicate, context: _Context) -> bool:
    """Whether a new sentence means the same by itself. One in a language that the rules lack is not known to."""
    spoken, attributes = predicate.language, {claim.attribute for claim in clause.claims}
    is_familiar = bool(spoken.opener.match(predicate.respelled))
    if attributes <= _ADDRESSED or (spoken.spaced and is_familiar):
        return True
    has_subject = bool(clause.subject_wording) or (context.subject == MEMBER and not context.has_met_pet)
    return has_subject and (is_familiar or not attributes <= OPAQUE)


def _adds_fact(clause: Clause, predicate: Predicate, _: _Context) -> bool:
    """Whether a later clause of a sentence means the same by itself."""
    if predicate.language.verb_comes_last:  # The verb that led on to this clause cannot end a sentence.
        return False
    attributes = {claim.attribute for claim in clause.claims}
    if attributes <= OPAQUE:
        return bool(clause.subject_wording) and len(clause.claims[0].value) > 2
    return bool(clause.subject_wording) or attributes <= _ADDRESSED or predicate.respelled.startswith("my ")


def _look_ahead(clause: Clause, predicate: Predicate, context: _Context) -> None:
    """Note what a clause means for those after it."""
    context.is_changed = predicate.changed and not clause.claims
    if not clause.claims:
        return
    spoken, words = predicate.language, predicate.respelled
    is_understood = any(claim.attribute not in OPAQUE for claim in clause.claims)
    is_whole = is_understood or bool(predicate.subject_wording or (spoken.spaced and spoken.opener.match(words)))
    context.can_end = is_whole
    context.is_framed |= not (is_whole or spoken.anecdote.match(words)) or bool(spoken.frame.search(words))
    context.is_quoting |= not is_understood and bool(spoken.report.search(words))
    if predicate.subject_wording:
        context.subject, context.is_reported = predicate.subject, predicate.is_reported
        context.has_met_pet = context.is_governed = False
    context.is_governed = (context.is_governed and not predicate.changed) or bool(spoken.governing.search(words))
    if clause.refers_back and not predicate.subject_wording:
        context.subject = UNKNOWN
    _meet_others(clause, predicate, context, is_understood=is_understood)


def _meet_others(clause: Clause, predicate: Predicate, context: _Context, *, is_understood: bool) -> None:
    """Once a sister or a cat has come up, "she", or no subject at all, may mean that one."""
    spoken = predicate.language
    met = {name for word in spoken.words(predicate.respelled) for name in word.classes}
    if met & {"kin", "person", "pet"}:
        context.is_reported = False
    if is_understood and (spoken.spaced or all(claim.attribute != "have" for claim in clause.claims)):
        return
    if met & {"kin", "person"}:
        context.subject = UNKNOWN
    context.has_met_pet |= "pet" in met
