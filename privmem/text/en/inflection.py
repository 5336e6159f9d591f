"""The forms of an English word. Every language names its known words in English, so all of them need these."""

import re

from privmem.text.words import stem

_ENDING = re.compile(r"[eyi]?(?:s|es|e?d)?|[ey]?ing|(?<=(.))\1(?:ing|ed)")


def lemma(word: str) -> str:
    """What a folded word shares with its plural and tenses alone. A stem would make "anime" and "animals" one."""
    if not word.endswith(("e", "y", "s", "ed", "ing")):
        return word
    (root,) = stem([word])
    shared = len(root) if word.startswith(root) else len(root) - 1
    return root if _ENDING.fullmatch(word, shared) else word.removesuffix("s")


def forms_in_s(noun: str) -> list[str]:
    """The plural, and the possessive as it is once its apostrophe has gone."""
    if noun.endswith("y") and not noun.endswith(("ay", "ey", "oy", "uy")):
        return [f"{noun[:-1]}ies", f"{noun}s"]
    return [f"{noun}es" if noun.endswith(("s", "x", "ch", "sh")) else f"{noun}s"]
