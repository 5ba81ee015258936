"""The user's `[[formats]]`, beside the built-in ones."""

from __future__ import annotations

from fonn.adapters import registry
from fonn.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Compiled


def in_force(settings: Settings) -> registry.Formats:
    """Get them anew for each output, because they hold the time that is left to the user's patterns."""
    return registry.Formats(settings.formats, compile_limited) if settings.formats else registry.BUILT_IN


def compile_limited(pattern: str) -> Compiled:
    from fonn.settings.time_limit import LimitedPattern

    return LimitedPattern(pattern, "formats")
