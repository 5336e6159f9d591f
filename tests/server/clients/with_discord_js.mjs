// Hands the example the messages that discord.js makes of Discord's payloads. It never logs in.
import { ClientUser, Message } from "discord.js";

const { answer, client } = await import(process.argv[2]);
const bot = { id: "1234", username: "bot", bot: true };
client.user = new ClientUser(client, bot);
const replies = [];
for (const [guild_id, content] of JSON.parse(process.argv[3])) {
  const author = { id: "810000000000000001", username: "sam" };
  const mentions = content.includes("<@1234>") ? [bot] : [];
  const message = new Message(client, { id: "1", channel_id: "7", guild_id, content, author, mentions });
  message.reply = async (text) => replies.push(text);
  await answer(message);
}
await client.destroy();
console.log(JSON.stringify(replies));
