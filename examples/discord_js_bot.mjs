// A discord.js bot that tells a member what it may know of them here, and learns from what they say to it.
//
//   privmem tokens create mybot --all-places --place dm     # Put the token in MEMORY_TOKEN.
//   privmem serve
//   npm install discord.js && node discord_js_bot.mjs
import { pathToFileURL } from "node:url";
import { Client, Events, GatewayIntentBits, Partials } from "discord.js";

async function memory(call, body) {
  const response = await fetch(`${process.env.MEMORY_URL ?? "http://127.0.0.1:8484"}/api/${call}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${process.env.MEMORY_TOKEN}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.code);
  return answer;
}

export const client = new Client({
  intents: [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages, GatewayIntentBits.DirectMessages],
  partials: [Partials.Channel],
  allowedMentions: { parse: [] },
});

export async function answer(message) {
  if (message.author.bot || (message.guildId && !message.mentions.users.has(client.user.id))) return;
  const user = message.author.id;
  const place = message.guildId ?? "dm";
  const text = message.content.replace(/^<@!?\d+>\s*/, "");
  await memory("observe", { user, place, text }); // It keeps nothing unless they have turned learning on.
  const users = { [user]: message.author.displayName };
  const { context } = await memory("context", { users, place, channel: message.channelId, query: text, max_chars: 2000 });
  // A real bot puts `context` in its chat model's prompt.
  await message.reply(context || "I know nothing about you here.");
}

client.on(Events.MessageCreate, (message) => answer(message).catch((error) => console.error(error.message)));
if (import.meta.url === pathToFileURL(process.argv[1]).href) await client.login(process.env.DISCORD_TOKEN);
