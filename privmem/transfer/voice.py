"""An assistant calls the member "you", or by name. A stored fact must not, or a model would take it for its own."""

import re

from privmem.records.facts import Kind
from privmem.transfer.labels import KIN

# "I" is the assistant in Letta's block on its human, in Hermes's notes on "User", and in notes with a part on theirs.
BY_ASSISTANT = re.compile(
    r"(?ims)\s*+(?:---\s++description:[^\n]*\b(?:user|human|person)\b|(?=.*?^§$).*?^(?:the )?user\b"
    r"|# MEMORY\.md.*?^#{2,3} [^\w\n]*+(?:about (?!me\b)|(?:my |the )?(?:human|user|owner)\b|关于(?!我)|主人|用户))"
)
ITSELF = re.compile(r"(?i)(?:about )?(?:me|myself)|self|who i am|(?:my )?identity|关于我|我是谁|我的身份")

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
_NAME_FIELD = re.compile(
    rf"(?i:(?:full |user )?name:|(?:my|your|(?:the )?user['’]s) name is) ({_NAME}(?: {_NAME})?|[一-鿿]{{2,4}}$)"
)
_CALLED = re.compile(r"(?i)^(?:what to call (?:them|me|you)|preferred name|(?:preferred )?nickname|goes by): ")
_BEFORE_PRONOUN = re.compile(r"(?<=\.) (?=(?:She|He) \w)")
# A relative, a name, whatever one has or meets, or a noun that ends as a person's does and is not the member's trade.
_SOMEONE = re.compile(
    rf"""(?x) (?i:{KIN}) | (?<=[a-z,][ ])[A-Z][a-z]
    | \b(?:has|sees|seeing|met|hired|dating|with|for|to)[ ](?:an?|her|his|the)[ ]\w
    | (?<![ ][ia]s[ ])(?:\b(?:an?|her|his|the)|['’]s)[ ](?:\w+[ ])?\w+(?:[eo]u?r|ist|ian|[ae]nt)\b"""
)
_PLACE_OR_THING = re.compile(r"\b(?:in|at|of|on|the|an?)(?: [A-Z][\w-]*+)++")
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
        if _SOMEONE.search(_IS_NOT[pronoun].sub("", _PLACE_OR_THING.sub("", said[at - 1]))):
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
    if (found := _NAME_FIELD.match(text)) and not text[found.end() :].strip("."):
        return "name"
    return "preference" if _WISH.match(text) and ". " not in text.partition(": ")[0] else None
