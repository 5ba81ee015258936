"""The cues of the JVM's, .NET's and operations tools."""

FORMATS: dict[str, tuple[str, ...]] = {}
