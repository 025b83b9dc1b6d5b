"""AI providers, tools, the agent loop and conversations."""
