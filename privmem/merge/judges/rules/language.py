"""Compiling a language from its files, whose notation docs/rules.md describes, and choosing one for a text."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache, partial
from typing import Any, Final

import msgspec

from privmem.merge.judges.rules.lexicon import Lexicon, Word, place_classes
from privmem.merge.judges.rules.spelling import unspaced
from privmem.text import LANGUAGES, load
from privmem.text.markers import without_captures
from privmem.text.scripts import HAN, KANA
from privmem.text.words import simplified

_NOTATION: Final = r"(?<!\(\?)<([!\w+]+)(?:([=:])((?:\(\?<|[^<>])*))?>|«|@([a-z_]+)"
_REMEMBERED_SELECTIONS: Final = 512
_AS_TYPED: Final = ("joint", "run_on", "list_verb", "verbless", "personal", "typed_number")
_OPTIONAL: Final = (
    "anecdote", "prohibition", "run_on", "relative", "own", "elided", "third_person", "plural_subject", "personal",
    "bare_name", "someone", "list_verb", "verbless", "typed_number", "verb_form", "career", "ordinal", "plural",
    "unfinished", "scene",
)  # fmt: skip


class Slot(msgspec.Struct, frozen=True):
    names: tuple[str, ...]
    """The attribute that it fills, then any that it implies; or the name of a detail or a flag."""
    constant: str | None = None


def _expand(source: str, macros: Mapping[str, str]) -> str:
    """Write out each `@macro`, and make plain brackets capture nothing."""
    source = re.sub(r"@([a-z_]+)", lambda macro: f"(?:{_expand(macros[macro[1]], macros)})", source)
    return without_captures(re.sub(r"\n *", "", source))


class Pattern:
    """One way to say something. It is compiled when a clause first needs it."""

    def __init__(self, source: str, macros: Mapping[str, str], *, has_subject: bool | None) -> None:
        self.has_subject = has_subject
        """Whether the clause must name its subject, must not, or (`None`) may do either."""
        self._source = source
        self._macros = macros

    @cached_property
    def compiled(self) -> tuple[re.Pattern[str], list[Slot]]:
        """The expression, and the slot of each of its groups in order."""
        slots: list[Slot] = []

        def group(notation: re.Match[str]) -> str:
            names, sign, body, macro = notation.groups()
            if macro:
                return f"(?:{write_out(self._macros[macro])})"
            slots.append(Slot(tuple((names or "cut").split("+")), body if sign == ":" else None))
            opening = f"(?P<slot{len(slots)}>"
            if names is None:
                return opening
            if sign == ":" or names.isupper():
                return f"{opening})"
            return f"{opening}{body or '@phrase'})"

        def write_out(source: str) -> str:
            return re.sub(_NOTATION, group, source).replace("»", ")")

        return re.compile(_expand(write_out(self._source), self._macros)), slots


class _Group(msgspec.Struct, forbid_unknown_fields=True):
    """Patterns that are tried only on a clause that holds one of the words (or characters) in `on`."""

    on: str = ""
    without_subject: list[str] = []
    with_subject: list[str] = []
    patterns: list[str] = []


class _File(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    spaced: bool
    verb_comes_last: bool
    copula: str
    reported_subject: str = ""
    respell: dict[str, str]
    repairs: list[tuple[str, str]]
    macros: dict[str, str]
    grammar: dict[str, str]
    rules: dict[str, _Group]


class Language:
    """The compiled form of one language file, whose comments say what each expression is for."""

    def __init__(self, name: str) -> None:
        file = msgspec.convert(_load(f"{name}/rules", folded=name != "en"), _File)
        self.name = name
        self.spaced = file.spaced
        self.verb_comes_last = file.verb_comes_last
        self.copula = file.copula
        self.reported_subject = file.reported_subject
        self.repairs = file.repairs
        self._read_grammar(file)
        self._read_rules(file)
        places = _load("places", folded=name != "en")
        words = _load(f"{name}/words", folded=name != "en")
        self.lexicon = Lexicon([*words.items(), *place_classes(places)], spaced=file.spaced)
        self._respellings = file.respell
        self._rewrites = [] if file.spaced else [(re.compile(old), new) for old, new in file.respell.items()]
        self._to_digits = _english_digits() if file.spaced else partial(self._numeral.sub, _han_digits())

    def _read_grammar(self, file: _File) -> None:
        grammar = dict.fromkeys(_OPTIONAL, "(?!)") | file.grammar

        def compiled(key: str, flags: int = 0) -> re.Pattern[str]:
            return re.compile(_expand(grammar[key], file.macros), flags)

        self.joint = compiled("joint", re.IGNORECASE)
        self.short_copula = compiled("short_copula", re.IGNORECASE)
        self.head, self.aside, self.other = compiled("head"), compiled("aside"), compiled("other")
        self.denial, self.change, self.addition = compiled("denial"), compiled("change"), compiled("addition")
        self.unreal, self.frame, self.report = compiled("unreal"), compiled("frame"), compiled("report")
        self.opener, self.dependent = compiled("opener"), compiled("dependent")
        self.comment, self.pronoun = compiled("comment"), compiled("pronoun")
        self.governing, self.request = compiled("governing"), compiled("request")
        self.afterthought, self.favour = compiled("afterthought"), compiled("favour")
        self.anecdote, self.prohibition = compiled("anecdote"), compiled("prohibition")
        self.run_on, self.relative = compiled("run_on", re.IGNORECASE), compiled("relative")
        self.own, self.elided, self.someone = compiled("own"), compiled("elided"), compiled("someone")
        self.third_person, self.plural_subject = compiled("third_person"), compiled("plural_subject")
        self.personal, self.bare_name = compiled("personal", re.IGNORECASE), compiled("bare_name")
        self.list_verb, self.verbless = compiled("list_verb", re.IGNORECASE), compiled("verbless", re.IGNORECASE)
        self.typed_number, self.verb_form = compiled("typed_number"), compiled("verb_form")
        self.career, self.ordinal, self.plural = compiled("career"), compiled("ordinal"), compiled("plural")
        self.unfinished, self.scene = compiled("unfinished"), compiled("scene")
        self.separator, self.count, self._numeral = compiled("separator"), compiled("count"), compiled("numeral")

    def _read_rules(self, file: _File) -> None:
        self._groups: list[list[Pattern]] = []
        self._triggers: dict[str, int] = {}
        """The groups that each word calls for, one bit a group."""
        for number, group in enumerate(file.rules.values()):
            sources = ((False, group.without_subject), (True, group.with_subject), (None, group.patterns))
            self._groups.append([Pattern(p, file.macros, has_subject=has) for has, listed in sources for p in listed])
            for trigger in group.on.split() or [""]:
                for unit in (trigger, f"{trigger},") if trigger else ("",):
                    self._triggers[unit] = self._triggers.get(unit, 0) | 1 << number
        self._patterns_in = lru_cache(_REMEMBERED_SELECTIONS)(self._select)

    def _select(self, groups: int, has_subject: bool) -> list[Pattern]:
        chosen = [group for number, group in enumerate(self._groups) if groups >> number & 1]
        return [pattern for group in chosen for pattern in group if pattern.has_subject in (None, has_subject)]

    def respell(self, tidied: str) -> str:
        """One spelling for each contraction and variant, so that patterns need list only that one."""
        if self.spaced:
            words = tidied.split()
            return " ".join(map(self._respellings.get, words, words))
        tidied = unspaced(tidied)
        for old, new in self._rewrites:
            tidied = old.sub(new, tidied)
        return tidied

    def patterns_for(self, predicate: str, has_subject: bool) -> list[Pattern]:
        """The patterns that may match, in the file's order."""
        triggers = self._triggers
        groups = triggers[""] | triggers.get(",", 0) if "," in predicate else triggers[""]
        for unit in predicate.split() if self.spaced else predicate:
            if unit in triggers:
                groups |= triggers[unit]
        return self._patterns_in(groups, has_subject)

    def words(self, phrase: str, *, stemmed: bool = True) -> list[Word]:
        return self.lexicon.words(self.with_digits(phrase), stemmed=stemmed)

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
        telltales = {name: re.compile(load(f"{name}/markers")["telltale"], re.IGNORECASE) for name in LANGUAGES}
        self.english_start, self.chinese_start, self.japanese_word = telltales["en"], telltales["zh"], telltales["ja"]


_scripts = cache(_Scripts)


def _load(name: str, *, folded: bool) -> dict[str, Any]:
    if not folded:
        return load(name)
    file = load(name, lambda source: simplified(source).replace("@han", HAN))
    if "grammar" in file:  # These work on the member's own text.
        as_written = load(name, lambda source: source.replace("@han", HAN))
        file["repairs"] = as_written["repairs"]
        file["grammar"] |= {key: source for key, source in as_written["grammar"].items() if key in _AS_TYPED}
    return file


def _english_digits() -> Callable[[str], str]:
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    return lambda phrase: str(alpha2digit(phrase.encode(errors="replace").decode(), "en", threshold=0))


def _han_digits() -> Callable[[re.Match[str]], str]:
    from kanjize import kanji2number

    return lambda numeral: str(kanji2number(numeral[0].replace("两", "二")))
