"""Reading one clause into claims, by the patterns of its language."""

import re
from typing import Final

from msgspec import Struct, structs

from privmem.merge.judges.rules import spelling, style, values
from privmem.merge.judges.rules.claims import ASKED, MANY_VALUED, MEMBER, SAID, Claim, Firmness
from privmem.merge.judges.rules.language import LanguageRules, Slot, language, languages_of
from privmem.merge.judges.rules.lexicon import Lexeme, terms
from privmem.records.opaque import Opaque
from privmem.text.markers import markers

LONGEST_CLAUSE: Final = 240
"""No pattern is tried on more characters than this, which keeps the time for a whole text linear."""

_DETAILS: Final = frozenset({"of", "note", "limit"})
_OWN_TO_THINGS: Final = frozenset({"name", "trait", "hour", "setting"})


class Predicate(Opaque, Struct, gc=False):
    """A clause with its subject, adverbs and negation taken out and noted."""

    language: LanguageRules
    as_typed: str
    respelled: str
    text: str
    subject: str = MEMBER
    subject_wording: str = ""
    denials: int = 0
    changed: bool = False
    added: bool = False
    subject_classes: frozenset[str] | None = None
    """Those of the words for a subject other than the member."""

    @property
    def has_subject(self) -> bool:
        is_named = self.subject_wording and not self.language.elided.fullmatch(self.subject_wording)
        return bool(is_named or self.language.own.match(self.respelled))

    @property
    def names_someone(self) -> bool:
        """It has a subject, or opens as clauses about oneself do in a language that the rules lack."""
        return self.has_subject or bool(markers().opener.match(self.as_typed))


def read(as_typed: str, *, changed: bool = False) -> tuple[Predicate, list[Claim]]:
    """Read a clause in the first language that understands it. If none does, there are no claims.

    Emoji at its end count if it needs them, and a colon or an "'s" may stand for "is".
    """
    words, emoji = spelling.tidy(as_typed)
    tried = []
    for spoken in map(language, languages_of(as_typed)):
        wordings = [words, f"{words} {emoji}"] if emoji and words else [words]
        if short := spoken.short_copula.match(as_typed):
            wordings.append(spelling.tidy(f"{short['before']} {spoken.copula} {as_typed[short.end() :]}")[0])
        for wording in wordings:
            tried.append(predicate := parse(spoken, as_typed, wording))
            predicate.changed |= changed
            if predicate.text and (claims := understand(predicate)):
                return predicate, claims
    return tried[0], []


def parse(language: LanguageRules, as_typed: str, tidied: str) -> Predicate:
    respelled = language.respell(tidied)
    predicate = Predicate(language, as_typed, respelled[:LONGEST_CLAUSE], respelled)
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
    is_about_speaker = predicate.language.spaced and predicate.subject_wording
    return _match(predicate) or ([] if is_about_speaker else _match_other_subject(predicate))


def opaque(predicate: Predicate, subject: str) -> Claim:
    """A claim for words that no rule reads. They are left unstemmed, since a tense may be all that sets two apart."""
    language, denied = predicate.language, predicate.denials == 1
    text = predicate.respelled if predicate.denials > 1 else predicate.text
    if language.request.search(predicate.respelled):
        return style.read_wish(Claim(subject, ASKED, (), denied), language.words(text), language)[0]
    spellings = tuple([word.spelling for word in language.words(text, stemmed=False)])
    return Claim(subject, SAID, spellings, denied, changed=predicate.changed)


def _take_head(predicate: Predicate, start: int = 0) -> None:
    head = predicate.language.head.match(f"{predicate.text} " if predicate.language.spaced else predicate.text, start)
    assert head  # Every part of a head is optional.
    lead, member, before, kept, after = head.group("lead", "member", "before", "kept", "after")
    predicate.text = ((kept or "") + predicate.text[head.end() :]).strip(", ")
    if member:
        predicate.subject_wording = member.strip()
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
        subject_classes=frozenset[str]().union(*[word.classes for word in words[-2:]]),
    )
    _take_head(other, found.end())
    if other.subject_wording != predicate.subject_wording:  # "In winter I live in Nice" has no second subject.
        return []
    other.subject_wording += found[0].strip()
    if claims := _match(other):
        predicate.subject, predicate.subject_wording = other.subject, other.subject_wording
    return claims


def _claims(predicate: Predicate, found: re.Match[str], slots: list[Slot]) -> list[Claim]:
    """The claims that a matched pattern makes, or none if a slot holds the wrong sort of words."""
    base = Claim(predicate.subject, SAID, (), bool(predicate.denials), changed=predicate.changed)
    # "My wife and I ski" says more than "I ski".
    if predicate.language.pair.search(predicate.subject_wording):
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


def _add_detail(claim: Claim, name: str, words: list[Lexeme]) -> None:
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
    if predicate.added or predicate.subject_classes is not None:
        for claim in (claim for claim in claims if claim.attribute not in MANY_VALUED):
            claim.firmness = min(claim.firmness, _most_firmness(predicate, slot.names[0]))
    return claims


def _most_firmness(predicate: Predicate, attribute: str) -> Firmness:
    """The word "also" sets a value beside the others, and "my friend" may be another friend each time."""
    classes = predicate.subject_classes
    if predicate.added:
        return Firmness.BESIDE
    if classes is None or classes & {"kin", "pet"} or (attribute in _OWN_TO_THINGS and "person" not in classes):
        return Firmness.FIRM
    return Firmness.LOOSE


def _each_item(predicate: Predicate, start: int, end: int) -> list[Claim]:
    """Read a list by putting each of its items in the list's place."""
    text = predicate.text
    items = [item for item in predicate.language.separator.split(text[start:end]) if item]
    if len(items) < 2:
        return []
    claims: list[Claim] = []
    for item in items:
        single = structs.replace(predicate, text=text[:start] + item + text[end:])
        made = _match(single)
        if not made or (claims and made[0].attribute == "name"):  # "I'm torn between Oslo and Bergen".
            made = [opaque(single, single.subject)]
        for claim in made:
            claim.item = item
        claims += made
    return [] if all(claim.attribute in (SAID, ASKED) for claim in claims) else claims
