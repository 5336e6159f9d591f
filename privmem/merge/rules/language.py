"""Loading a language from its file, and choosing the languages that a text may be in."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, Final

import msgspec

from privmem.folding import fold
from privmem.merge.rules.lexicon import Lexicon, Word, place_classes
from privmem.merge.rules.patterns import Pattern, expand
from privmem.merge.rules.spelling import HAN, KANA, unspaced

LANGUAGES: Final = ("en", "zh", "ja")


class _Group(msgspec.Struct, forbid_unknown_fields=True):
    """Patterns that are tried only on a clause that holds one of the words (or characters) in `on`."""

    on: str = ""
    without_subject: list[str] = []
    with_subject: list[str] = []
    patterns: list[str] = []


class _File(msgspec.Struct, forbid_unknown_fields=True):
    spaced: bool
    verb_comes_last: bool
    copula: str
    respell: dict[str, str]
    repairs: list[tuple[str, str]]
    macros: dict[str, str]
    grammar: dict[str, str]
    rules: dict[str, _Group]
    words: dict[str, str]


class Language:
    """The compiled form of one language file, whose comments say what each expression is for."""

    def __init__(self, name: str) -> None:
        file = msgspec.convert(_load(name, folded=name != "en"), _File)
        self.name = name
        self.spaced = file.spaced
        self.verb_comes_last = file.verb_comes_last
        self.copula = file.copula
        self.repairs = file.repairs
        self._read_grammar(file)
        self._read_rules(file)
        places = _load("places", folded=name != "en")
        self.lexicon = Lexicon([*file.words.items(), *place_classes(places)], spaced=file.spaced)
        self._respellings = file.respell
        self._rewrites = [] if file.spaced else [(re.compile(old), new) for old, new in file.respell.items()]
        self._to_digits = _english_digits() if file.spaced else partial(self._numeral.sub, _han_digits())

    def _read_grammar(self, file: _File) -> None:
        def compiled(key: str, flags: int = 0) -> re.Pattern[str]:
            return re.compile(expand(file.grammar[key], file.macros), flags)

        self.joint = compiled("joint", re.IGNORECASE)
        self.short_copula = compiled("short_copula", re.IGNORECASE)
        self.head, self.aside, self.other = compiled("head"), compiled("aside"), compiled("other")
        self.denial, self.change, self.addition = compiled("denial"), compiled("change"), compiled("addition")
        self.unreal, self.frame, self.report = compiled("unreal"), compiled("frame"), compiled("report")
        self.opener, self.dependent = compiled("opener"), compiled("dependent")
        self.comment, self.pronoun = compiled("comment"), compiled("pronoun")
        self.governing, self.request = compiled("governing"), compiled("request")
        self.afterthought, self.favour = compiled("afterthought"), compiled("favour")
        self.separator, self.count, self._numeral = compiled("separator"), compiled("count"), compiled("numeral")

    def _read_rules(self, file: _File) -> None:
        self._groups: list[list[Pattern]] = []
        self._triggers: dict[str, list[int]] = {}
        for number, group in enumerate(file.rules.values()):
            sources = ((False, group.without_subject), (True, group.with_subject), (None, group.patterns))
            self._groups.append([Pattern(p, file.macros, has_subject=has) for has, listed in sources for p in listed])
            for trigger in group.on.split() or [""]:
                self._triggers.setdefault(trigger, []).append(number)

    def respell(self, tidied: str) -> str:
        """One spelling for each contraction and variant, so that patterns need list only that one."""
        if self.spaced:
            return " ".join([self._respellings.get(word, word) for word in tidied.split()])
        tidied = unspaced(tidied)
        for old, new in self._rewrites:
            tidied = old.sub(new, tidied)
        return tidied

    def patterns_for(self, predicate: str) -> Iterable[Pattern]:
        """The patterns that may match, in the file's order."""
        triggers = self._triggers
        numbers = set(triggers[""])
        for unit in triggers.keys() & (predicate.replace(",", " ,").split() if self.spaced else predicate):
            numbers.update(triggers[unit])
        return [pattern for number in sorted(numbers) for pattern in self._groups[number]]

    def words(self, phrase: str) -> list[Word]:
        return self.lexicon.words(self.with_digits(phrase))

    def with_digits(self, phrase: str) -> str:
        return self._to_digits(phrase) if self._numeral.search(phrase) else phrase

    def compile_all(self) -> int:
        """Compile every pattern now, and count them."""
        return len([pattern.compiled for group in self._groups for pattern in group])


language = cache(Language)


def languages_of(text: str) -> tuple[str, ...]:
    """The likeliest first. Any other language is given to English, whose patterns then find nothing in it."""
    if text.isascii():
        return ("en",)
    scripts = _scripts()
    if scripts.kana.search(text):
        likely: tuple[str, ...] = ("ja", "zh") if scripts.chinese_start.match(text) else ("ja",)
    elif scripts.han.search(text):
        likely = ("ja", "zh") if scripts.japanese_word.search(text) else ("zh", "ja")
    else:
        return ("en",)
    return ("en", *likely) if scripts.english_start.match(text) else likely


class _Scripts:
    def __init__(self) -> None:
        self.kana = re.compile(f"[{KANA}\uff66-\uff9d]")
        self.han = re.compile(f"[{HAN}]")
        self.japanese_word = re.compile("名前|誕生日|県|(?<![现現])在住(?!在)")
        self.chinese_start = re.compile("[我叫請请]")
        self.english_start = re.compile(r"\W{0,9}(?:i|im|my|user|the|please|call|do|don)\b['’ ][a-z]", re.IGNORECASE)


_scripts = cache(_Scripts)


def _load(name: str, *, folded: bool) -> dict[str, Any]:
    """Read a file. It is written in ordinary spelling, and folded here as the texts that it must match are."""
    source = (Path(__file__).parent / "languages" / f"{name}.toml").read_text(encoding="utf-8")
    if not folded:
        return tomllib.loads(source)
    as_written = tomllib.loads(source)
    file = tomllib.loads(re.sub(f"[{HAN}]+", lambda run: fold(run[0]), source))
    if "grammar" in file:  # These two work on the member's own text.
        file["repairs"], file["grammar"]["joint"] = as_written["repairs"], as_written["grammar"]["joint"]
    return file


def _english_digits() -> Callable[[str], str]:
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    return lambda phrase: str(alpha2digit(phrase.encode(errors="replace").decode(), "en", threshold=0))


def _han_digits() -> Callable[[re.Match[str]], str]:
    from kanjize import kanji2number

    return lambda numeral: str(kanji2number(numeral[0].replace("两", "二")))
