"""The data behind audit, explain, stats and doctor."""
