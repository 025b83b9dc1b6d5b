"""The AI Providers and AI Conversations windows."""
