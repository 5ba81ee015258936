"""From an observation to a decision."""
