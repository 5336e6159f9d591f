"""What a heading, a lead-in or a key means for the entries under it."""

import re

from privmem.screen import is_sensitive
from privmem.transfer.statements import MAX_CHARS

_LONGEST_TITLE = 80
COLONS = (":", "：")
SENTENCE_ENDS = (".", "!", "?", "。", "！", "？")
FIELD = re.compile(r"(?P<key>[^:：.!?。]{1,40})(?:: |：)(?=\S)")
MEMBER = re.compile(
    r"(?:[Ii]|We|[Mm]y|Your?|(?:[Tt]he )?[Uu]ser)\b(?!-)|[私僕俺]は|我(?!的[記记])|用[户戶]|使用者|ユーザー"
)

_QUESTION = re.compile(r"(?i)(?!(?:can|could|will) you |please |[请請]|可以|能).*[?？]\W{0,3}")
# Notes leave the subject out: "Keeps bees.", "Studied law."
_MARKS_A_FACT = re.compile(r"(?!Th)[A-Z][a-z]*(?:s|ed|ing)\b|(?:Can|Could|Please) |.{0,80}\b(?:I|[Mm]y|me|[Uu]ser)\b")
_SENTENCE = re.compile(
    r"(?:I|We|You|They|(?:The )?[Uu]ser)\b(?! (?i:profile|info|pref|details|notes|facts))|[私僕俺]は|我(?!的)"
    r"|(?i:i'?m|i|(?:dis)?likes|loves|hates|enjoys|prefers|lives|works|plays|speaks|uses|keeps|runs|wants|owns) "
    r"|(?i:(?:\S++ ){0,4}?(?:is|are|has)\b)|.{0,12}(?:住在|喜[欢歡].|正在|[养養]了|[いすで]る$|[でま]す)"
)
# A heading made only of these words says nothing that its entries lack.
_EMPTY_WORDS = """
    a about additional agent all an and assistant background basic basics bio biography blocks bot brief career chatgpt
    claude content context conversation conversations core current data default description detail details documents
    earlier entities entries entry fact facts file files for from general history human identity important index info
    information instructions items job key knowledge known lately list long longterm md me memories memory mind misc
    miscellaneous model months my myself note notes observations of other overview personal professional profile purpose
    recent records relations results saved self set short state stored summary term text the things top user users value
    verbatim work you your
"""
# These say what a bare noun is ("Hobbies: chess"), and add nothing to a sentence.
_TOPIC_WORDS = """
    activities age answer answers approach communication consensus creative daily diet drink drinks dynamics education
    entertainment fitness food fun gaming goals habits hobbies hobby home inside interests jokes language languages
    learning learnings life lifestyle likes living location lore memes music name patterns personality plans
    preference preferences principles project projects pronouns resources response responses role routine rules schedule
    setup skills sports stack studies style tech technical technology timezone tone tools travel values working
"""
_EMPTY = frozenset(_EMPTY_WORDS.split())
_TOPICS = _EMPTY | frozenset(_TOPIC_WORDS.split())
_UNSPACED_EMPTY = re.compile(
    r"基本|[個个]人|[資资情信][料報訊息]|生活|工作|[职職][业業]|背景|其他|その他|暮らし|仕事|プロフィール"
    r"|用[户戶]|使用者|[档檔]案|[关關][于於][你我]|[与與和及と]"
)
_UNSPACED_TOPIC = re.compile(r"偏好|[興兴]趣|[爱愛]好|目[标標]|[学學][习習]|[饮飲]食|[习習][惯慣]|趣味|好み")
_TITLE = re.compile(
    r"\bmemor(?:y|ies)(?: (?:export|list|dump|backup|from|of)\b|\W*(?:\d|$))|^export|\bexport\W*(?:\d|$)|^\w+\.md\b"
    r"|\babout (?:me|you)\W*$|(?:記憶|记忆|メモリー?)(?:清單|列表|一覧|匯出|导出)?\W*$",
    re.IGNORECASE,
)
KIN = (
    r"\b(?:(?:grand)?(?:mother|father|son|daughter|parent)|grand[mp]a|mum|mom|dad|sister|brother|sibling|niece|nephew"
    r"|wife|husband|spouse|fianc[eé]e?|partner|child(?:ren)?|kid|baby|(?:room|flat|house|team)mate"
    r"|(?:boy|girl)?friend|colleague|boss|cousin|aunt|uncle|dog|cat|pet)s?\b"
    r"|[妈媽爸姐妹哥弟妻夫娘母父猫貓狗犬]|女[儿兒]|[儿兒息]子|朋友"
)
_GROUP = re.compile(r"(?i)(?:(?:family|relationships|people|pets|friends|and|家人|家庭|家族)\W*+)++")
_OTHER = re.compile(
    rf"(?i){KIN}|^(?:about )?(?:the |my )?(?:agent|assistant|bot|claude|chatgpt)(?: (?:identity|profile|info))?$"
)
# A remark in brackets, or a month with its number. Alone, "April" may be somebody.
_BESIDE_THE_NAME = re.compile(r"\(.*\)|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d")
_OWN_SUBJECT = re.compile(r"(?P<key>[^:：.!?。]{1,60}?)(?:: |：| [—–] )(?!.* \| ).*[.,;。] ?\w")
SUBJECT = re.compile(rf"(?i)(?:my )?(?:{KIN}|family|health|finances|健康)")
# These words are a heading even with no mark to show it.
HEADING = re.compile(
    rf"(?i)(?:my )?(?:(?:dis)?likes|allergies|medications)|my (?:{KIN}) (?-i:[A-Z])\w+"
    r"|(?:\w+ ){1,2}(?:i|to) (?:can['’]?t|don['’]?t|never|hate|avoid|dislike)(?: \w+)?"
)
# Under one of these even a whole sentence about the member means something else.
_CONDITION = re.compile(
    r"(?i)\b(?:when\w*|if|while|during|never|not|no longer|\w+n['’]t|former\w*|past|previous\w*|old|outdated|wish\w*"
    r"|fiction\w*|character|role-?play\w*|persona|examples?)\b|以前|[过過]去|角色"
)
# "My oldest friend", "I met her in Graz".
_LEANS_ON_LABEL = re.compile(r"(?i)^my (?!(?:\S++ ){1,4}(?:is|are|has)\b)|^(?:I|We|You)\b.*\b(?:her|him|them|it)\b")
_SECRETS = re.compile(
    r"(?i)(?:\b(?:pass(?:word|code|phrase)|pin|credential|login|(?:api|ssh|private|secret|licen[cs]e) key|token|secret"
    r"|(?:recovery|seed|backup|2fa|door) (?:phrase|word|code)|mnemonic|ssn)s?"
    r"|密[码碼]|助[记記][词詞]|パスワード|暗証番号)"
    r"(?: (?:is|are|list|(?:for|and|&) .*))?(?: ?\(.*\))?\W*$"
)
_SENSITIVE = re.compile(
    r"(?i)\b(?:health|medical|wellbeing|therapy|financ(?:es|ial)|money|politic(?:s|al)|beliefs|faith|sexuality"
    r"|confidential|sensitive|^private$|emergency contacts?|salary|income)\b"
    r"|健康|[医醫][疗療]|[财財][务務]|政治|宗教|お金"
)


def is_sentence(text: str) -> bool:
    return text.endswith(SENTENCE_ENDS) or bool(_SENTENCE.match(text))


def is_question(text: str) -> bool:
    """A form's or an assistant's. "Can you call me Sam?" is a request."""
    return bool(_QUESTION.fullmatch(text))


def marks_a_fact(text: str) -> bool:
    """Whether its wording shows that it is about the member."""
    return not is_sentence(text) or any(pattern.match(text) for pattern in (MEMBER, FIELD, _MARKS_A_FACT))


def could_be_title(text: str) -> bool:
    is_short = len(text) <= _LONGEST_TITLE and not FIELD.match(text)
    return is_short and bool(HEADING.fullmatch(text) or not is_sentence(text))


def has_own_subject(entry: str, *, is_person: bool = False) -> bool:
    """Whether it opens by saying whom or what all the rest is about, as in "Ana: a vet. Lives in Graz."."""
    found = _OWN_SUBJECT.match(entry[:MAX_CHARS])
    return bool(found and (_OTHER.search(found["key"]) if is_person else not is_topic(found["key"])))


def is_title(label: str) -> bool:
    return len(label) <= _LONGEST_TITLE and bool(_TITLE.search(label))


def is_topic(label: str) -> bool:
    return _is_made_of(_UNSPACED_TOPIC.sub(" ", label), _TOPICS)


def is_empty(label: str) -> bool:
    return _is_made_of(label, _EMPTY)


def _is_made_of(label: str, words: frozenset[str]) -> bool:
    if len(label) > _LONGEST_TITLE or _OTHER.search(label):
        return False
    return words.issuperset(re.findall(r"[^\W\d_]+", _UNSPACED_EMPTY.sub(" ", _BESIDE_THE_NAME.sub("", label.lower()))))


def names_secrets(label: str) -> bool:
    return bool(_SECRETS.search(label[-_LONGEST_TITLE:]))


def is_sensitive_label(label: str) -> bool:
    return bool(_SENSITIVE.search(label)) or is_sensitive(label)


def is_needed(label: str, entry: str) -> bool:
    """A label that is not known to be idle is kept: it may say whose the entry is, or turn it into its opposite."""
    if is_empty(label) or (is_title(label) and not _OTHER.search(label)):
        return False
    if (
        is_topic(label)
        or (is_question(label) and not _OTHER.search(label))
        or (_GROUP.fullmatch(label) and _OTHER.search(entry[:_LONGEST_TITLE]))
    ):
        is_one_word = entry.isascii() and " " not in entry
        return is_one_word or not (is_sentence(entry) or FIELD.match(entry) or MEMBER.match(entry))
    if MEMBER.match(entry) and not _LEANS_ON_LABEL.search(entry):
        return bool(_CONDITION.search(label) or (_OTHER.search(label) and not _GROUP.fullmatch(label)))
    return True
