"""Elixir's tools."""
