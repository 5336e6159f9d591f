"""Merging with a language model: the model proposes, and code decides. Importing this loads pydantic-ai."""

from privmem.merge.agent.merger import Merger

__all__ = ["Merger"]
