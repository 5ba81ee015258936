"""The cues of browser tests, bundlers and linters."""

FORMATS: dict[str, tuple[str, ...]] = {}
