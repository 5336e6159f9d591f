// An MCP host on the npm SDK: over HTTP, or over stdio if it is given a command. It prints the answers.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [calls, command, ...args] = process.argv.slice(2);
const requestInit = { headers: { Authorization: `Bearer ${process.env.TOKEN}` } };
const client = new Client({ name: "test", version: "1" });
await client.connect(
  command
    ? new StdioClientTransport({ command, args, env: process.env })
    : new StreamableHTTPClientTransport(new URL(`${process.env.URL}/mcp`), { requestInit }),
);
const tools = (await client.listTools()).tools.map((tool) => [tool.name, Object.keys(tool.inputSchema.properties)]);
const answers = [];
for (const [name, given] of JSON.parse(calls)) {
  const result = await client.callTool({ name, arguments: given });
  answers.push([result.content[0].text, result.isError]);
}
await client.close();
console.log(JSON.stringify({ tools, answers }));
