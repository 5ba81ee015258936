"""PHP's tools."""
