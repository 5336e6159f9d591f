"""Reading how the bot should talk. People word this too freely for patterns, so it goes by the words' classes."""

from typing import Final

from msgspec.structs import replace

from privmem.merge.judges.rules.claims import MEMBER, STYLES, Claim
from privmem.merge.judges.rules.language import LanguageRules
from privmem.merge.judges.rules.lexicon import Lexeme, terms

_NEUTRAL: Final = STYLES | {"talk", "ask", "not", "link", "degree"}
_ONLY_OF_TALK: Final = frozenset({"talk", "emoji", "units", "temperature", "clock"})


def read_request(claim: Claim, words: list[Lexeme], language: LanguageRules) -> list[Claim]:
    """An order to the bot: "keep it short". Words that are not about talking narrow it: "for code reviews"."""
    chosen = [position for position, word in enumerate(words) if not word.classes.isdisjoint(STYLES)]
    if not chosen or claim.subject != MEMBER:
        return []
    limit = terms(word for word in words if word.classes.isdisjoint(_NEUTRAL))
    asks = any("ask" in word.classes for word in (words[:1] if language.spaced else words))
    if limit and not (asks and _is_about_talk(words)):
        return []
    # With no word of asking or talking, it may answer some other question: "Pretty relaxed".
    is_bare = not (claim.denied or _is_about_talk(words) or any(word.classes & {"ask", "not"} for word in words))
    claim.is_guess |= language.spaced and is_bare
    denied = _denied_positions(words, chosen, verb_comes_last=language.verb_comes_last)
    if claim.denied:
        denied ^= {chosen[-1] if language.verb_comes_last else chosen[0]}
    return [
        replace(
            claim,
            attribute=min(words[position].classes & STYLES),
            value=(words[position].term,),
            within=language.lexicon.broader(words[position].term),
            denied=position in denied,
            limit=limit,
            item=words[position].spelling,
        )
        for position in chosen
    ]


def read_taste(claim: Claim, words: list[Lexeme], language: LanguageRules) -> list[Claim]:
    """A liking is a request only if it is all about talking: short answers, but not short stories."""
    if _is_about_talk(words) and all(word.classes & _NEUTRAL for word in words):
        return read_request(claim, words, language)
    return []


def read_wish(claim: Claim, words: list[Lexeme], language: LanguageRules) -> list[Claim]:
    """Any other request, less the words around its point: "talk like a pirate" meets "drop the pirate talk"."""
    point = [word for word in words if "self" not in word.classes] if language.spaced else words
    while language.spaced and len(point) > 1 and point[0].classes & {"filler", "not"}:
        claim.denied ^= "not" in point.pop(0).classes
    while len(point) > 1 and "filler" in point[-1].classes:
        point.pop()
    claim.value = terms(point)
    if language.spaced and len(point) == 1 and (styles := point[0].classes & STYLES):
        claim.attribute, claim.within = min(styles), language.lexicon.broader(point[0].term)
    return [claim]


def _is_about_talk(words: list[Lexeme]) -> bool:
    return any(word.classes & _ONLY_OF_TALK for word in words)


def _denied_positions(words: list[Lexeme], chosen: list[int], *, verb_comes_last: bool) -> set[int]:
    """Each negation belongs to the nearest choice on the side where its language puts it, or else on the other."""
    denied = set()
    for position, word in enumerate(words):
        if "not" in word.classes:
            before, after = [p for p in chosen if p < position][-1:], [p for p in chosen if p > position][:1]
            denied.update((before or after) if verb_comes_last else (after or before))
    return denied
