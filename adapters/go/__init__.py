"""Go's tools."""
