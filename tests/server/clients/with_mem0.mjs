// What a user of mem0's npm client does. It prints what it got, for the test to check.
import { MemoryClient } from "mem0ai";

const refusal = (call) => call.then(() => null, (error) => error.message);
const client = new MemoryClient({ apiKey: process.env.TOKEN, host: process.env.URL });
const sam = { userId: "sam" };
const filters = { user_id: "sam" };
const user = (content) => [{ role: "user", content }];
const got = {};
got.added = (await client.add([...user("Hi! I live in Paris"), { role: "assistant", content: "I live in a cloud" }], sam)).results;
got.moved = (await client.add(user("I moved to Berlin"), sam)).results;
const [bees] = (await client.add(user("I keep bees"), { ...sam, infer: false })).results;
got.found = (await client.search("bees", { filters: { AND: [filters, { app_id: "shop" }] }, topK: 3, rerank: true })).results;
got.page = await client.getAll({ filters, page: 2, pageSize: 1 });
got.got = await client.get(bees.id);
got.history = await client.history(bees.id);
got.filtered = await refusal(client.search("bees", { filters: { ...filters, run_id: "1" } }));
got.updated = await client.update(bees.id, { text: "I keep goats" });
await client.delete(got.updated.id, { deleteLinked: false });
got.left = (await client.getAll({ filters })).results;
got.erased = await refusal(client.deleteUsers(sam));
await client.deleteAll(sam);
console.log(JSON.stringify(got));
