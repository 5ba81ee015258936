"""Watching a run that is piped to a filter such as `tail`, on any agent. See docs/pipes.md."""
