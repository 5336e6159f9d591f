"""What an assistant, or its web page, says around a list of memories.

Each wording is narrow, because a member's own notes start with the same words: "Let me know when I misspell".
"""

import re

_OPENING = r"""
    (?:sure(?:[ ]thing)?|certainly|of[ ]course|okay|absolutely|got[ ]it|no[ ]problem)[ ]?[,!.—–]
    | (?:here|below)(?:['’]s|[ ]is|[ ]are)[ ](?:what|everything|all|your|(?:an?|the|my)[ ](?:\w+[ ])?(?:list|summary
      |export|memor|thing|detail))
    | i[ ](?:\w+[ ])?(?:remember|know|recall|have)[ ](?:\w+[ ]){1,5}about[ ]you\b
    | based[ ]on[ ](?:our[ ](?:\w+[ ])?(?:chat|conversation)|my[ ]memor|what[ ]you)
    | (?:好的|[当當]然(?:可以)?|[没沒][问問][题題]|はい|もちろん(?:です)?|(?:承知|了解)(?:いた)?しました)[，！、。,!]
    | 以[上下](?:就?是|が|は|です) | [这這]些?就?是我.{0,12}(?:[记記][得忆憶住]|保存)
    | .{0,30}(?:以下の(?:通り|とおり)|記憶している(?:内容|情報))
"""
_CLOSING = r"""
    (?:just[ ]|please[ ])?let[ ]me[ ]know(?:[.!]|$|[ ]if[ ](?:you|i[ ]missed|any|there))
    | (?:that|this|these|those)(?:['’]s|[ ]is|[ ]are)[ ](?:the[ ](?:complete|full|entire)|all|everything
      |about[ ]it|what[ ]i[ ]have)\b
    | would[ ]you[ ]like | (?:do[ ]you[ ])?want[ ]me[ ]to\b | (?:is[ ]there[ ])?anything[ ](?:else|you)\b.{0,80}\?
    | if[ ]you(?:['’]d|[ ]would)?[ ](?:like|want)(?:,|[ ]me[ ]to|[ ]to[ ](?:add|update|change|correct|remove|delete))
    | i[ ](?:don['’]t|do[ ]not)[ ]have[ ]any[ ](?:\w+[ ]){0,2}(?:memories|information)[ ](?:stored|saved|about[ ]you)
    | you[ ]can[ ](?:\w+,?[ ]){0,2}(?:manage|edit|delete|update|review)[ ](?:these|them|this|any|your[ ]memor)
    | (?:you[ ]can[ ](?:\w+[ ])?|feel[ ]free[ ]to[ ]|just[ ])(?:ask|tell)[ ]me[ ]to[ ](?:forget|update|change|remove)
    | if[ ](?:anything|any[ ]of[ ]th\w+|something)[ ](?:\w+[ ])?(?:is|has|looks|seems)\b
      .{0,80}(?:me[ ]know|tell[ ]me|i[ ]can)
    | note:[ ](?:some[ ]of[ ])?(?:this|these)\b | hope[ ]th(?:is|at)[ ]helps
    | 需要我.{0,30}[吗嗎] | 希望[这這].{0,8}[帮幫]助
    | (?:如果[你您]|如需|如有|若[你您有]).{0,24}(?:修改|更新|[删刪]除|[补補]充|新增|忘[记記掉])
    | .{0,30}(?:追加|修正|削除|変更|更新).{0,20}(?:教えて|お知らせ|お申し付け)ください
"""
_PAGE = r"""
    chatgpt[ ](?:can[ ]make[ ]mistakes|remembers[ ]useful) | claude[ ](?:is[ ]ai[ ]and[ ])?can[ ]make[ ]mistakes
    | (?:\d{1,3}%[ ]full|(?:search|manage)[ ]memories|memory[ ](?:updated|full)|delete[ ]all|copy[ ]code|learn[ ]more)$
"""
REMARK = f"{_OPENING}|{_CLOSING}|{_PAGE}"
_EMPTY_SECTION = r"""
    (?:[^:]{1,40}:[ ])? (?: [*_]\(.*\)[*_] | \((?:optional|unknown|tbd|not[ ]\w+)\) | tbd | unknown ) $
    | [*_][^*_]++(?<=[.…])[*_]$
    | \(?(?: (?:none|nothing|no[ ](?:\w+[ ])?(?:information|memories|entries))(?:[ ](?:stored|saved|recorded|available
      |found|yet))+
         | n/a | [暂暫][无無] | 特になし )[.。]?\)?$
"""
# A copied page opens with the question that the member asked, and labels a code block with its language.
_PAGE_PARTS = r"(?sm)\A\s*+You said:.{0,3000}?ChatGPT said:|^\w{1,12}\nCopy(?: code)?$"


# What stands between the start of a sentence and the fact in it: "Sure, I remember that you ...".
_RECALLING = r"""(?x)
    (?i: .{0,120}? (?: \bI[ ](?:\w+[ ])?(?:remember|recall|know)
      | \byou(?:['’]ve|[ ]have)?[ ](?:\w+[ ])?(?:mentioned|said|told[ ]me|shared) )
      (?:[ ]that|[ ]about[ ]you[:,]|[:,])? [ ] (?=your?\b) )
    | .{0,12}?我[还還]?[记記]得[，：]?(?=[你您])
"""
_AFTER_REMARK = r"(?i).{0,120}?(?:[,:—–][ ]?(?=your?\b)|[，：、](?=[你您]|あなた))"


def is_remark(text: str) -> bool:
    return bool(re.match(REMARK, text, re.IGNORECASE | re.VERBOSE))


def is_placeholder(text: str) -> bool:
    """It only says that its section or field is empty, or how to fill it in."""
    return bool(re.match(_EMPTY_SECTION, text, re.IGNORECASE | re.VERBOSE))


def without_remarks(sentences: list[str]) -> list[str]:
    """Once a paragraph has shown itself to be the assistant's talk, only what it says of "you" is kept."""
    kept, is_talk = [], False
    for sentence in sentences:
        is_talk |= is_remark(sentence)
        opens = re.match(_OPENING, sentence, re.IGNORECASE | re.VERBOSE)
        lead = re.match(_RECALLING, sentence) or (opens and re.match(_AFTER_REMARK, sentence))
        said = sentence[lead.end() :] if lead else sentence
        if not is_remark(said) and (not is_talk or re.match(r"(?i)(?:\w+, )?your?\b|[你您]|あなた", said)):
            kept.append(said)
    return kept


def without_page_parts(text: str) -> str:
    return re.sub(_PAGE_PARTS, "", text)
