"""mem0 on its default local Qdrant, with the LLM taken out and an embedder that costs next to nothing."""

import logging
import os
from contextlib import asynccontextmanager
from pathlib import Path
from zlib import crc32

from benchmarks import corpus

ALL = 1000
DIMENSIONS = 384


class HashedWords:
    def __init__(self, config):
        self.config = config

    def embed(self, text, memory_action=None):
        vector = [0.01] * DIMENSIONS
        for word in text.lower().split():
            vector[crc32(word.encode()) % DIMENSIONS] += 1.0
        return vector

    def embed_batch(self, texts, memory_action=None):
        return list(map(self.embed, texts))


@asynccontextmanager
async def opened(folder):
    os.environ["MEM0_DIR"] = folder  # Read at import.
    logging.disable(logging.WARNING)
    from mem0 import Memory
    from mem0.utils.factory import EmbedderFactory

    EmbedderFactory.provider_to_class["openai"] = f"{__name__}.HashedWords"
    qdrant = {"path": str(Path(folder) / "qdrant"), "embedding_model_dims": DIMENSIONS}
    config = {
        "vector_store": {"provider": "qdrant", "config": qdrant},
        "llm": {"provider": "openai", "config": {"api_key": "never-used"}},
        "history_db_path": str(Path(folder) / "history.db"),
    }
    with Memory.from_config(config) as memory:
        yield Side(memory)
        memory.vector_store.client.close()


class Side:
    def __init__(self, memory):
        self._memory = memory

    async def fill(self, people, facts):
        for person in range(people):
            messages = [{"role": "user", "content": text} for text in corpus.facts_of(person, facts)]
            self._memory.add(messages, user_id=str(corpus.user_id(person)), infer=False)

    async def save(self, user, text):
        self._memory.add(text, user_id=str(user), infer=False)

    async def show(self, user):
        return len(self._memory.get_all(filters={"user_id": str(user)}, top_k=ALL)["results"])

    async def search(self, user, query):
        found = self._memory.search(query, filters={"user_id": str(user)}, top_k=5)
        return [item["memory"] for item in found["results"]]

    async def erase(self, user):
        self._memory.delete_all(user_id=str(user))
