"""Compiling a language from its files, whose notation privmem/text/README.md describes, and choosing one for a text."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache, partial
from typing import Final

import msgspec

from privmem.merge.judges.rules.claims import STYLES
from privmem.merge.judges.rules.lexicon import Lexeme, Lexicon
from privmem.merge.judges.rules.spelling import unspaced
from privmem.text import load
from privmem.text.markers import without_captures
from privmem.text.scripts import HAN, KANA
from privmem.text.words import simplified

_NOTATION: Final = r"(?<!\(\?)<([!\w+]+)(?:([=:])((?:\(\?<|[^<>])*))?>|«|@([a-z_]+)"
_REMEMBERED_SELECTIONS: Final = 512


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
    on_styles: bool = False
    """Or else a word for a tone, a length or the like."""
    without_subject: list[str] = []
    with_subject: list[str] = []
    patterns: list[str] = []


class _File(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    spaced: bool
    verb_comes_last: bool
    copula: str
    respell: dict[str, str]
    repairs: list[tuple[str, str]]
    macros: dict[str, str]
    as_typed: dict[str, str]
    grammar: dict[str, str]
    rules: dict[str, _Group]


class LanguageRules:
    """The compiled form of one language file, whose comments say what each expression is for."""

    def __init__(self, name: str) -> None:
        # The files are in ordinary spelling. All but what meets the text as typed is folded as texts are.
        fold = str if name == "en" else simplified
        typed = msgspec.convert(load(f"{name}/rules", lambda source: source.replace("@han", HAN)), _File)
        file = msgspec.convert(load(f"{name}/rules", lambda source: fold(source).replace("@han", HAN)), _File)
        self.name, self.spaced, self.verb_comes_last = name, file.spaced, file.verb_comes_last
        self.copula, self.repairs = file.copula, typed.repairs
        self.lexicon = Lexicon(load(f"{name}/words", fold), load("places", fold), spaced=file.spaced)
        self._respellings = file.respell
        self._rewrites = [] if file.spaced else [(re.compile(old), new) for old, new in file.respell.items()]

        def as_typed(key: str) -> re.Pattern[str]:
            return re.compile(_expand(typed.as_typed.get(key, "(?!)"), typed.macros), re.IGNORECASE)

        def grammar(key: str) -> re.Pattern[str]:
            return re.compile(_expand(file.grammar.get(key, "(?!)"), file.macros))

        self.joint, self.run_on, self.short_copula = as_typed("joint"), as_typed("run_on"), as_typed("short_copula")
        self.list_verb, self.verbless = as_typed("list_verb"), as_typed("verbless")
        self.head, self.aside, self.other = grammar("head"), grammar("aside"), grammar("other")
        self.denial, self.change, self.addition = grammar("denial"), grammar("change"), grammar("addition")
        self.unreal, self.frame, self.report = grammar("unreal"), grammar("frame"), grammar("report")
        self.opener, self.dependent, self.comment = grammar("opener"), grammar("dependent"), grammar("comment")
        self.pronoun, self.governing, self.request = grammar("pronoun"), grammar("governing"), grammar("request")
        self.afterthought, self.favour, self.anecdote = grammar("afterthought"), grammar("favour"), grammar("anecdote")
        self.own, self.elided, self.someone = grammar("own"), grammar("elided"), grammar("someone")
        self.relative, self.unfinished, self.scene = grammar("relative"), grammar("unfinished"), grammar("scene")
        self.bare_name, self.verb_form, self.pair = grammar("bare_name"), grammar("verb_form"), grammar("pair")
        self.separator, self.count, self._numeral = grammar("separator"), grammar("count"), grammar("numeral")
        self._to_digits = _english_digits() if file.spaced else partial(self._numeral.sub, _han_digits())

        self._groups: list[list[Pattern]] = []
        self._triggers: dict[str, int] = {}
        """The groups that each word calls for, one bit a group."""
        for number, group in enumerate(file.rules.values()):
            sources = ((False, group.without_subject), (True, group.with_subject), (None, group.patterns))
            self._groups.append([Pattern(p, file.macros, has_subject=has) for has, listed in sources for p in listed])
            for trigger in self.lexicon.openings(STYLES) if group.on_styles else group.on.split() or [""]:
                self._triggers[trigger] = self._triggers.get(trigger, 0) | 1 << number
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
        groups = self._triggers[""]
        for unit in self._triggers.keys() & (predicate.replace(",", " ,").split() if self.spaced else predicate):
            groups |= self._triggers[unit]
        return self._patterns_in(groups, has_subject)

    def words(self, phrase: str, *, stemmed: bool = True) -> list[Lexeme]:
        return self.lexicon.words(self.with_digits(phrase), stemmed=stemmed)

    def with_digits(self, phrase: str) -> str:
        return self._to_digits(phrase) if self._numeral.search(phrase) else phrase

    def compile_all(self) -> None:
        for group in self._groups:
            for pattern in group:
                _ = pattern.compiled


language = cache(LanguageRules)


def languages_of(text: str) -> tuple[str, ...]:
    """The likeliest first. Any other language is given to English, whose patterns then find nothing in it."""
    if text.isascii():
        return ("en",)
    if re.search(f"[{KANA}\uff66-\uff9d]", text):
        likely: tuple[str, ...] = ("ja", "zh") if _telltale("zh").match(text) else ("ja",)
    elif re.search(f"[{HAN}]", text):
        likely = ("ja", "zh") if _telltale("ja").search(text) else ("zh", "ja")
    else:
        return ("en",)
    return ("en", *likely) if _telltale("en").match(text) else likely


@cache
def _telltale(name: str) -> re.Pattern[str]:
    return re.compile(load(f"{name}/markers")["telltale"], re.IGNORECASE)


def _english_digits() -> Callable[[str], str]:
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    return lambda phrase: str(alpha2digit(phrase.encode(errors="replace").decode(), "en", threshold=0))


def _han_digits() -> Callable[[re.Match[str]], str]:
    from kanjize import kanji2number

    return lambda numeral: str(kanji2number(numeral[0].replace("两", "二")))
