"""What a user of mem0's Python client does. It prints what it got, for the test to check."""

import asyncio
import json
import os

from mem0 import AsyncMemoryClient, MemoryClient
from mem0.exceptions import MemoryError as Mem0Error


def refusal(call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except Mem0Error as error:
        return str(error)
    return None


client = MemoryClient(api_key=os.environ["TOKEN"], host=os.environ["URL"])
sam = {"user_id": "sam"}
chat = [{"role": "user", "content": "Hi! I live in Paris"}, {"role": "assistant", "content": "I live in a cloud"}]
got = {"added": client.add(chat, **sam)["results"], "moved": client.add("I moved to Berlin", **sam)["results"]}
(bees,) = client.add("I keep bees", infer=False, **sam)["results"]
got["found"] = client.search("bees", filters={"AND": [sam, {"app_id": "shop"}]}, top_k=3, rerank=True)["results"]
got["page"] = client.get_all(filters=sam, page=2, page_size=1)
got["got"] = client.get(bees["id"])
got["history"] = client.history(bees["id"])
got["filtered"] = refusal(client.search, "bees", filters=sam | {"run_id": "1"})
got["updated"] = client.update(bees["id"], text="I keep goats")
client.delete(got["updated"]["id"])
later = AsyncMemoryClient(api_key=os.environ["TOKEN"], host=os.environ["URL"])
got["left"] = asyncio.run(later.get_all(filters=sam))["results"]
got["erased"] = refusal(client.delete_users, **sam)
client.delete_all(**sam)
print(json.dumps(got))
