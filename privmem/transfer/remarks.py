"""What an assistant, its web page or a template says around a list of memories.

Each wording is narrow, because a member's own notes start with the same words: "Let me know when I misspell".
"""

import re

from privmem.text.markers import markers
from privmem.transfer.labels import is_question

# "Here's what I can't eat:" gives its list its meaning, and "Here's what I remember:" does not.
_OPENING = r"""
    (?:sure(?:[ ]thing)?|certainly|of[ ]course|okay|absolutely|got[ ]it|no[ ]problem)[ ]?[,!.—–]
    | (?:[^,]{1,60},[ ])? (?:here|below)(?:['’]s|[ ]is|[ ]are)[ ](?!.{0,80}(?:n['’]t|\b(?:not|never|should|hate|my))\b)
      .{0,60}?\b(?:remember|recall|(?:know|have|got)(?:\W|[ ]so[ ]far)*$|saved|stored|memor|export|summary|your?\b)
    | i[ ](?:\w+[ ])?(?:remember|know|recall|have)[ ](?:\w+[ ]){1,5}about[ ]you\b
    | based[ ]on[ ](?:our[ ](?:\w+[ ])?(?:chat|conversation)|my[ ]memor|what[ ]you)
    | .{0,80}\b(?:our[ ](?:\w+[ ])?(?:chat|conversation)s?|(?:de|sobre|sur|über|di)[ ](?:ti|toi|você|vous|dich|te))\b
      .{0,60}:$
    | (?:好的|[当當]然(?:可以)?|[没沒][问問][题題]|はい|もちろん(?:です)?|(?:承知|了解)(?:いた)?しました)[，！、。,!]
    | (?:以[上下]|[这這]些?)(?:就?是|が|は|です)(?:.{0,20}(?:[记記覚]|保存|[你您]|[资資信情][讯訊料息報])|[。！]?$)
    | .{0,30}(?:以下の(?:通り|とおり)|記憶している(?:内容|情報)|(?:あなたについて|[关關][于於][你您]).{0,30}：$)
"""
_CLOSING = r"""
    (?:just[ ]|please[ ])?let[ ]me[ ]know(?:[.!]|$|[ ]if[ ](?:you|i[ ]missed|any|there))
    | (?:that|this|these|those)(?:['’]s|[ ]is|[ ]are|[ ]covers)[ ](?:the[ ](?:complete|full|entire)|all|everything
      |about[ ]it|what[ ]i[ ]have)\b
    | i[ ](?:don['’]t|do[ ]not)[ ]have[ ]any[ ](?:\w+[ ]){0,2}(?:memories|information)[ ](?:stored|saved|about[ ]you)
    | you[ ]can[ ](?:\w+,?[ ]){0,2}(?:manage|edit|delete|update|review)[ ](?:these|them|this|any|your[ ]memor)
    | (?:if[ ](?:you|any|some)|you[ ]can|feel[ ]free|just[ ](?:ask|tell|say)|would[ ]you|want[ ]me)
      .{0,80}?\b(?:me[ ]know|i[ ]can|i['’]ll|me[ ]to[ ](?:add|update|change|correct|remove|delete|forget|wipe))\b
    | note:[ ](?:some[ ]of[ ])?(?:this|these)\b | (?:i[ ])?hope[ ]th(?:is|at)\b | 希望[这這].{0,8}[帮幫]助
    | (?:如果[你您有]|如需|如有|若[你您有]).{0,24}(?:修改|更新|[删刪]除|[补補]充|新增|忘[记記掉])
    | .{0,30}(?:追加|修正|削除|変更|更新).{0,20}(?:教えて|お知らせ|お申し付け)ください
"""
_PAGE = r"""
    (?:chatgpt|claude)[ ](?:is[ ]ai[ ]and[ ])?(?:can[ ]make[ ]mistakes|(?:tries[ ]to[ ])?remember)
    | (?:\d{1,3}%[ ]full|(?:search|manage)[ ]memories|memory[ ](?:updated|full)|delete[ ]all|copy[ ]code|learn[ ]more)$
    | .{0,100}?\bth(?:is|ese)[ ](?:file|document|notes|section)\b | auto-?generated\b
    | i(?:['’]m|[ ]am)[ ]\w+,[ ](?:your|\w+['’]s|an[ ]ai|a[ ].{0,30}helpful)[ ](?:\w+[ ])?assistant
"""
REMARK = f"{_OPENING}|{_CLOSING}|{_PAGE}"
OFFER = re.compile(r"(?i)\b(?:if|feel free|me|tip|wenn|falls|si|se)\b|如果|如需|れば|たら")
"""How an assistant signs off, in any wording."""
_BLANK = r"""
    (?:[^:：]{1,40}(?::[ ]|：))? [*_]?
    (?: [(（](?!.*(?:\b(?-i:I|[Mm]y)\b|我|私))[^()（）]*+[)）]
      | \[\w*+(?-i:(?<=[a-z]))[^\[\]]*+\] | \{\{.*\}\} | (?-i:YOUR_\w+)
      | tbd | unknown | n/a | [暂暫][无無] | 特になし ) [*_]? [.。]? $
    | [*_][^*_]++(?<=[.…。])[*_]$
    | (?:none|nothing|no[ ](?:\w+[ ])?(?:information|memories|entries))
      (?:[ ](?:stored|saved|recorded|available|found|yet))+\.?$
    | [*_]?(?:last[ ](?:updated|modified)|updated(?:[ ]by)?):[ ] | confidence[ ]?=
"""
# A copied page opens with the question that the member asked, and labels a code block with its language.
PAGE_PARTS = r"(?sm)\A\s*+You said:.{0,3000}?ChatGPT said:|^\w{1,12}\nCopy(?: code)?$"
# What stands between the start of a sentence and the fact in it: "Sure, I remember that you ...".
_RECALLING = r"""(?x)
    (?i: .{0,120}? (?: \bI[ ](?:\w+[ ])?(?:remember|recall|know)
      | \byou(?:['’]ve|[ ]have)?[ ](?:\w+[ ])?(?:mentioned|said|told[ ]me|shared) )
      (?:[ ]that|[ ]about[ ]you[:,]|[:,])? [ ] (?=your?\b) )
    | .{0,12}?我[还還]?[记記]得[，：]?(?=[你您])
"""
_AFTER_REMARK = r"(?i).{0,120}?(?:[,:—–][ ]?(?=your?\b)|[，：、](?=[你您]|あなた))"
_PICTURES = "[☀-➿🌀-🫿\\ufe0f ]*+"
_FLAGS = re.IGNORECASE | re.VERBOSE
_LONGEST_EXCLAMATION = 30


def is_remark(text: str) -> bool:
    return bool(re.match(f"{_PICTURES}(?:{REMARK})", text, _FLAGS))


def opens_answer(talk: list[str]) -> bool:
    return any(re.match(f"{_PICTURES}(?:{_OPENING})", sentence, _FLAGS) for sentence in talk)


def is_placeholder(text: str) -> bool:
    """It says that its section or field is empty, how to fill it in, or when that was done."""
    return bool(re.match(_BLANK, text, _FLAGS))


def facts_and_talk(sentences: list[str]) -> tuple[list[str], list[str]]:
    """Once a paragraph has shown itself to be the assistant's talk, only what it says of "you" is kept."""
    facts: list[str] = []
    talk: list[str] = []
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=False):
        if markers().greeting.fullmatch(sentence):
            continue
        lead = re.match(_RECALLING, sentence) or (opens_answer([sentence]) and re.match(_AFTER_REMARK, sentence))
        said = re.sub(r"(,|\band) that(?= your?\b)", r"\1", sentence[lead.end() :]) if lead else sentence
        exclaims = said.endswith(("!", "！")) and len(said) <= _LONGEST_EXCLAMATION and opens_answer([following])
        is_of_you = re.match(r"(?i)(?:\w+, )?your?\b|[你您]|あなた", said)
        (talk if exclaims or is_question(said) or is_remark(said) or (talk and not is_of_you) else facts).append(said)
    return facts, talk
