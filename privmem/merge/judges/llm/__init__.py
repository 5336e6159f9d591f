"""The judge that is a language model. Importing this loads pydantic-ai."""

from privmem.merge.judges.llm.judge import Merger

__all__ = ["Merger"]
