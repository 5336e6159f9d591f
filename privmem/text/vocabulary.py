"""What each language's `search.toml` lists: words that say nothing, irregular forms, and synonyms."""

from functools import cache

from privmem.text import LANGUAGES, load
from privmem.text.en.inflection import lemma
from privmem.text.words import fold, stem, units, unpunctuated


class Vocabulary:
    def __init__(self) -> None:
        files = [load(f"{language}/search") for language in LANGUAGES]

        def groups(key: str) -> list[list[str]]:
            return [group.split() for file in files if key in file for group in file[key].split(",")]

        self.empty = frozenset[str]().union(*groups("empty"))
        self.faint = self.empty.union(*groups("faint"))
        self.base_forms = {form: base for base, *forms in groups("irregular") for form in forms}
        self.synonyms = {
            term: [f" {other} " if other.isascii() else other for other in group]
            for group in map(stem, groups("synonyms"))
            for term in group
        }


vocabulary = cache(Vocabulary)


def words_said(text: str) -> set[str]:
    """The words that a text cannot do without, in any language, for telling whether another text holds them all."""
    words = {unit for unit in units(unpunctuated(fold(text))) if unit[0].isalnum()} - vocabulary().empty
    return {lemma(word) if word.isascii() else word for word in words}
