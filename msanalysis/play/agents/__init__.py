"""The built-in agents, and how any agent is loaded and asked for its move."""
