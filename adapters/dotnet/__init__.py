""".NET's tools."""
