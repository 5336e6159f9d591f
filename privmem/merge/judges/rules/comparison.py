"""Deciding whether a new fact repeats an old one, contradicts it, stands beside it, or has nothing to do with it."""

from collections.abc import Callable
from typing import Final

from privmem.merge.judges.rules.claims import (
    LOOSELY_READ,
    MANY_VALUED,
    MEMBER,
    SAID,
    STYLES,
    UNKNOWN,
    Claim,
    Clause,
    Firmness,
    RuleReading,
    Terms,
)
from privmem.merge.judges.rules.language import language
from privmem.merge.judges.rules.lexicon import meanings
from privmem.merge.judges.rules.marks import FULL_EDGES
from privmem.text.markers import markers

_MOST_RIVALS: Final = 16
"""More claims than this on one topic are a list, not a correction, and weighing each pair would take too long."""
_TIES: Final = frozenset({"status", "count", "have"})
_FAMILIES: Final = (
    frozenset({"name", "called"}),
    frozenset({"home", "timezone"}),
    frozenset({"origin", "birthplace"}),
    frozenset({"age", "birthday", "birth_year", "sign"}),
    frozenset({"job", "employer", "major", "workplace"}),
    frozenset({"gender", "pronouns"}),
    _TIES,
    frozenset({"like", "favourite", "diet", "allergy", "do"}),
    STYLES - {"language"},
)
"""Attributes that bear on each other, though the rules cannot say how."""
_OPEN_ENDED: Final = LOOSELY_READ | {"allowed", "setting"}
_OTHERS: Final = frozenset({"kin", "pet", "person"})


def is_exact_repeat(old: RuleReading, new: RuleReading) -> bool:
    return old.plain == new.plain and _emoji_agree(old, new)


def is_covered(old: RuleReading, new: RuleReading) -> bool:
    """Whether the old fact already makes every claim that the new one makes."""
    if not new.topics or not _emoji_agree(old, new):
        return False
    for topic, claims in new.topics.items():
        held = old.topics.get(topic, [])[:_MOST_RIVALS]
        if not all(any(_covers(rival, claim) for rival in held) for claim in claims):
            return False
    return True


def outdated(old: RuleReading, new: RuleReading) -> list[Claim]:
    """The claims of the old fact that the new one surely makes untrue."""
    return _opposed(old, new, _contradicts)


def in_doubt(old: RuleReading, new: RuleReading) -> list[Claim]:
    """The claims of the old fact that the new one may make untrue."""
    return _opposed(old, new, _may_contradict)


def restated(old: RuleReading, new: RuleReading) -> list[Claim]:
    """The claims of the old fact that the new one makes again."""
    return [held for held in old.claims if any(_covers(held, claim) for claim in new.topics.get(held.topic, ()))]


def surely_unrelated(old: RuleReading, new: RuleReading) -> bool:
    """Whether the rules understand enough of both facts to know that they cannot conflict."""
    if _is_of_someone_else(old, new) or _stands_beside(old, new):
        return True
    held, told = _plain_claims(old), _plain_claims(new)
    return bool(held and told) and all(_are_unrelated(first, second) for first in held for second in told)


def _is_of_someone_else(old: RuleReading, new: RuleReading) -> bool:
    """News of another person changes no fact that speaks of nobody, unless it brings the member in."""
    clauses = [clause for clause in new.clauses if clause.claims]
    if not clauses or not all(_is_led_by_another(new.text[c.start : c.end], c) for c in clauses):
        return False
    if "<@" in old.text or any(claim.subject != MEMBER or claim.attribute in _TIES for claim in old.claims):
        return False
    if "<@" not in new.text and any(claim.attribute in LOOSELY_READ for claim in old.claims):
        return False  # It may tell of a tie in words that the rules lack: "I live alone".
    return not any(word.classes & _OTHERS for c in old.clauses for word in language(c.language).words(old.plain))


def _is_led_by_another(as_typed: str, clause: Clause) -> bool:
    spoken = language(clause.language)
    if markers().with_speaker.search(as_typed):
        return False
    is_relative = any("kin" in word.classes for word in spoken.words(clause.subject_wording)[-1:])
    return all(claim.subject.startswith("@") or (is_relative and claim.subject != MEMBER) for claim in clause.claims)


def _stands_beside(old: RuleReading, new: RuleReading) -> bool:
    """Whether all that is new is held beside the old on its topic: a second job, or the office of an employer."""
    told = [claim for claim in new.claims if not claim.implied]
    employers = {claim.value for claim in old.claims if claim.attribute == "employer" and not claim.denied}
    return bool(told) and all(
        # "I quit Facebook" may well be about the product.
        (claim.attribute == "do" and claim.value in employers)
        or (
            claim.firmness is Firmness.BESIDE
            and not claim.denied
            and any(held.firmness > Firmness.LOOSE and not held.denied for held in old.topics.get(claim.topic, ()))
        )
        for claim in told
    )


def _plain_claims(fact: RuleReading) -> list[Claim]:
    """The claims of a fact, or none if any of them may bear on more than its own topic."""
    is_plain = all(_is_plain(claim, clause) for clause in fact.clauses for claim in clause.claims)
    return fact.claims if is_plain and len(fact.claims) <= _MOST_RIVALS else []


def _is_plain(claim: Claim, clause: Clause) -> bool:
    is_habit = claim.attribute == "do" and not meanings().habits.isdisjoint(claim.limit)
    if claim.is_guess or (claim.attribute in _OPEN_ENDED and not (claim.is_listed or is_habit)):
        return False
    if claim.attribute == "like" and claim.note:  # "Spring is my favourite" does not say favourite what.
        return False
    if claim.denied and not (claim.implied or claim.attribute == "like"):  # "I left the band" names no employer.
        return False
    if claim.subject == MEMBER:
        return True
    return any(word.classes & _OTHERS for word in language(clause.language).words(clause.subject_wording)[-1:])


def _are_unrelated(old: Claim, new: Claim) -> bool:
    attributes = {old.attribute, new.attribute}
    if old.subject != new.subject:
        is_of_a_tie = bool(attributes & _TIES)
        return MEMBER in (old.subject, new.subject) and not is_of_a_tie
    if not set(old.of + old.value).isdisjoint(new.of + new.value):
        return old.implied and new.implied  # A cat and a dog both imply a pet, which sets neither against the other.
    if len(attributes) == 2 and not any(attributes <= family for family in _FAMILIES):
        return True
    if attributes == {"favourite"}:
        return len(old.of) == len(new.of) == 1 and old.of[0].isascii() == new.of[0].isascii()
    return old.denied == new.denied and (attributes <= {"like", "favourite"} or attributes <= {"have", "count"})


def _opposed(old: RuleReading, new: RuleReading, opposes: Callable[[Claim, Claim], bool]) -> list[Claim]:
    untrue: list[Claim] = []
    for topic, claims in new.topics.items():
        held = old.topics.get(topic)
        if not held or len(held) > _MOST_RIVALS or len(claims) > _MOST_RIVALS:
            continue
        # One who said "I'm a nurse and a teacher" takes nothing back with "I'm a teacher".
        news = [claim for claim in claims if not any(_agrees(rival, claim) for rival in held)]
        untrue += [
            rival
            for rival in held
            if any(opposes(rival, claim) for claim in news) and not any(_agrees(rival, claim) for claim in claims)
        ]
    return untrue


def withdrawn(clauses: list[Clause]) -> list[Claim]:
    """The claims that a later clause of the same fact makes untrue: only the last word on a topic counts."""
    standing: dict[str, list[tuple[int, Claim]]] = {}
    untrue: list[Claim] = []
    sentence = 0
    for clause in reversed(clauses):
        kept = []
        for claim in clause.claims:
            # Two values in one breath may both hold: "I'm a nurse and I'm a teacher".
            later = standing.get(claim.topic, [])[:_MOST_RIVALS]
            rivals = [rival for at, rival in later if at != sentence or rival.changed or rival.denied != claim.denied]
            if any(_contradicts(claim, rival) for rival in rivals) and not any(_agrees(claim, r) for _, r in later):
                untrue.append(claim)
            else:
                kept.append(claim)
        for claim in kept:
            standing.setdefault(claim.topic, []).append((sentence, claim))
        sentence += clause.edge in FULL_EDGES
    return untrue


def _emoji_agree(old: RuleReading, new: RuleReading) -> bool:
    """Words that are a fact with no emoji need none. With different ones, the emoji may be the point."""
    return old.emoji == new.emoji or (bool(old.plain) and not (old.emoji and new.emoji))


def _agrees(old: Claim, new: Claim) -> bool:
    return (old.attribute, old.value, old.denied, old.limit) == (new.attribute, new.value, new.denied, new.limit)


def _covers(old: Claim, new: Claim) -> bool:
    if old.denied != new.denied or _differ_in_form(old, new) or not set(new.note) <= set(old.note + old.limit):
        return False
    if old.attribute != new.attribute:  # Whoever likes to ride horses rides them, but to like fish is not to fish.
        is_liked_habit = (old.attribute, new.attribute) == ("like", "do") and bool(old.is_action or old.limit)
        return is_liked_habit and not new.denied and set(new.limit) <= set(old.limit)
    if new.attribute == SAID and new.changed and not old.changed:  # "I went to Peru again" is news.
        return False
    if new.is_particular and not old.is_particular:  # "I have twins" says more than "I have a twin".
        return False
    if new.attribute in MANY_VALUED:
        is_as_wide = old.limit == new.limit or (not new.denied and set(new.limit) <= set(old.limit))
        return is_as_wide and old.firmness >= new.firmness
    # A change may have to retire a third fact, which the old wording left alone.
    is_as_strong = old.firmness >= new.firmness or not new.changed
    return old.value == new.value and old.limit == new.limit and is_as_strong


def _differ_in_form(old: Claim, new: Claim) -> bool:
    return old.attribute == new.attribute == "like" and old.is_action != new.is_action


def _contradicts(old: Claim, new: Claim) -> bool:
    return not (new.is_guess or _differ_in_form(old, new)) and _conflicts(old, new, _is_firm_enough)


def _may_contradict(old: Claim, new: Claim) -> bool:
    return _conflicts(old, new, _is_as_precise)


def _conflicts(old: Claim, new: Claim, can_replace: Callable[[Claim, Claim], bool]) -> bool:
    if (old.attribute, new.attribute) == ("do", "like"):  # "I like to ski" says all of "I ski", and takes its place.
        return not old.changed and not old.note and _covers(new, old)
    # "I sold my horse" does not say which, so it retires neither "two horses" nor "a horse named Ash".
    is_singled_out = old.is_particular or (old.attribute == "have" and bool(old.note))
    if is_singled_out and new.is_particular and old.denied != new.denied:
        return False
    if old.attribute != new.attribute or old.attribute == SAID or old.subject == UNKNOWN or (old.denied and new.denied):
        return False
    if old.attribute in MANY_VALUED:
        return old.denied != new.denied and old.of == new.of and _limits_meet(old, new)
    if old.denied or new.denied:
        denial, affirmation = (old, new) if old.denied else (new, old)
        return _limits_meet(old, new) and _denies(denial, affirmation)
    return old.limit == new.limit and can_replace(old, new) and _values_exclude(old, new)


def _limits_meet(old: Claim, new: Claim) -> bool:
    """A new denial takes in narrower habits. A new affirmation beats a wider denial only if it speaks of a change."""
    if new.denied:
        return set(new.limit) <= set(old.limit)
    return old.limit == new.limit or (new.changed and set(old.limit) <= set(new.limit))


def _denies(denial: Claim, affirmation: Claim) -> bool:
    if not denial.value:
        return affirmation.firmness >= Firmness.VAGUE
    if denial.attribute == "employer":  # People shorten a name that they have given before.
        return _contains(affirmation.value, denial.value)
    return denial.value == affirmation.value or (len(denial.value) == 1 and denial.value[0] in affirmation.within)


def _is_firm_enough(old: Claim, new: Claim) -> bool:
    if Firmness.BESIDE in (old.firmness, new.firmness):
        return False
    return new.changed or new.firmness >= old.firmness > Firmness.LOOSE


def _is_as_precise(old: Claim, new: Claim) -> bool:
    is_vaguer = new.firmness is Firmness.VAGUE and not new.changed
    return not is_vaguer and Firmness.BESIDE not in (old.firmness, new.firmness)


def _values_exclude(old: Claim, new: Claim) -> bool:
    if not old.value or not new.value or _contains(old.value, new.value) or _contains(new.value, old.value):
        return False
    if old.value[0] in new.within or new.value[0] in old.within:
        return False
    if old.attribute == "status":
        return frozenset(old.value + new.value) not in meanings().both_at_once
    # A place that the gazetteer lacks may well lie in the country or state that the other fact names.
    may_lie_within = (old.is_region and not new.within) or (new.is_region and not old.within)
    return new.changed or not may_lie_within


def _contains(whole: Terms, part: Terms) -> bool:
    return f"\n{chr(10).join(part)}\n" in f"\n{chr(10).join(whole)}\n" or sorted(whole) == sorted(part)
