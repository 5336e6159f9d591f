"""Passwords, PINs and keys that only the words around them give away: "my password is ..."."""

import re
from collections.abc import Iterable

from privmem.screen.patterns import Lazy, lazy
from privmem.text.scripts import HAN, KANA, KATAKANA

# Every wording below holds one of these, and ordinary text seldom does.
_HINT = lazy(r"""
    pas[sw]|p[s/]?w|pin|puk|code|comb|lock|key|token|secret|phrase|seed|mnemonic|cv[vc]|ccv|digits
    |log[ ]?in|sign[ ]?in|credential|otp|answer|sess|cookie|contrase|senha|kennwort|mima
    |密|口令|码|碼|钥|鑰|锁|鎖|登[入录錄]|令牌|權杖|助[记記]|パス|ぱす|暗[証唱]|番号|ロック|コード|キー|トークン|鍵
    |フレーズ|合言葉|[a-z\d][!\#$%^&*@](?:[!-~]|(?<=\d.))
""")

# "for my bank", between a label and its value.
_OWNER = r"""
    (?:[ ](?:for|to|on|at|of|in|here|there)\b(?:[ ](?!is\b|was\b|and\b|but\b)[^\s:=,]{1,40}){0,4}?)?
    (?:[ ]?\([^()]{1,30}\))?
"""
_IS = r"""(?:
    (?:[ ](?:is|was|are|will[ ]be|would[ ]be|remains|ist|es|est|é)\b|'s\b)[ ,]?[:=]?
    | ["']?[ ]?(?::|=>?|->|→)
    | [ ]?(?:就?是|[改换換设設][置定]?[成为為]了?|[为為]|[はがをも])[ ,、]?:?
)"""
_SAID = rf"{_OWNER}(?:{_IS}|[ ]to\b|[ ]?[-,])?\s{{0,3}}"
_ASIDE = r"(?:(?:now|still|just|simply|literally|actually|currently|always|usually|set[ ]to|changed[ ]to)[ ]){0,2}"
_LABEL = r"""(?:
    (?<![a-z0-9])(?: pass?[ -]?(?:wo?r?d|phrase|code) | pword | passwort | kennwort | contraseña | senha | mima
      | mot[ ]de[ ]passe | security[ ]answer | answer[ ]to[ ]my[ ]security[ ]question | (?:wi-?fi|wpa2?|network)[ ]key )
    | 密[ ]?[码碼] | 口令 | 通行[码碼] | 密保(?:问题)?的?答案 | パスワ(?:ード)?+ | ぱすわーど | パスフレーズ | 合言葉
    | 秘密の質問の答え
)"""

_SAID_OUTRIGHT = lazy(rf"(?<!\ba[ ]){_LABEL}{_OWNER}{_IS}\s{{0,3}}+{_ASIDE}(?=(?P<value>\S[^\n]{{0,60}}))")
_VALUE = r"""(?=(?P<value>["'“「『«][^\n"'”」』»]{3,60}["'”」』»]|[!-~]{4,64}))"""
# The gap stops at the next label, which gets its own turn. That keeps a text full of labels quick.
_SAID_AFTER_LABEL = lazy(rf"""
    {_LABEL} s?(?![a-z]) (?:(?!\band\b|\bbut\b|manager|管理|{_LABEL})[^.;!?。\n]){{0,40}}?
    (?:{_IS}|\??[ ]it's\b) \s{{0,3}}+ {_ASIDE} (?![a-z]{{1,20}}:[ ]) {_VALUE}
""")
_SAID_BESIDE_LABEL = lazy(rf"{_LABEL} (?:{_OWNER}[ ]to[ ]|[ ]?[-,]?[ ]|(?<![a-z])) {_VALUE}")
_NOT_A_TICKET = "".join(
    rf"(?<!{kind}[ ])"
    for kind in ("battle", "season", "game", "bus", "ski", "rail", "day", "annual", "boarding", "gym")
)
_SAID_IN_SHORT = lazy(rf"""
    (?: (?<![a-z])(?: p[s/]?wd? | (?:my|wi-?fi)[ ]pass | (?=pass){_NOT_A_TICKET}pass(?=[:=→]|[ ]is[ ]) )
      | (?<![{KATAKANA}年])パス(?=[は:→]) | ログインパス )
    (?:{_OWNER}{_IS})?[ ]? (?<![a-z]){_VALUE}
""")
_SAID_LOOSELY = (
    _SAID_AFTER_LABEL,
    _SAID_BESIDE_LABEL,
    _SAID_IN_SHORT,
    lazy(r"""
        (?: (?:log|sign)[ ]?in[ ]with | [帐账帳]密 | 登[入录錄]用 ) [ :是]{0,2} [\w.@+-]{3,64}+
        (?:[ ]and[ ]|[ ]?[/跟和,][ ]?|[ ]) (?P<value>(?=[!-~]{0,20}[a-z])[!-.0-~]{6,64}+)
    """),
    lazy(rf"""
        (?<![!-~])(?P<value>[!-~]{{4,64}}+)
        (?: [ ](?:is|as|was)[ ](?:my|the|our)[ ](?:[\w-]{{1,20}}[ ]){{0,2}}
          | [ ]?(?:是|[当當]|作[为為]|[がを])[^\s,。、]{{0,8}}? )
        {_LABEL}(?![ ]?(?:manager|管理))
    """),
    lazy(r"""
        (?:login|credentials?|[帐账帳][号號]?密[码碼]?) [^\n]{0,30}? [ :是]
        (?!(?:e-?mail|address|(?:user|nick)?name|user|handle|account|page|url|link|time|streak)\b)
        [\w.@+-]{3,64}+ [ ]?[/:][ ]?
        (?P<value>[!-.0-~]{6,64}+)(?!/)
    """),
)

# No handle or address has these signs, so under "Accounts" or after a mail service's name this is the password.
_BESIDE_ACCOUNT = lazy(r"""
    (?: \b(?:accounts?|g?mail|outlook|icloud|yahoo|proton|paypal|admin)\b | @[\w-]{1,30}\.[a-z]{2,6}\b
      | [帐账帳][号號户戶] | アカウント )
    [^\n]{0,40}? (?:[:=|]|[ ][-/]) [ ]? (?![!-~]{0,64}(?:@[\w-]{1,30}\.|/|\#\d{4}\b))
    (?=[!-~]{0,63}\d) (?=[!-~]{0,63}[a-z]{2}) (?=[!-~]{0,63}?[a-z\d][!\#$%^&*@]) [!-9;-~]{8,64}+ (?![!-~])
""")
_PUNCTUATION = ".,;:?\"'()_"
_QUOTED = lazy(r"""["'“「『«][^\n"'”」』»]{3,60}["'”」』»]""")
_FIRST_WORD = lazy(r"[!-~]+")
_CREDENTIAL = lazy(r"(?=.{4})(?:.*\d|.*[a-z][!@#$%^&+_]+[a-z]|.*[a-z][@#$%^&+])")
_NOT_A_CREDENTIAL = lazy(r"""
    1password | [bm]sc\d | https?: | <[@\#:] | \d{1,3}[-+]?(?:char|digit|letter|word|bit|ish)
      | (?:sha|aes|argon|pbkdf|fido)-?\d
    | (?:bitwarden|lastpass|keepass(?:xc)?|dashlane|chrome|icloud|google|iphone)$ | \d{1,3}(?:[-/]\d{1,3}|%)$
    | \d{4}([-/])\d\d?\1\d\d?$
""")
# How people go on when they describe a password and do not give it.
_DESCRIPTION = lazy(r"""
    (?: a|an|the|my|your|his|her|our|their|its?|this|that|these|those|not|no|none|never|nothing|nobody|some\w*|any\w*
      | every\w*|all|both|one|two|same|what|whatever|where|why|how|who|when|which|i|you|we|they|and|but|or|if|because
      | in|on|at|of|for|from|with|without|to|by|as|about|under|over|behind|inside|like|up|out|off|only|also|often|again
      | too|so|very|quite|pretty|rather|super|way|kinda|kind|sort|much|more|most|less|far|almost|already|just
      | long|longer|short|shorter|strong|stronger|weak|weaker|good|better|best|bad|worse|terrible|awful|great|fine|ok
      | okay|easy|easier|hard|harder|difficult|simple|complex|safe|safer|secure|insecure|unique|different|random|old
      | new|wrong|incorrect|invalid|private|personal|secret|top|mine|important|impossible|dumb|stupid|silly|funny|due
      | lost|gone|kept|written|forgotten|hidden|stolen|known|unknown|made|built|set|reset|similar|obvious|necessary
      | overrated|useless|gibberish|nonsense|yes|still|always|now|\w{3,}(?:able|ible)|\w{2,}(?:ly|ed|ing)(?=[ ]\w)
      | annoying|embarrassing|boring|missing|eight|ten|twelve|sixteen|twenty|thirty|case-\w+|(?:lower|upper)case
      | (?:four|five|six|seven|nine)(?=[ -](?:digit|char|letter|word))
      | alphanumeric|(?:hack|leak|expir|chang|encrypt|sav|stor|compromis|complicat|generat|protect|requir|updat)ed
    )(?![\w@#$%^&+])
""")
_CJK_WORD = lazy(rf"""
    (?! 我|你|他|她|什[么麼]|啥|多少|一(?![一二三四五六七八九零]{{3}})|很|不|最|用|由|在|[随隨]|生日|秘密|[机機]密|保密
      |[这這那]|[个個]|自|同|[错錯]
      |[手电電]|.{{1,3}}位
      | ひみつ|ないしょ|ランダム|バラバラ|ばらばら|おなじ|シンプル|むずかし|ながい|だいじ|たいせつ )
    (?: (?:(?<=是)|(?<=:))[{HAN}]{{3,8}}(?<![的了吗嗎呢])(?:$|[,.!。]) | [{KANA}]{{3,12}}(?<!い)(?:です|だよ)
      | (?:(?<=答案是)|(?<=答えは))[^\s,。]{{2}} )
""")

_CODE = r"""
    (?<![\w$]) [a-z]?\d(?:[ -]?\d){3,11}+ (?![\d%]|[ ]?(?:年|円|元|years?|times|pins|xp|points|gold|coins))
    | (?:(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)\b[ ,-]{0,2}){4} | [〇零一二三四五六七八九]{4}
"""
_LOCK = r"(?:door|alarm|gate|garage|safe|lock|locker|padlock|keypad|lockbox)"
_DEVICE = r"(?:i?phone|ipad|tablet|laptop|pc|computer|door)"
_OTHER_SECRETS = {
    "secret-card": lazy(rf"""
        (?: \b(?:cv[vc]2?|ccv) | card[ ]security[ ]code | digits[ ]on[ ]the[ ]back | 安全[码碼] | 背面末?[三3][码碼位]
          | セキュリティー?コード )
        {_SAID} \d{{3,4}}\b
    """),
    "secret-password": lazy(rf"""
        (?: \b(?: (?:my|bank|atm|card|debit|phone|sim)[ ]pin | puk(?:[ ]code)?
                | pin(?=[ ]?[:=\#]|[ ](?:is|was|for|to)\b|[ ]\d{{4,6}}\W*$|[^ -~])
                | pin[ ]?(?:code|number|[码碼]|コード|番号)
                | (?:2fa|mfa|backup|recovery|verification|security|unlock|login|guard|auth)[ ]codes? | pass[ ]?code
                | otp | {_LOCK}[ ](?:codes?|combo|combination) | screen[ ]lock
                | (?:{_DEVICE}[ ]unlocks|unlock[ ]my[ ]{_DEVICE})[ ]with
                | (?:code|combo|combination)[ ](?:to|for)[ ](?:my|the|our)[ ](?:\w{{1,12}}[ ])?{_LOCK} )
          | 暗[証唱](?:番号)? | (?:パス|ピン|認証|確認|リカバリー|バックアップ|ワンタイム|解除)コード
          | (?:オートロック|金庫|鍵|解除|解錠)の?番号 | (?:スマホ|画面|携帯)の?ロック
          | (?:[验驗][证證]|解[锁鎖]|恢复|復原|[备備]用)[码碼]
          | (?:[门門][锁鎖禁]|[锁鎖]屏|保[险險][箱柜櫃])(?:[号號]?[码碼])? )
        {_SAID} {_ASIDE} ["'“「\#]? (?: {_CODE} | (?=[a-z-]{{0,8}}\d)[a-z\d]{{4,5}}-[a-z\d]{{4,5}}\b )
        | \b\d{{4,8}}[ ]is[ ]my[ ](?:\w{{1,12}}[ ])?(?:pin|passcode)\b
    """),
    "secret-private-key": lazy(rf"""
        (?: (?:seed|recovery|secret|backup|wallet)[ ](?:phrase|words|seed) | mnemonic(?:[ ]phrase)? | 助[记記][词詞]
          | (?:シード|リカバリー)フレーズ )
        {_SAID} ["'“「]? (?:(?:\d\d?[.)][ ]?)?(?!(?:the|and|for|with|was)\b)[a-z]{{3,8}}\b[,\s]{{0,2}}){{12}}
        | (?:(?:private|priv|wallet|eth|btc|sol)[ _-]?key|私[钥鑰]|私密金鑰|秘密鍵)
          {_SAID} ["'“「]? (?=[\w+/]{{0,30}}\d)[\w+/=-]{{20}}
    """),
    "secret-key": lazy(rf"""
        (?: (?:api|access|secret|auth|license|licence|product|stream|ssh|my)[ _-]?key
          | (?<![a-z])(?<!public[ ])(?<!pgp[ ])(?<!gpg[ ])key(?=[ ]?[:=是は]|[ ]is\b|[ ][a-z\d]{{24}})
          | token(?:_v\d)? | secret | sess(?:data|ion[ _]?id) | cookie(?=[:=]|[ ]is\b)
          | 密[钥鑰] | 金鑰 | 令牌 | 權杖 | (?:api[ ]?|アクセス|暗号化?|ライセンス)キー | トークン | シークレット )
        {_SAID} ["'“「]? (?!0x[0-9a-f]{{40}}\b|\w{{1,20}}\.\w{{2,6}}/)
        (?: (?=[\w.+/-]{{0,30}}\d)(?=[\d.+/_-]{{0,30}}[a-z])(?:[\w.+/=-]{{16}}|[a-z\d]{{12}}) | [a-z]{{24}} )
        | (?<![\w.-])(?=[a-z._-]{{0,30}}+\d)[\w.-]{{20,200}}+[ ]is[ ]my[ ](?:\w{{1,12}}[ ])?(?:key|token)\b
    """),
}


def find_stated(text: str) -> str | None:
    """The reason to refuse plain text that names a secret and gives it."""
    text = text.lower()
    if not _HINT().search(text):
        return None
    if _states_password(text) or _BESIDE_ACCOUNT().search(text):
        return "secret-password"
    return next((reason for reason, stated in _OTHER_SECRETS.items() if stated().search(text)), None)


def states_quoted_password(text: str) -> bool:
    """The part of `find_stated` that heeds quotes, for a second look at text whose Markdown became quotes."""
    return _gives_credential(text.lower(), _SAID_LOOSELY)


def _states_password(text: str) -> bool:
    """After "password is", anything but a description counts. After looser wording, it must look like a password."""
    return any(map(_is_no_description, _SAID_OUTRIGHT().finditer(text))) or _gives_credential(text, _SAID_LOOSELY)


def _gives_credential(text: str, wordings: Iterable[Lazy]) -> bool:
    return any(_is_credential(found["value"]) for wording in wordings for found in wording().finditer(text))


def _is_no_description(found: re.Match[str]) -> bool:
    value = found["value"]
    word = _FIRST_WORD().match(value)
    if word is None:
        return bool(_CJK_WORD().match(found.string, found.start("value")))
    bare = word[0].strip(_PUNCTUATION)
    return len(bare) > 2 and not (_DESCRIPTION().match(value) or _NOT_A_CREDENTIAL().match(bare))


def _is_credential(value: str) -> bool:
    bare = value.strip(_PUNCTUATION)
    return bool(_QUOTED().match(value) or _CREDENTIAL().match(bare)) and not _NOT_A_CREDENTIAL().match(bare)
