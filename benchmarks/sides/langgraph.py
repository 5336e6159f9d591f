"""LangGraph's SQLite store as it ships, with one item for each fact, as LangMem keeps them."""

import uuid
from contextlib import asynccontextmanager
from pathlib import Path

from langgraph.store.base import PutOp, SearchOp
from langgraph.store.sqlite import AsyncSqliteStore, SqliteStore

from benchmarks import corpus

ALL = 10_000
PEOPLE_A_BATCH = 100


@asynccontextmanager
async def opened(folder, model=None):
    path, embedder, index = str(Path(folder) / "langgraph.db"), None, None
    if model:
        from benchmarks.sides.sentence_model import SentenceModel

        embedder = SentenceModel(model)
        index = {"dims": len(embedder(["probe"])[0]), "embed": embedder, "text_fields": ["content"]}
    async with AsyncSqliteStore.from_conn_string(path, index=index) as store:
        await store.setup()
        with SqliteStore.from_conn_string(path) as blocking:
            yield Side(store, blocking, embedder)


def _namespace(user):
    return "memories", str(user)


class Side:
    def __init__(self, store, blocking, embedder):
        self._store, self._blocking, self._embedder = store, blocking, embedder

    async def fill(self, people, facts):
        if self._embedder:
            self._embedder.remembered = {}
        for start in range(0, people, PEOPLE_A_BATCH):
            await self._store.abatch(
                [
                    PutOp(_namespace(corpus.user_id(person)), str(uuid.uuid4()), {"content": text})
                    for person in range(start, min(people, start + PEOPLE_A_BATCH))
                    for text in corpus.facts_of(person, facts)
                ]
            )
        if self._embedder:
            self._embedder.remembered = None

    async def save(self, user, text):
        """The least that a merge needs: read what is held, then write."""
        await self._store.asearch(_namespace(user), limit=ALL)
        await self._store.aput(_namespace(user), str(uuid.uuid4()), {"content": text})

    async def show(self, user):
        return len(await self._store.asearch(_namespace(user), limit=ALL))

    async def context(self, users):
        return sum(map(len, await self._store.abatch([SearchOp(_namespace(user), limit=ALL) for user in users])))

    async def ranked_context(self, users, query):
        if not self._embedder:
            return await self.context(users)
        return sum(map(len, await self._store.abatch([SearchOp(_namespace(user), query=query) for user in users])))

    async def search(self, user, query):
        return [item.value["content"] for item in await self._store.asearch(_namespace(user), query=query, limit=5)]

    async def erase(self, user):
        """Through the blocking store, which is the quicker of its two at this."""
        items = self._blocking.search(_namespace(user), limit=ALL)
        self._blocking.batch([PutOp(item.namespace, item.key, None) for item in items])
        assert items
