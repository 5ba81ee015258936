"""Fitting a text into a budget, where the agent would cut it anyway."""
