"""Merging with a language model: the model proposes, and code decides. Importing this loads pydantic-ai."""

from privmem.merge.judges.llm.merger import Merger

__all__ = ["Merger"]
