"""Custom tools, business tools, designed agents, their workloads, and the MCP server."""
