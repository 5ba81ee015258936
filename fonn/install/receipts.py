"""What an install found in a settings file, so that `uninstall` can leave it exactly so.

A receipt holds only the lines that the install changed. Without one, `uninstall` still removes fonn's entries.
"""

from __future__ import annotations

import difflib
import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from fonn import paths
from fonn.install import files
from fonn.install.plan import InstallError
from fonn.system.files import make_private_folder


@dataclass
class Receipt:
    existed: bool = False
    empty: list[list[str]] = field(default_factory=list)
    """The empty lists and tables that the file had."""
    folders: list[str] = field(default_factory=list)
    """The folders that the install made, deepest first."""
    installed: str = ""
    """The hash of the text that the install wrote."""
    undo: list[tuple[int, int, list[str]]] = field(default_factory=list)
    added: list[object] | None = None
    """The items that the install added, of the kinds that users write too. None if that is not known."""

    def note_change(self, before: str, after: str) -> None:
        old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
        edits = difflib.SequenceMatcher(None, new, old).get_opcodes()
        self.installed = _hash(after)
        self.undo = [(start, stop, old[first:end]) for tag, start, stop, first, end in edits if tag != "equal"]

    def undone(self, text: str) -> str | None:
        """The text before the install, if nobody has changed it since."""
        if _hash(text) != self.installed:
            return None
        lines = text.splitlines(keepends=True)
        for start, stop, old in reversed(self.undo):
            lines[start:stop] = old
        return "".join(lines)


def load(settings_file: Path) -> Receipt | None:
    try:
        return Receipt(**json.loads(files.read(_path(settings_file)).text or ""))
    except (InstallError, ValueError, TypeError):
        return None


def store(settings_file: Path, receipt: Receipt | None) -> None:
    """Keep a receipt, or with None drop it. An install goes on without one."""
    try:
        if receipt:
            make_private_folder(paths.data_dir())
            files.Change(files.TextFile(_path(settings_file), None), json.dumps(asdict(receipt))).apply()
        else:
            _path(settings_file).unlink(missing_ok=True)
    except (InstallError, OSError):
        return


def _path(settings_file: Path) -> Path:
    return Path(paths.data_dir(), "installs", f"{_hash(str(settings_file))[:16]}.json")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()
