"""The service for any bot or agent: privmem's own API, mem0's routes and MCP. Needs the `server` extra."""
