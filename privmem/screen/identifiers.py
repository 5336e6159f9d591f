"""National id and bank account numbers: known by their shape and checksum, or by what the text calls them."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module

from privmem.screen.patterns import DATE, lazy

# Shapes that stand out with no label, by the python-stdnum module that checks them. Bare runs of 9 to 13 digits are
# left to their labels: a checksum alone would refuse one friend code or phone number in ten.
_CHECKED_SHAPES = {
    "us.ssn": r"\d{3}-\d\d-\d{4} | \d{3}[ ]\d\d[ ]\d{4}",
    "us.itin": r"9\d\d-\d\d-\d{4}",
    "cn.ric": r"\d{6}[ -]?(?:19|20)\d\d[ -]?[01]\d[0-3]\d[ -]?\d{3}[\dX]",
    "kr.rrn": r"\d{6}-\d{7}",
    "br.cpf": r"\d{3}\.\d{3}\.\d{3}-\d\d",
    "mx.curp": r"[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d",
    "fr.nir": r"[12][ ]?\d\d[ ]?[01]\d[ ]?\d[\dAB][ ]?\d{3}[ ]?\d{3}[ ]?\d\d",
    "es.dni": r"\d{8}-?[A-Z]",
    "es.nie": r"[XYZ]-?\d{7}-?[A-Z]",
    "it.codicefiscale": r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]",
    "fi.hetu": r"\d{6}[-A]\d{3}[A-Y]",
    "th.pin": r"\d-\d{4}-\d{5}-\d\d-\d",
}
_ALONE = r"(?<![A-Z\d+])(?<!\d[ .-])(?:{})(?![A-Z\d]|-\d)"
_SHAPES = {module: lazy(_ALONE.format(shape)) for module, shape in _CHECKED_SHAPES.items()}
_TAIWAN_ID = lazy(_ALONE.format(r"[A-Z][ -]?[1289](?:[ -]?\d){8}"))
_TAIWAN_LETTERS = "ABCDEFGHJKLMNPQRSTUVXYWZIO"  # In the order of their codes, from 10.
_UK_ID = r"""
    (?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] (?:[ ]?\d\d){3} (?:[ ]?[B-D]|A|[ ]A(?![ ][A-Z]))
"""
_HONG_KONG_ID = r"[A-Z]{1,2}\d{6}\([\dA]\)"
_UNCHECKED_SHAPES = lazy(_ALONE.format(f"{_UK_ID}|{_HONG_KONG_ID}"))

# An IBAN has five digits in a row, which spares most look-alikes the checksum.
_IBAN = lazy(r"""
    (?<![A-Z\d]) (?=[A-Z]{2}[ ]?\d\d.{0,24}?\d(?:[\s.-]?\d){4}) (?=([A-Z]{2}[ ]?\d\d(?:[\s.-]?[A-Z\d]){11,30}+))
""")
_NOT_ALPHANUMERIC = lazy(r"[^A-Z\d]")
_IBAN_PART_LENGTH = lazy(r"\d+")

_LABEL = lazy(r"""
    (?P<bank>
        \b(?: IBAN | BANK[ ]ACC(?:OUN)?T | (?:CHECKING|SAVINGS)[ ]ACCOUNT | ROUTING[ ](?:NUMBER|NO) | SORT[ ]CODE
            | ACC(?:OUN)?T[ ](?:NUMBER|NO)[ ](?:AT|WITH) )\b
        | (?:[银銀]行|[邮郵]局|[汇匯收]款|[转轉][账帳])[账帐帳][号號户戶] | 口座番号 | 銀行口座
        | (?:普通|当座)(?:預金|口座)?(?=[ :]?\d{7})
    )
    | \b(?:
        SSN | SS(?=\#) | SOCIAL[ ](?:SECURITY|INSURANCE) | MY[ ]SOCIAL(?=[ ]IS) | ITIN | SIN | MEDICARE
        | NINO | NI[ ](?:NUMBER|NO) | NATIONAL[ ](?:INSURANCE|ID|IDENTITY|IDENTIFICATION) | NHS | PASSPORT
        | (?:ID|IDENTITY)[ ]CARD | (?:GOVERNMENT|RESIDENT|CITIZEN|STATE|TAX|TAXPAYER)[ ](?:ID|IDENTIFICATION)
        | TAX[ ](?:FILE[ ])?NUMBER | TFN | DRIV(?:ER'?S?|ING)[ ]LICEN[CS]E | (?:LICEN[CS]E|DL)(?=[ ]NUMBER)
        | MYNUMBER | MY[ ]NUMBER[ ]CARD | INDIVIDUAL[ ]NUMBER | AADHAA?R | PAN | NRIC | HKID | MYKAD | NIK | KTP
        | PHILSYS | RRN | CPF | CURP | DNI | NIE | NIF | PESEL | BSN | PERSONNUMMER | SNILS | KIMLIK
        | STEUER-?ID | PERSONALAUSWEIS(?:NUMMER)? | CODICE[ ]FISCALE | SÉCURITÉ[ ]SOCIALE
    )\b
    | 身[份分][证證] | [证證]件[号號] | (?:居留|台胞|回[乡鄉]|通行)[证證] | [护護]照 | [驾駕]照
    | [驾駕][驶駛](?:[证證]|執照)
    | 社保 | 健保卡 | 社[会會](?:安全|保障) | 주민(?:등록)?번호
    | マイナ(?:ンバー|(?![ースポ])) | 個人番号 | パスポート | 旅券 | 免許証? | 保険証 | 年金番号 | 在留カード
""")
_CHANGE_OF_SUBJECT = r"\b(?:AND|BUT|MY|PHONE|ID|CODE|BALANCE|FEE)\b | [电電][话話] | 手[机機] | [余餘][额額] | 残高"
_VALUE = r"(?P<value>(?:[A-Z]{1,5}-?|[A-Z]{2}[ ])?\d[A-Z\d]{0,30}+(?:[ ./-]{1,3}\d[A-Z\d]{0,30}+){0,8}+)"
_VALUE_AFTER = lazy(rf"""
    (?: (?:[ ]?(?:NUMBER|NUM|NO\b\.?|CARD|ID\b|字?[号號][码碼]?|カード|の?番号))*+
      | (?:(?!{_CHANGE_OF_SUBJECT})[^\d.;!?。\n]){{0,36}}? (?:\bIS|\bIT'S|:|是|[为為]|は) )
    (?:[ ](?:IS|WAS|IST|ES|EST|É)\b)? [\s:=\#,'"“「(-]{{0,4}} {_VALUE} (?![ ]?(?:[円元块塊%]|DOLLARS|YEN|EUROS))
""")
_VALUE_BEFORE = lazy(rf"(?<![A-Z\d]){_VALUE}(?:[ ]IS[ ]MY[ ]|[ ]?(?:是我的|[がは](?:私|僕|俺)?の?)|[ ]?\()\Z")


def find_identifier(text: str) -> str | None:
    """The reason to refuse plain text, with its links and mentions taken out, that holds such a number."""
    text = text.upper()
    if any(_starts_with_iban(candidate) for candidate in _IBAN().findall(text)):
        return "secret-bank-account"
    for label in _LABEL().finditer(text):
        if _labels_a_number(label):
            return "secret-bank-account" if label["bank"] else "secret-national-id"
    return "secret-national-id" if _holds_id_shape(text) else None


def load_checksums() -> None:
    for module in (*_SHAPES, "iban", "luhn"):
        _checksum(module)


@cache
def _checksum(module: str) -> Callable[[str], bool]:
    is_valid: Callable[[str], bool] = import_module(f"stdnum.{module}").is_valid
    return is_valid


def _holds_id_shape(text: str) -> bool:
    return (
        any(_checksum(module)(_joined(number)) for module, shape in _SHAPES.items() for number in shape().findall(text))
        or any(_is_taiwan_id(_joined(number)) for number in _TAIWAN_ID().findall(text))
        or bool(_UNCHECKED_SHAPES().search(text))
    )


def _joined(number: str) -> str:
    return _NOT_ALPHANUMERIC().sub("", number)


def _is_taiwan_id(number: str) -> bool:
    """python-stdnum has no module for it."""
    digits = f"{_TAIWAN_LETTERS.index(number[0]) + 10}{number[1:]}"
    weights = (1, 9, 8, 7, 6, 5, 4, 3, 2, 1, 1)
    return sum(int(digit) * weight for digit, weight in zip(digits, weights, strict=True)) % 10 == 0


def _starts_with_iban(candidate: str) -> bool:
    """The candidate may run on into the next words, so it is cut to its country's length."""
    from stdnum import iban

    number = _joined(candidate)
    length = _iban_lengths().get(number[:2])
    return length is not None and iban.is_valid(number[:length], check_country=False)


@cache
def _iban_lengths() -> dict[str, int]:
    from stdnum import numdb

    return {
        country: 4 + sum(map(int, _IBAN_PART_LENGTH().findall(details["bban"])))
        for _, country, _, details, _ in numdb.get("iban").prefixes
    }


def _labels_a_number(label: re.Match[str]) -> bool:
    """No checksum is asked of a labelled number: a mistyped one still gives nearly all of it away."""
    text = label.string
    found = _VALUE_AFTER().match(text, label.end()) or _VALUE_BEFORE().search(
        text, max(0, label.start() - 40), label.start()
    )
    if found is None or DATE().fullmatch(found["value"]):
        return False
    digits = sum(map(str.isdigit, found["value"]))
    return digits >= 6 or (digits >= 4 and len(_joined(found["value"])) >= 9)
