"""Reading the clauses of a text in order, each in the light of those before it."""

import re
from itertools import islice
from typing import Final

from msgspec import Struct

from privmem.merge.judges.rules import predicates, sentences, spelling
from privmem.merge.judges.rules.claims import (
    MEMBER,
    NAMES,
    NEVER_OF_PETS,
    PREFERENCES,
    REQUESTS,
    UNKNOWN,
    Claim,
    Clause,
    Opening,
)
from privmem.merge.judges.rules.language import Language, language, languages_of
from privmem.merge.judges.rules.predicates import Predicate
from privmem.merge.judges.rules.sentences import Piece
from privmem.text.markers import DAY, WEEK, markers

_ADDRESSED: Final = PREFERENCES | NAMES
_TO_THE_BOT: Final = REQUESTS - {"pronouns"}
_INTRODUCING: Final = NAMES | {"age", "pronouns"}
_SAYS_WHO: Final = frozenset({"is", "job", "gender"})
_PEOPLE: Final = frozenset({"kin", "person"})
_MENTION: Final = r"<@[!&]?(\d+)>(?:['’]s)?[\s,，:：]*"
_MOST_CLAUSES: Final = 200
"""A text with more is kept whole and unread, so that no text takes long."""
_LONGEST_COMMENT: Final = 30
"""In letters. A longer remark may say something of its own, so it outlives the clause that it follows."""
_CLAUSES_IN_AN_INTRODUCTION: Final = 3


class _Context(Struct, gc=False):
    """What the clauses so far mean for the next."""

    is_introduction: bool
    """The text has so many clauses that a fragment among them is meant as a fact: "Sam, 24, big nerd"."""
    subject: str = MEMBER
    """Whom a clause with no subject would be about."""
    has_met_someone: bool = False
    """Another person has come up since the last subject, so a clause with none may be about them."""
    has_met_pet: bool = False
    is_reported: bool = False
    is_framed: bool = False
    """The sentence has set a condition or another time: "If I win, ...", "In summer, ..."."""
    is_governed: bool = False
    """A verb with no subject would belong to a wish or to the past: "I used to live there and work at Norvik"."""
    is_quoting: bool = False
    """What follows may be someone else's words, or made up."""
    is_fiction: bool = False
    """It surely is."""
    has_introduced: bool = False
    """A name, an age or pronouns have been given."""
    is_changed: bool = False
    is_in_item: bool = False
    has_lead_in: bool = False
    """A colon has opened a list, whose items may mean something else without it."""
    can_end: bool = False
    """What has been said so far could be a fact by itself."""


def read_clauses(text: str, tidied: tuple[str, str]) -> list[Clause]:
    """The clauses of a text. `tidied` is `spelling.tidy(text)`, which a text of one clause need not work out twice."""
    if sentences.is_one_plain_clause(text) and not markers().period.search(text):
        return [_read_alone(text, tidied[0])]
    pieces = list(islice(sentences.pieces(text), _MOST_CLAUSES + 1))
    if len(pieces) > _MOST_CLAUSES:
        pieces = [Piece(0, len(text), Opening.SENTENCE)]
    clauses: list[Clause] = []
    context = _Context(is_introduction=len(pieces) >= _CLAUSES_IN_AN_INTRODUCTION)
    for start, end, opening in pieces:
        as_typed, joint = text[start:end], text[clauses[-1].end : start] if clauses else ""
        _cross(joint, opening, context, text, clauses)
        clause = Clause(start, end, [], "", opening=opening)
        predicate = _read_into(clause, as_typed, tidied if as_typed == text else spelling.tidy(as_typed), context)
        if clauses:
            _look_back(clause, predicate, context, clauses[-1], joint)
        if end < len(text):
            _look_ahead(clause, predicate, context)
        clauses.append(clause)
    if not all(clause.lasts for clause in clauses if clause.claims):
        # The fact as a whole will not expire, so what holds only for now must replace nothing.
        for claim in (claim for clause in clauses if clause.lasts for claim in clause.claims):
            claim.limit += ("?",)
    return clauses


def _read_alone(text: str, tidied: str) -> Clause:
    """Most statements are a few English words with no marks, which need no context and no second wording."""
    predicate = predicates.parse(language("en"), text, tidied)
    claims = predicate.text and (predicates.understand(predicate) or [predicates.opaque(predicate, MEMBER)])
    return Clause(0, len(text), claims or [], "en", predicate.subject_wording)


def _cross(joint: str, opening: Opening, context: _Context, text: str, clauses: list[Clause]) -> None:
    """Note what the gap before a clause means for it."""
    context.is_in_item = opening is Opening.ITEM or (context.is_in_item and "\n" not in joint)
    if context.has_met_someone and (opening or not markers().conjunction.search(joint)):
        context.subject = UNKNOWN
    if opening:
        context.is_framed = context.is_governed = False
        follows_colon = bool(clauses) and text[clauses[-1].end - 1] in ":："
        context.has_lead_in |= follows_colon and opening is Opening.ITEM
        # An interjection is no fact, so it stays with what follows.
        context.can_end = not follows_colon and any(clause.claims for clause in clauses[-3:])


def _read_into(clause: Clause, as_typed: str, tidied: tuple[str, str], context: _Context) -> Predicate:
    mention = re.match(_MENTION, as_typed) if as_typed.startswith("<@") else None
    if mention:
        as_typed = as_typed[mention.end() :]
        tidied = spelling.tidy(as_typed)
    predicate, claims = _read_for_now(clause, as_typed, context) or _read(as_typed, tidied, context)
    is_to_the_bot = all(claim.attribute in _TO_THE_BOT for claim in claims)
    if mention and not (is_to_the_bot or _names_the_member(predicate)):
        predicate.subject, predicate.subject_wording = f"@{mention[1]}", mention[0].strip()
        for claim in claims:
            claim.subject = f"{predicate.subject} {claim.subject}".strip()
    clause.claims, clause.language, clause.subject_wording = claims, predicate.language.name, predicate.subject_wording
    clause.is_fiction = context.is_fiction or sentences.is_quotation(as_typed)
    if claims and claims[0].subject == UNKNOWN and markers().question.search(as_typed):
        clause.is_question = not markers().opener.search(as_typed)  # "I teach too, you?" also tells.
    return predicate


def _read_for_now(clause: Clause, as_typed: str, context: _Context) -> tuple[Predicate, list[Claim]] | None:
    """Read a clause that limits itself as if it did not, and note how long it lasts."""
    known, blanked = markers(), sentences.masked(as_typed)
    period = known.period.search(blanked)
    if not period or known.lasting.search(blanked):
        return None
    timeless = f"{as_typed[: period.start()]} {as_typed[period.end() :]}".strip(" ,，、")
    predicate, claims = _read(timeless, spelling.tidy(timeless), context)
    if not (claims and (all(claim.attribute in _TO_THE_BOT for claim in claims) or known.passing.search(blanked))):
        return None
    clause.lasts = DAY if period["day"] else WEEK
    return predicate, claims


def _read(as_typed: str, tidied: tuple[str, str], context: _Context) -> tuple[Predicate, list[Claim]]:
    """Read a clause in the first language that understands it."""
    names = languages_of(as_typed)
    likeliest = _parse(language(names[0]), as_typed, tidied[0], context)
    if not likeliest.text:
        return likeliest, []
    if context.is_quoting or sentences.is_quotation(as_typed) or (context.is_framed and not likeliest.changed):
        return likeliest, [predicates.opaque(likeliest, UNKNOWN)]
    if markers().question.search(as_typed) and not likeliest.language.favour.search(likeliest.respelled):
        return likeliest, [predicates.opaque(likeliest, UNKNOWN)]
    if claims := _understand(likeliest, context):
        return likeliest, claims
    for name in names:
        for words in _other_wordings(language(name), as_typed, tidied, is_likeliest=name == names[0]):
            predicate = _parse(language(name), as_typed, words, context)
            if claims := _understand(predicate, context):
                return predicate, claims
    unnamed = UNKNOWN if context.is_governed else context.subject
    return likeliest, [predicates.opaque(likeliest, MEMBER if _has_subject(likeliest) else unnamed)]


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
    predicate = predicates.parse(
        spoken, as_typed, tidied, is_about_member=context.is_reported and not context.has_met_pet
    )
    predicate.changed |= context.is_changed
    return predicate


def _has_subject(predicate: Predicate) -> bool:
    return bool(predicate.subject_wording) and not predicate.language.elided.fullmatch(predicate.subject_wording)


def _names_the_member(predicate: Predicate) -> bool:
    return _has_subject(predicate) or bool(predicate.language.own.match(predicate.respelled))


def _understand(predicate: Predicate, context: _Context) -> list[Claim]:
    """The clause's claims, unless it leaves out a subject that cannot be told from what came before."""
    claims = predicates.understand(predicate)
    if _names_the_member(predicate) or all(claim.attribute in _TO_THE_BOT for claim in claims):
        return claims
    if context.subject == UNKNOWN or (context.is_governed and not predicate.changed):
        return []
    if context.has_met_pet and not all(claim.attribute in NEVER_OF_PETS for claim in claims):
        return []
    for claim in claims:
        claim.subject = claim.subject or context.subject
    return claims


def _look_back(clause: Clause, predicate: Predicate, context: _Context, previous: Clause, joint: str) -> None:
    """Note how a clause leans on the one before it."""
    spoken, words = predicate.language, predicate.respelled
    is_remark = bool(spoken.comment.search(words))
    clause.is_comment = is_remark and len(words) <= _LONGEST_COMMENT // (1 if spoken.spaced else 3)
    clause.refers_back = bool(spoken.pronoun.search(words)) and all(c.attribute != "pronouns" for c in clause.claims)
    if spoken.afterthought.match(words):
        clause.is_comment = True
        for claim in previous.claims:
            claim.limit += (words,)
    if context.is_in_item or context.has_lead_in:
        clause.stands_alone = clause.opening is Opening.ITEM and not (context.has_lead_in or context.is_quoting)
        return
    leans = is_remark or clause.is_comment or clause.refers_back or context.is_framed or context.is_quoting
    if context.can_end and clause.claims and not leans and not spoken.dependent.match(words):
        clause.stands_alone = _means_the_same_alone(clause, predicate, context, joint)


def _means_the_same_alone(clause: Clause, predicate: Predicate, context: _Context, joint: str) -> bool:
    """One in a language that the rules lack is known to only if it opens as clauses about oneself do."""
    spoken, attributes = predicate.language, {claim.attribute for claim in clause.claims}
    is_own = context.subject == MEMBER and not (context.has_met_pet or context.is_governed)
    if spoken.verb_comes_last and not clause.opening and not context.is_introduction:
        return False  # The verb that led on to this clause cannot end a sentence.
    if attributes <= _TO_THE_BOT or (attributes <= _ADDRESSED and (is_own or _names_the_member(predicate))):
        return bool(clause.opening) or clause.is_understood
    is_familiar = bool(spoken.opener.match(predicate.respelled) or markers().opener.match(predicate.as_typed))
    if clause.opening and spoken.spaced and is_familiar:
        return True
    if _names_the_member(predicate):
        return clause.is_understood or (is_familiar if clause.opening else len(clause.claims[0].value) > 2)
    if not is_own:
        return False
    if context.is_introduction or clause.opening is Opening.FIELD:
        if clause.is_understood:
            return True
        if not clause.opening:  # In talk, such a fragment more often completes the clause before.
            return context.has_introduced
        return is_familiar or clause.opening is not Opening.SENTENCE or "\n" in joint
    return (clause.is_understood or is_familiar) if clause.opening else False


def _look_ahead(clause: Clause, predicate: Predicate, context: _Context) -> None:
    """Note what a clause means for those after it."""
    spoken, words = predicate.language, predicate.respelled
    context.is_changed = predicate.changed and not clause.claims
    is_of_member = clause.is_understood and predicate.subject == MEMBER  # "I love roleplay" begins none.
    context.is_fiction |= not is_of_member and bool(markers().fiction.search(predicate.as_typed))
    context.is_quoting |= context.is_fiction
    context.has_introduced |= any(claim.attribute in _INTRODUCING for claim in clause.claims)
    if not clause.claims:
        return
    is_opened = predicate.subject_wording or (spoken.spaced and spoken.opener.match(words))
    is_listed = context.is_introduction and (clause.stands_alone or spoken.bare_name.fullmatch(words))
    context.can_end = bool(clause.is_understood or is_opened or is_listed or markers().opener.match(predicate.as_typed))
    context.is_framed |= not (context.can_end or spoken.anecdote.match(words)) or bool(spoken.frame.search(words))
    context.is_quoting |= not clause.is_understood and bool(spoken.report.search(words))
    if _has_subject(predicate):
        context.subject, context.is_reported = predicate.subject, predicate.is_reported
        context.has_met_someone = context.has_met_pet = context.is_governed = False
    context.is_governed = (context.is_governed and not predicate.changed) or bool(spoken.governing.search(words))
    if clause.refers_back and not predicate.subject_wording:
        context.subject = UNKNOWN
    _meet_others(clause, predicate, context)


def _meet_others(clause: Clause, predicate: Predicate, context: _Context) -> None:
    """Once a sister or a cat has come up, "she", or no subject at all, may mean that one."""
    spoken = predicate.language
    said = {claim.attribute for claim in clause.claims if not claim.implied}
    met = {name for word in spoken.words(predicate.text) for name in word.classes}
    if met & (_PEOPLE | {"pet"}):
        context.is_reported = False
    is_someone = met & _PEOPLE or "<@" in predicate.as_typed or spoken.someone.search(predicate.text)
    if is_someone and not (said <= _SAYS_WHO and predicate.subject == MEMBER and not met & {"link"}):
        context.has_met_someone = True
        if not (clause.is_understood and spoken.spaced):
            context.subject = UNKNOWN
    context.has_met_pet |= "pet" in met and not (clause.is_understood and said.isdisjoint({"have", "count"}))
