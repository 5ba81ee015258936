"""What can be set, and the defaults. `loading` finds the settings in force."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Entry

MODES = ("off", "observe", "filter")
LEVELS = ("strict", "standard", "similar")
READS = ("exact", "compact")
REWRITING_HOSTS = ("claude", "codex")


class SettingsError(Exception):
    """A setting cannot be used. The message says where it is and what is wrong."""


class Rule:
    """One of the user's `[[rules]]`."""

    def __init__(self, command: str, fold: str = "", label: str = "", never: bool = False, source: str = ""):
        self.command = command
        self.fold = fold
        self.label = " ".join(label.split()) or "lines hidden by your rule"
        self.never = never
        self.source = source
        """The project's file that it is from, if it is not the user's own."""


class Settings:
    mode: str = "filter"
    level: str = "standard"
    reads: str = "exact"
    retention_days: float = 30
    max_archive_mb: float = 500
    trap: bool = True
    watch: bool = True
    failure_budget: int = 10_000
    mcp: bool = False
    rewrite: tuple[str, ...] = ()
    disabled: tuple[str, ...] = ()
    harmless_hooks: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    formats: tuple[Entry, ...] = ()
    """Checked tables. Of two with one name, the later counts."""

    def __init__(self, **values: object) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def replace(self, **values: object) -> Settings:
        return Settings(**{**vars(self), **values})


NAMES = tuple(Settings.__annotations__)
