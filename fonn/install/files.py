"""Text files as editors save them, and changing one atomically."""

from __future__ import annotations

import codecs
import difflib
import os
import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path

from fonn.install.plan import InstallError
from fonn.system.files import copy_permissions

MAX_BYTES = 20_000_000


@dataclass(frozen=True)
class TextFile:
    """A file's text without its BOM and with plain newlines, and how to save text the same way."""

    path: Path
    text: str | None
    """None if there is no such file."""
    bom: bool = False
    crlf: bool = False

    def encoded(self, text: str) -> bytes:
        if self.crlf:
            text = text.replace("\n", "\r\n")
        return text.encode("utf-8-sig" if self.bom else "utf-8")


def read(path: Path) -> TextFile:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
            raise InstallError(f"{path} is not a regular file of at most {MAX_BYTES:,} bytes; it was left alone")
        data = path.read_bytes()
        text = data.decode("utf-8-sig")
    except FileNotFoundError:
        return TextFile(path, None)
    except OSError as error:
        raise InstallError(f"{path} cannot be read: {error.strerror}") from None
    except UnicodeError:
        kind = "UTF-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "another encoding"
        raise InstallError(f"{path} is saved in {kind}, not in UTF-8; it was left alone") from None
    crlf = text.count("\r\n") == text.count("\n") > 0
    return TextFile(path, text.replace("\r\n", "\n") if crlf else text, data.startswith(codecs.BOM_UTF8), crlf)


@dataclass(frozen=True)
class Change:
    file: TextFile
    text: str | None
    """None removes the file."""

    def diff(self) -> list[str]:
        name = str(self.file.path)
        old_name = "/dev/null" if self.file.text is None else name
        new_name = "/dev/null" if self.text is None else name
        before, after = ((text or "").splitlines() for text in (self.file.text, self.text))
        return list(difflib.unified_diff(before, after, old_name, new_name, lineterm=""))

    def check(self) -> None:
        """Refuse before any file is written, so that an install is not left half done."""
        if read(self.file.path) != self.file:
            raise InstallError(f"{self.file.path} has changed meanwhile; run the command again")
        target = self._target()
        folder = next(parent for parent in target.parents if parent.exists())
        if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise InstallError(f"{target} cannot be written")

    def apply(self) -> None:
        target = self._target()
        try:
            if self.text is None:
                target.unlink()
            else:
                _replace(target, self.file.encoded(self.text))
        except OSError as error:
            raise InstallError(f"{target} cannot be written: {error.strerror}") from None

    def _target(self) -> Path:
        """A link stays a link: the file behind it changes."""
        return Path(os.path.realpath(self.file.path))


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as file:
            if target.exists():
                copy_permissions(target.stat(), descriptor)
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise
