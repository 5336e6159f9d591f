"""Keys and tokens that their issuers gave a shape of their own."""

from privmem.screen.patterns import lazy

_LONG_WORD = lazy(r"[!-~]{20}")
_PRIVATE_KEY_HEADER = lazy(r"BEGIN[ ](?:[A-Z0-9]{1,12}[ ]){0,2}PRIVATE[ ]KEY|PuTTY-User-Key-File-")
_SHAPES = {
    "secret-discord-token": lazy(r"""
        (?<![A-Za-z0-9]) (?: [MNO][\w-]{22,27} \. [\w-]{4,7} \. [\w-]{25} | mfa\.[\w-]{60} )
        | discord(?:app)?\.com/api/(?:v\d\d?/)?webhooks/\d{15,20}/[\w-]{30}
    """),
    "secret-private-key": lazy(r"""
        AGE-SECRET-KEY-1[0-9A-Z]{50} | b3BlbnNzaC1rZXktdjE                      # age, OpenSSH without its header
        | \b(?: [xyz]prv[1-9A-HJ-NP-Za-km-z]{100} | nsec1[a-z0-9]{58}           # wallets, Nostr
              | (?:5[HJK]|[KL][1-9w-z][1-9A-HJ-NP-Za-km-z])[1-9A-HJ-NP-Za-km-z]{49}\b )
    """),
    "secret-key": lazy(r"""
        (?<![A-Za-z0-9]) (?:
            sk-(?:proj|ant|svcacct|admin|or)-[\w-]{16} | sk-[A-Za-z0-9]{17}     # OpenAI, Anthropic, OpenRouter
            | (?:gsk_|xai-|pplx-|hf_|r8_|npm_|whsec_|shp(?:at|ss|ca)_|do[por]_v1_|lin_api_|ntn_|privmem_)[A-Za-z0-9]{24}
            | (?:nvapi-|tvly-(?:dev-)?|sbp_|hv[sb]\.|ATATT3|figd_|PMAK-|glsa_|pcsk_|csk-|sk_|sq0(?:atp|csp)-|tskey-)
              (?=[\w-]{0,40}\d)[\w-]{22}
            | RGAPI-[0-9a-f-]{36} | live_\d{6,12}_[A-Za-z0-9]{24} | dapi[0-9a-f]{32}    # Riot, Twitch, Databricks
            | A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4}                              # 1Password
            | [sr]k_(?:live|test)_[A-Za-z0-9]{16}                               # Stripe
            | gh[pousr]_[A-Za-z0-9]{20} | github_pat_\w{22} | glpat-[\w-]{18}
            | (?:AKIA|ASIA)[A-Z0-9]{16}\b | LTAI[A-Za-z0-9]{16} | AKID[A-Za-z0-9]{32}   # AWS, Alibaba, Tencent
            | AIza[\w-]{30} | ya29\.[\w-]{30} | GOCSPX-[\w-]{24}                # Google
            | xox[abeprs]-\d[\w-]{10} | xapp-\d-[\w-]{20} | hooks\.slack\.com/services/T\w{6,12}/B\w{6,12}/\w{20}
            | pypi-AgE[\w-]{40} | dckr_pat_[\w-]{24} | SG\.[\w-]{20,24}\.[\w-]{40} | SK[0-9a-f]{32}\b
            | \d{8,10}:AA[\w-]{30} | oauth:[a-z0-9]{30}                         # Telegram, Twitch
            | (?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8}                  # JSON Web Token
            | Bearer[ ](?=[\w.~+/-]{0,40}\d)[\w.~+/-]{20}
        )
        | AccountKey=[A-Za-z0-9+/]{40} | WARNING:-DO-NOT-SHARE-THIS             # Azure, Roblox
    """),
    "secret-password": lazy(r"://[^\s:/@]{0,64}:[^\s/@]{3,128}@\w | otpauth://"),
}


def find_key(text: str) -> str | None:
    """The reason to refuse plain text that holds a key or token, or a link with a password in it."""
    if _PRIVATE_KEY_HEADER().search(text):
        return "secret-private-key"
    if len(text) < 20 or not _LONG_WORD().search(text):
        return None
    return next((reason for reason, shape in _SHAPES.items() if shape().search(text)), None)
