"""Part of the registry's table."""

CUES: dict[str, tuple[str, ...]] = {}
