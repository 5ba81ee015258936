"""Ruby's tools."""
