"""An output filter for coding agents. Every hook call imports this file, so it imports nothing."""

__version__ = "0.1.0"
