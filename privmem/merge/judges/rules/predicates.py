"""Reading one clause into claims, by the patterns of its language."""

import re
from typing import Final

from msgspec import Struct, structs

from privmem.merge.judges.rules import style, values
from privmem.merge.judges.rules.claims import ASKED, MANY_VALUED, MEMBER, SAID, Claim, Firmness
from privmem.merge.judges.rules.language import Language, Slot
from privmem.merge.judges.rules.lexicon import Word, terms
from privmem.records.opaque import Opaque

LONGEST_CLAUSE: Final = 240
"""No pattern is tried on more characters than this, which keeps the time for a whole text linear."""

_DETAILS: Final = frozenset({"of", "note", "limit"})
_OWN_TO_THINGS: Final = frozenset({"name", "trait", "hour", "setting"})


class Predicate(Opaque, Struct, gc=False):
    """A clause with its subject, adverbs and negation taken out and noted."""

    language: Language
    as_typed: str
    respelled: str
    text: str
    subject: str = MEMBER
    subject_wording: str = ""
    is_reported: bool = False
    """The member is spoken of in the third person, as imports do."""
    denials: int = 0
    changed: bool = False
    added: bool = False
    is_subject_unique: bool = True
    """False for "my friend", who may be another friend each time."""
    is_item: bool = False


def parse(language: Language, as_typed: str, tidied: str, *, is_about_member: bool = False) -> Predicate:
    """`is_about_member` tells that a "he", "she" or "they" here can only be the member."""
    respelled = language.respell(tidied)
    text = language.third_person.sub(language.reported_subject, respelled) if is_about_member else respelled
    predicate = Predicate(language, as_typed, respelled[:LONGEST_CLAUSE], text)
    if len(respelled) <= LONGEST_CLAUSE:
        _take_head(predicate)
        if asides := language.aside.findall(predicate.text):
            predicate.text = language.aside.sub("", predicate.text).strip(", ")
            _note_marks(predicate, " ".join(asides))
    return predicate


def understand(predicate: Predicate) -> list[Claim]:
    """The claims of a clause, or none if no rule reads it. A subject other than the member is noted in `predicate`."""
    if len(predicate.text) > LONGEST_CLAUSE or predicate.language.unreal.search(predicate.text):
        return []
    is_about_speaker = predicate.language.spaced and predicate.subject_wording and not predicate.is_reported
    return _match(predicate) or ([] if is_about_speaker else _match_other_subject(predicate))


def opaque(predicate: Predicate, subject: str) -> Claim:
    """A claim for words that no rule reads. They are left unstemmed, since a tense may be all that sets two apart."""
    language = predicate.language
    text = predicate.respelled if predicate.denials > 1 else predicate.text
    denied = predicate.denials == 1
    is_prohibition = denied and not predicate.subject_wording and language.prohibition.match(predicate.respelled)
    if is_prohibition or language.request.search(predicate.respelled):
        return style.read_wish(Claim(subject, ASKED, (), denied), language.words(text), language)[0]
    spellings = tuple([word.spelling for word in language.words(text, stemmed=False)])
    return Claim(subject, SAID, spellings, denied, changed=predicate.changed)


def _take_head(predicate: Predicate, start: int = 0) -> None:
    head = predicate.language.head.match(f"{predicate.text} " if predicate.language.spaced else predicate.text, start)
    assert head  # Every part of a head is optional.
    lead, member, reported, before, kept, after = head.group("lead", "member", "reported", "before", "kept", "after")
    predicate.text = ((kept or "") + predicate.text[head.end() :]).strip(", ")
    if member or reported:
        predicate.subject_wording = (member or reported).strip()
        predicate.is_reported = bool(reported)
    if before or after:
        _note_marks(predicate, f"{before} {after}")
    if lead:
        predicate.changed |= bool(predicate.language.change.search(lead))


def _note_marks(predicate: Predicate, adverbs: str) -> None:
    language = predicate.language
    predicate.denials += len(language.denial.findall(adverbs))
    predicate.changed |= bool(language.change.search(adverbs))
    predicate.added |= bool(language.addition.search(adverbs))


def _match(predicate: Predicate) -> list[Claim]:
    if predicate.denials > 1:
        return []
    text = predicate.text
    for pattern in predicate.language.patterns_for(text, bool(predicate.subject_wording)):
        expression, slots = pattern.compiled
        if (found := expression.fullmatch(text)) and (claims := _claims(predicate, found, slots)):
            return claims
    return []


def _match_other_subject(predicate: Predicate) -> list[Claim]:
    language = predicate.language
    found = language.other.match(predicate.text)
    words = language.words(found["other"]) if found else None
    if not found or not words:
        return []
    other = structs.replace(
        predicate,
        subject=" ".join(terms(words)) + ("s" if found["several"] is not None else ""),
        is_subject_unique=any("kin" in word.classes or "pet" in word.classes for word in words[-2:]),
    )
    _take_head(other, found.end())
    if other.subject_wording != predicate.subject_wording:  # "In winter I live in Nice" has no second subject.
        return []
    other.subject_wording += found[0].strip()
    if claims := _match(other):
        predicate.subject, predicate.subject_wording = other.subject, other.subject_wording
        predicate.is_subject_unique = other.is_subject_unique
    return claims


def _claims(predicate: Predicate, found: re.Match[str], slots: list[Slot]) -> list[Claim]:
    """The claims that a matched pattern makes, or none if a slot holds the wrong sort of words."""
    base = Claim(predicate.subject, SAID, (), bool(predicate.denials), changed=predicate.changed)
    # "My wife and I ski" says more than "I ski".
    if predicate.language.plural_subject.search(predicate.subject_wording):
        base.note = (predicate.subject_wording,)
    filled: list[tuple[int, Slot, str]] = []
    cuts: list[int] = []
    for number, text in enumerate(found.groups(), 1):
        if text is None:
            continue
        slot = slots[number - 1]
        name = slot.names[0]
        if name == "each":
            return _each_item(predicate, *found.span(number))
        if name == "cut":
            cuts.append(number)
        elif name in _DETAILS:
            _add_detail(base, name, predicate.language.words(slot.constant or text))
        elif name.isupper():
            _raise_flag(base, name)
        else:
            filled.append((number, slot, text))
    claims: list[Claim] = []
    for number, slot, text in filled:
        if cuts:
            base.wording = next((found[n] for n in cuts if n < number and found.end(number) <= found.end(n)), "")
        made = _fill(predicate, base, slot, text)
        if not made:
            return []
        claims += made
    return claims


def _add_detail(claim: Claim, name: str, words: list[Word]) -> None:
    if name == "of":
        claim.of += terms(words)
    elif name == "limit" or values.tells_when(words):
        claim.limit += terms(words)
    else:
        if any("sideline" in word.classes for word in words):
            claim.firmness = Firmness.BESIDE
        claim.is_guess |= name == "note" and values.may_be_make_believe(words)
        claim.note += terms(word for word in words if word.classes != {"link"})


def _raise_flag(claim: Claim, flag: str) -> None:
    if flag == "CHANGE":
        claim.changed = True
    elif flag == "ACTION":
        claim.is_action = True
    elif flag == "PARTICULAR":
        claim.is_particular = True
    elif flag == "NOT":
        # "I don't hate it" takes back a dislike, but says less than "I like it".
        claim.firmness = Firmness.LOOSE if claim.denied else claim.firmness
        claim.denied = not claim.denied
    else:
        claim.firmness = Firmness[flag]


def _fill(predicate: Predicate, base: Claim, slot: Slot, text: str) -> list[Claim]:
    claims: list[Claim] = []
    for position, name in enumerate(slot.names):
        if not name:
            continue
        claim = structs.replace(base)
        claim.attribute, claim.implied = name.lstrip("!"), position > 0
        if name[0] == "!":
            if base.denied:  # "I didn't lose my job" affirms no job in particular.
                return []
            claim.denied = True
        if slot.constant is None:
            made = values.read(claim, text, predicate.language, predicate.as_typed)
        else:
            # The constant stands for less than the clause said, so only the same words repeat it.
            claim.value = terms(predicate.language.words(slot.constant))
            claim.note = terms(predicate.language.words(predicate.text))
            claim.limit = claim.limit if claim.attribute in MANY_VALUED else ()
            made = [claim]
        if not made and position == 0:
            return []
        claims += made
    if predicate.added or not predicate.is_subject_unique:
        _weaken(claims, predicate, slot)
    return claims


def _weaken(claims: list[Claim], predicate: Predicate, slot: Slot) -> None:
    for claim in claims:
        if claim.attribute in MANY_VALUED:
            continue
        if predicate.added:
            claim.firmness = Firmness.BESIDE
        elif slot.names[0] not in _OWN_TO_THINGS or _names_one_of_several(predicate):
            claim.firmness = min(claim.firmness, Firmness.LOOSE)


def _names_one_of_several(predicate: Predicate) -> bool:
    return any("person" in word.classes for word in predicate.language.words(predicate.subject_wording))


def _each_item(predicate: Predicate, start: int, end: int) -> list[Claim]:
    """Read a list by putting each of its items in the list's place."""
    text = predicate.text
    items = [item for item in predicate.language.separator.split(text[start:end]) if item]
    if len(items) < 2 or predicate.is_item:
        return []
    claims: list[Claim] = []
    for item in items:
        single = structs.replace(predicate, text=text[:start] + item + text[end:], is_item=True)
        made = _match(single)
        if not made or (claims and made[0].attribute == "name"):  # "I'm torn between Oslo and Bergen".
            made = [opaque(single, single.subject)]
        for claim in made:
            claim.item = item
        claims += made
    return [] if all(claim.attribute in (SAID, ASKED) for claim in claims) else claims
