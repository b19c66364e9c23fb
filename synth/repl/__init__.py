"""The interactive prompt: `session` does the work, and `terminal` reads the lines."""
