"""What a host asks the installer for. A plan only describes; `changes` works out the edits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fonn.settings import Settings

OWN_FILE_MARK = "Written by `fonn install`"


class InstallError(Exception):
    """Nothing was changed. The message names the file and the cause."""


@dataclass(frozen=True)
class Setup:
    settings: Settings
    """As they will be after the install."""
    project: Path | None = None
    """The project's folder, or None for the user's own scope."""
    agent_version: tuple[int, ...] | None = None
    """Of the agent on the PATH, or None if it cannot be asked."""
    hooks_only: bool = False
    """The user wants hooks in the settings file, even where the agent has a better way."""


@dataclass(frozen=True)
class Entries:
    """fonn's items in one list of a JSON, TOML or YAML file. Other items stay; with no `values`, fonn's go."""

    path: Path
    keys: tuple[str, ...]
    values: Sequence[object]
    is_ours: Callable[[object], bool]
    """Asked of each item; for a group such as `{"matcher": ..., "hooks": [...]}`, of each hook in it."""
    users_write_these: bool = False
    """Such an item, like an allow rule, does not show who wrote it. So the receipt says which ones are fonn's.

    Only where no receipt fits is `is_ours` asked, and only if a hook or a file of fonn's is installed too.
    """


@dataclass(frozen=True)
class OwnFile:
    """A file that is wholly fonn's. Its text holds `OWN_FILE_MARK`, without which it is never replaced or removed."""

    path: Path
    text: str | None
    """None takes the file away, with the folders that were made for it."""


@dataclass(frozen=True)
class Plan:
    agent_folder: Path
    """If it exists, the agent is taken to be present."""
    edits: Sequence[Entries | OwnFile]
    notes: Sequence[str] = ()
    """Paragraphs shown before the question: what the hook does and costs."""
    next_steps: Sequence[str] = ()
    """What is left for the user to do."""
    folders: Sequence[Path] = ()
    """Private folders of fonn's to create."""


@dataclass(frozen=True)
class Problem:
    what: str
    fix: str
