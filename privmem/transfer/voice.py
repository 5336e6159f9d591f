"""An assistant calls the member "you", or by name. A stored fact must not, or a model would take it for its own."""

import re

from privmem.records.facts import Kind
from privmem.transfer.labels import KIN

_OPENS_WITH_YOU = re.compile(
    r"(?:[^,:.]{1,40}(?:[,:]|[ ][-–—])[ ]|(?-i:Where|Things|Foods?)[ ])?your?\b", re.IGNORECASE
)
# The member's own orders to the assistant also begin with "you".
_ORDER = re.compile(
    r"(?i)\b(?:you(?:r \w+)? (?:should|must|shall|may|will|are to|need to|have to)"
    r"|you(?: are|['’]re) (?:an?|my) (?:\w+ ){0,2}"
    r"(?:assistant|bot|ai))\b|^[你您](?:要|[应應][该該]|必[须須]|不要|不能|可以|需要)"
)
_SPEAKER = re.compile(r"\b(?:I|[Mm]e|[Mm]y)\b|[我私]")
_REPORTS_A_WISH = re.compile(
    r"(?i)you(?:['’]\w+)? (?:\w+ )?(?:asked|told|want|prefer|like|expect)|[你您](?:希望|喜[欢歡]|曾)"
)
_PRONOUN = re.compile(
    r"(?i)\b(?P<object>(?:to|for|with|about|of|at|from|by|on|(?:call|help|remind|make|give|tell|ask|interest|bother)s?"
    r"|address) )?\b(?P<word>you(?: are(?:n['’]t)?| were|['’]re|rself|rs|r)?|(?-i:I)(?: am|['’]m)?|me|my)\b"
    r"|[你您我]|あなた"
)
_SWAPPED = {
    "you are": "I am", "you aren't": "I am not", "you were": "I was", "you're": "I'm", "yourself": "myself",
    "yours": "mine", "your": "my", "you": "I", "i": "you", "i am": "you are", "i'm": "you're", "me": "you",
    "my": "your", "你": "我", "您": "我", "我": "你", "あなた": "私",
}  # fmt: skip
_NAME = r"(?!(?:The|User|He|She|They|It|This|That|There|Currently|Also|Now|Recently|Work|Often)\b)[A-Z][^\W\d_]{1,30}"
_OPENING_NAME = re.compile(rf"(?P<lead>[A-Z][a-z ]{{1,30}}ly, )?(?P<name>{_NAME}(?: {_NAME})?)")
_NAMED_SUBJECT = re.compile(rf"({_NAME}(?: {_NAME})?) (?:is|has|works|lives|runs|keeps|studies|teaches|leads|owns)\b")
_NAME_FIELD = re.compile(rf"(?i:(?:full )?name:|(?:my|your|user['’]s) name is) ({_NAME}(?: {_NAME})?)")
_CALLED = re.compile(r"(?i)^(?:what to call (?:them|me|you)|preferred name|goes by): ")
_BEFORE_PRONOUN = re.compile(r"(?<=\.) (?=(?:She|He) \w)")
_SOMEONE = re.compile(rf"(?i:{KIN})|\b(?:manager|teacher|neighbou?r|doctor)\b|(?<=[a-z,] )(?<! in )(?<! at )[A-Z][a-z]")
_IS_NOT = {
    "She": re.compile(r"\b(?:husband|sons?|father|dad|brothers?|boyfriend),?(?: [A-Z]\w+)?"),
    "He": re.compile(r"\b(?:wife|daughters?|mother|mum|mom|sisters?|girlfriend),?(?: [A-Z]\w+)?"),
}
_WISH = re.compile(r"(?:(?:The )?[Uu]ser|I) (?:wants?|expects?|would like) (?!to |an? |more )(?:\S+ ){3}")


def in_members_voice(text: str, names: set[str]) -> str:
    """`names` are the member's own."""
    if names and (found := _OPENING_NAME.match(text)) and found["name"] in names:
        return (f"{found['lead']}the user" if found["lead"] else "User") + text[found.end() :]
    if not is_about_you(text):
        return _CALLED.sub("Call me ", text)
    text = _PRONOUN.sub(_swapped, text)
    return re.sub(r"(, and|,|(?<!s) and) are\b", r"\1 am", text) if text.startswith("I") else text[0].upper() + text[1:]


def with_pronouns_resolved(text: str) -> list[str]:
    """A sentence that opens with "She" is about the member too, unless someone was mentioned whom "she" could be."""
    said = _BEFORE_PRONOUN.split(text) if text.startswith(("User ", "The user ")) else [text]
    for at, sentence in enumerate(said[1:], 1):
        pronoun, rest = sentence.split(" ", 1)
        if _SOMEONE.search(_IS_NOT[pronoun].sub("", said[at - 1])):
            return [*said[: at - 1], " ".join(said[at - 1 :])]
        said[at] = f"User {rest}"
    return said


def is_about_you(text: str) -> bool:
    opens = _OPENS_WITH_YOU.match(text) or text.startswith(("你", "您", "あなた"))
    return bool(opens and not _ORDER.search(text) and (not _SPEAKER.search(text) or _REPORTS_A_WISH.match(text)))


def is_about_speaker(text: str) -> bool:
    return bool(_SPEAKER.search(text)) and not is_about_you(text)


def _swapped(found: re.Match[str]) -> str:
    word = (found["word"] or found[0]).lower().replace("’", "'")
    is_object = found["object"] and word == "you"
    return (found["object"] or "") + ("me" if is_object else _SWAPPED.get(word, word))


def names_in(text: str, *, opens_profile: bool) -> set[str]:
    """The member's name, whole and first, if the text states it, or begins a profile of them with it."""
    found = _NAME_FIELD.match(text) or (_NAMED_SUBJECT.match(text) if opens_profile else None)
    return {found[1], found[1].split()[0]} if found else set()


def kind_of(text: str) -> Kind | None:
    """ChatGPT notes an instruction as "User wants ...". A wish to do or have something is no instruction."""
    return "preference" if _WISH.match(text) and ". " not in text.partition(": ")[0] else None
