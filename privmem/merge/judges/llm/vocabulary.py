"""The few words that the checks need to know: those of the rules' languages, and the commonest of some others."""

import re
from functools import cache
from typing import Final

from privmem.text.words import fold

UNSPACED: Final = "\u0e00-\u0eff\u3005\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
"""Scripts that put no space between words, as ranges for a character class."""

POSSESSIVES: Final = "my mein meine mon ma mes mi mis meu minha"

FIRST_PERSON: Final = f"{POSSESSIVES} i im ive id ich je jai yo eu io я 我 私 僕 俺"

JOINERS: Final = "and but also plus und aber et mais y pero и но 和 跟 與 及 也 但 還有 而且 と や"

PADDING: Final = "really very also lol lmao haha btw fyi please pls"
"""A fact means the same without these."""

LIGHT: Final = f"""{FIRST_PERSON} {JOINERS} {PADDING} a an the just so too ok okay hey hi oh well um
currently me mine myself am is are be s m do does have has got to of in on up away
at for with from by as or it its this that you your remember note
like likes love loves enjoy prefer want
bin ist habe mag der die das ein eine suis est le la les un une de en soy es el tengo
的 了 是 在 有 很 都 個 隻 一 啊 呀 喔 吧 啦 請 記 喜 歡 愛 好 大"""
"""Two facts that share only these have nothing in common."""

NEGATIONS: Final = """not no never none nor neither without cannot cant dont doesnt didnt isnt arent wasnt wont
havent hasnt aint nicht kein keine keinen nie pas jamais nunca não non niet не нет 不 沒
ない ません なかった なくな 嫌い 苦手"""

_ENDINGS: Final = "stopped quit sold lost finished ended died dropped gave verkauft aufgehört 戒 賣 辭 やめ 辞め 売っ"

DENIALS: Final = f"{NEGATIONS} {_ENDINGS} hate dislike detest 討厭"
"""A statement with one of these says that something is not so, or is over."""

CORRECTIONS: Final = f"""{_ENDINGS} now nowadays anymore longer actually instead switched changed moved left graduated
became jetzt mehr umgezogen gezogen maintenant désormais ahora agora adesso теперь больше
現在 已經 再 改 換 搬 畢業 今は もう 引っ越 変え"""
"""A statement with one of these says that something has changed."""

CHANGES: Final = f"{DENIALS} {CORRECTIONS}"

SCOPES: Final = """if when whenever unless until while because said says say told thinks think used wish hope maybe
might would was were wenn sagt si quand cuando 如果 要是 時候 說 以前 曾經 希望 たら なら とき 昔 言"""
"""What follows one of these may not be true by itself."""

NAMING: Final = """name named call called nickname nick known heiße heisse nenn nenne appelle nom llamo llámame
nombre nome chamo chiamo naam heet зовут имя 이름 名 叫 稱 呼 申"""

TALKING: Final = """you your bot answer answers reply replies response responses explain explanations talk speak chat
chats conversation conversations messages tone emoji emojis du dir antworten tu vous réponses respuestas
你 回答 回覆 語氣 說話 返事 返信 敬語 話し"""


@cache
def pattern(words: str) -> re.Pattern[str]:
    """Finds any of the words in folded text: whole, unless their script has no spaces."""
    folded = sorted(set(fold(words).split()), key=lambda word: (-len(word), word))
    unspaced = [word for word in folded if re.match(f"[{UNSPACED}]", word)]
    spaced = "|".join(word for word in folded if word not in unspaced)
    return re.compile("|".join([rf"(?<![^\W{UNSPACED}])(?:{spaced})(?![^\W{UNSPACED}])", *unspaced]))


@cache
def members(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())
