"""What the rules understand of a fact, in terms that no language owns."""

from datetime import timedelta
from enum import IntEnum
from typing import Final
from zlib import crc32

from msgspec import Struct

from privmem.records.facts import Kind
from privmem.records.opaque import Opaque

Terms = tuple[str, ...]
"""Words reduced to what they mean: a stem, a number, or the name that all languages share for a known word."""

MEMBER: Final = ""
UNKNOWN: Final = "?"
"""The subject of a quotation, a condition, or a clause that may be about someone else."""

SAID: Final = "said"
ASKED: Final = "asked"
OPAQUE: Final = frozenset({SAID, ASKED})
"""A statement or a request that no rule reads, such as the past or a wish. It can be repeated, never contradicted."""

LOOSELY_READ: Final = OPAQUE | {"is", "have", "do", "can"}
"""The value is whatever words followed the verb, so it may bear on any topic, or hold more than one thing."""

MANY_VALUED: Final = LOOSELY_READ | {"like", "allergy", "allowed", "manner"}
"""A new value for one of these joins the old ones. For any other attribute it takes their place."""

LISTED: Final = frozenset({"like", "allergy", "do", "have", "can"})
"""One verb often holds a list of these."""

NAMES: Final = frozenset({"name", "called"})
PLACES: Final = frozenset({"home", "origin", "birthplace"})
STYLES: Final = frozenset({"tone", "length", "language", "emoji", "units", "temperature", "clock", "manner"})
PREFERENCES: Final = STYLES | {"pronouns", ASKED}
REQUESTS: Final = PREFERENCES | {"called"}
_TELLING_KIND: Final = NAMES | PREFERENCES


class Firmness(IntEnum):
    """How surely a value rules out the other values of its attribute."""

    BESIDE = 0
    """Held beside any other: "I'm also a DJ"."""
    LOOSE = 1
    """Replaces, or is replaced, only when the newer fact speaks of a change: "I'm a student"."""
    VAGUE = 2
    """May describe a firm value, so does not replace one: "I work at a bank"."""
    FIRM = 3


class Claim(Opaque, Struct, gc=False):
    """One thing that a clause says: whose, which attribute, which value, affirmed or denied."""

    subject: str
    attribute: str
    value: Terms
    """Empty in a denial of every value: "I have no job"."""
    denied: bool = False
    of: Terms = ()
    """What completes the attribute: favourite of "colour", count of "cat"."""
    limit: Terms = ()
    """What narrows the claim: "on Sundays"."""
    note: Terms = ()
    """Detail that narrows nothing: "since May"."""
    within: Terms = ()
    """The broader things that the value is part of: Japan for Osaka, doctor for surgeon."""
    is_region: bool = False
    """The value is a country, state or province, and so holds places that the rules have never heard of."""
    is_action: bool = False
    """What is liked is a verb: "to fish" or "training", but not "fish" or "trains"."""
    is_listed: bool = False
    """What is had is a relative, a pet or a vehicle that the vocabulary lists, and nothing more."""
    is_guess: bool = False
    """The words may well mean something else, so it retires nothing unasked: "I moved to Bluesky"."""
    is_particular: bool = False
    """It picks out some among several, so another that does may mean others: "two cars", "I sold my car"."""
    firmness: Firmness = Firmness.FIRM
    changed: bool = False
    """The clause speaks of a change: "now", "moved", "no longer"."""
    implied: bool = False
    """It follows from another claim, and is not kept once that one goes."""
    wording: str = ""
    """The folded words to cut if only this claim turns out untrue."""
    item: str = ""
    """The folded list item that it was read from."""

    def __repr__(self) -> str:
        return f"<Claim {self.attribute}>"

    @property
    def topic(self) -> str:
        """Equal for any two claims of which one can repeat or contradict the other."""
        if self.attribute in MANY_VALUED:
            return f"{self.subject}|{' '.join(self.of + self.value)}"
        return f"{self.subject}:{self.attribute}:{' '.join(self.of)}"


class Clause(Opaque, Struct, gc=False):
    """A stretch of a fact's text, and its claims."""

    start: int
    end: int
    claims: list[Claim]
    language: str
    subject_wording: str = ""
    """The folded words that name its subject. Empty if it leaves the subject out."""
    edge: str = "stop"
    """What parts it from the clause before, as in `marks.Piece`."""
    lasts: timedelta | None = None
    """How long it holds, if it says so: "call me Santa today"."""
    is_fiction: bool = False
    """It is quoted or made up."""
    is_question: bool = False
    """It only asks, and tells nothing: "How about you?"."""
    stands_alone: bool = False
    """Whether a new fact can begin here."""
    is_comment: bool = False
    """It only remarks on the clause before: "and I love it there"."""
    refers_back: bool = False
    """It needs the clause before to say who is meant: "They are called Miso and Tofu"."""
    may_be_of_another: bool = False
    """It has no subject, and someone else has come up before it."""

    @property
    def is_understood(self) -> bool:
        return any(claim.attribute not in OPAQUE for claim in self.claims)


class RuleReading(Opaque, Struct, frozen=True, gc=False):
    """One fact, and what the rules understand of it."""

    text: str
    kind: Kind
    cues: str
    """Space-separated keys. Two facts that share none are compatible."""
    plain: str
    """The text with all that an exact repeat may vary taken out."""
    emoji: str
    """Those at either end of the text, which may be decoration or may be the point."""
    clauses: list[Clause]
    topics: dict[str, list[Claim]]
    """The claims that stand, by topic."""
    withdrawn: list[Claim]
    """Those that a later clause of the same fact takes back: "I'm 30. No, I'm 31"."""

    def __repr__(self) -> str:
        return f"<RuleReading {self.kind}>"

    @property
    def claims(self) -> list[Claim]:
        return [claim for clause in self.clauses for claim in clause.claims]

    @property
    def lasts(self) -> timedelta | None:
        """How long it holds, if all of it limits itself."""
        periods = [clause.lasts for clause in self.clauses if clause.claims]
        return max(filter(None, periods)) if periods and all(periods) else None


def make_reading(text: str, plain: str, emoji: str, clauses: list[Clause], withdrawn: list[Claim]) -> RuleReading:
    gone = set(map(id, withdrawn)) if withdrawn else ()
    topics: dict[str, list[Claim]] = {}
    kind: Kind = "background"
    cues = f"{crc32(plain.encode('utf-8', 'replace')) >> 8:x}"
    for clause in clauses:
        for claim in clause.claims:
            if gone and id(claim) in gone:
                continue
            topic = claim.topic
            if topic in topics:
                topics[topic].append(claim)
            else:
                topics[topic] = [claim]
                cues += f" {crc32(topic.encode('utf-8', 'replace')) >> 8:x}"
            if claim.attribute in _TELLING_KIND and kind != "name":
                kind = _kind(claim) or kind
    return RuleReading(text, kind, cues, plain, emoji, clauses, topics, withdrawn)


def _kind(claim: Claim) -> Kind | None:
    if claim.attribute in NAMES:
        return "name" if claim.subject == MEMBER and not claim.implied else None
    return "preference" if claim.subject in (MEMBER, UNKNOWN) else None
