"""Text in any script, and all that privmem knows of a language: one folder of TOML files for each."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

LANGUAGES: Final = ("en", "zh", "ja")
"""Those that have rules and word lists."""
MARKED_LANGUAGES: Final = (*LANGUAGES, "ko", "es", "pt", "de", "fr", "ru")
"""Those that have markers."""
SEARCHED_LANGUAGES: Final = (*MARKED_LANGUAGES, "it", "nl", "sv", "pl", "tr", "id", "el", "ar", "hi")
"""Those that have a `search.toml`."""


def load(name: str, respell: Callable[[str], str] = str) -> dict[str, Any]:
    """A file such as "en/rules". It is written in ordinary spelling, and `respell` folds it as texts are folded."""
    return tomllib.loads(respell((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8")))
