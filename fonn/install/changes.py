"""From a host's plan to the changes that install it or take it out again."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from fonn.install import files, receipts
from fonn.install.documents import Document, read_data
from fonn.install.files import Change, TextFile
from fonn.install.plan import OWN_FILE_MARK, Entries, InstallError, OwnFile, Plan
from fonn.install.receipts import Receipt
from fonn.nested import at
from fonn.system.files import make_private_folder


@dataclass
class Work:
    changes: list[Change] = field(default_factory=list)
    receipts: dict[Path, Receipt | None] = field(default_factory=dict)
    new_folders: Sequence[Path] = ()
    old_folders: list[str] = field(default_factory=list)

    def add(self, file: TextFile, text: str | None, receipt: Receipt | None) -> None:
        if text != file.text:
            self.changes.append(Change(file, text))
            self.receipts[file.path] = receipt
            if receipt is None:
                self.old_folders += (receipts.load(file.path) or Receipt()).folders

    def apply(self) -> None:
        for change in self.changes:
            change.check()
        for folder in self.new_folders:
            try:
                make_private_folder(str(folder))
            except OSError as error:
                raise InstallError(f"{folder} cannot be made: {error.strerror}") from None
        for change in self.changes:
            change.apply()
        for path, receipt in self.receipts.items():
            receipts.store(path, receipt)
        for name in sorted(set(self.old_folders), key=len, reverse=True):
            with suppress(OSError):
                # An agent that imports a plugin leaves its bytecode beside it.
                if os.listdir(name) == ["__pycache__"]:
                    shutil.rmtree(Path(name, "__pycache__"))
                os.rmdir(name)


def to_install(plan: Plan) -> Work:
    work = Work(new_folders=plan.folders)
    for path, lists in _lists_by_file(plan).items():
        file = files.read(path)
        document = Document(path, file.text or "")
        if any(document.ours(entries) != list(entries.values) for entries in lists):
            _install_lists(work, file, lists)
        elif any(entries.users_write_these for entries in lists) and not receipts.load(path):
            # Without this, an item that the user had already would later be guessed to be fonn's.
            work.receipts[path] = Receipt(existed=True, added=_added(lists))
    for own in _own_files(plan):
        file = files.read(own.path)
        if own.text is None:
            _remove_own_file(work, file)
        elif file.text and OWN_FILE_MARK not in file.text:
            raise InstallError(f"{own.path} was not written by fonn; it was left alone")
        else:
            work.add(file, own.text, receipts.load(own.path) or Receipt(folders=_missing_folders(own.path)))
    return work


def _install_lists(work: Work, file: TextFile, lists: Sequence[Entries]) -> None:
    before = _without_fonn(file, lists)
    if not any(entries.values for entries in lists):
        work.add(file, before, None)
        return
    document = Document(file.path, before or "")
    earlier = receipts.load(file.path)
    receipt = Receipt(existed=before is not None, folders=earlier.folders if earlier else _missing_folders(file.path))
    receipt.empty = [keys for entries in lists for keys in document.empty_containers(entries)]
    receipt.added = _added(lists)
    for entries in lists:
        for value in entries.values:
            document.append(entries.keys, value)
    receipt.note_change(before or "", document.text)
    work.add(file, document.text, receipt)


def _added(lists: Sequence[Entries]) -> list[object]:
    return [value for entries in lists if entries.users_write_these for value in entries.values]


def to_uninstall(plan: Plan) -> Work:
    work = Work()
    for path, lists in _lists_by_file(plan).items():
        file = files.read(path)
        work.add(file, _without_fonn(file, lists), None)
        work.receipts[path] = None
    for own in _own_files(plan):
        _remove_own_file(work, files.read(own.path))
    return work


def _remove_own_file(work: Work, file: TextFile) -> None:
    if OWN_FILE_MARK in (file.text or ""):
        work.add(file, None, None)


def installed(plan: Plan) -> list[object]:
    """What of fonn's is there now: entries of settings files, and the texts of its own files."""
    return _entries_found(_lists_by_file(plan)) + _own_texts(plan)


def _entries_found(lists_by_file: dict[Path, list[Entries]]) -> list[object]:
    found: list[object] = []
    for path, lists in lists_by_file.items():
        document = Document(path, files.read(path).text or "")
        found += (value for entries in lists for value in document.ours(entries))
    return found


def _own_texts(plan: Plan) -> list[object]:
    texts = (files.read(own.path).text or "" for own in _own_files(plan))
    return [text for text in texts if OWN_FILE_MARK in text]


def _without_fonn(file: TextFile, lists: Sequence[Entries]) -> str | None:
    document = Document(file.path, file.text or "")
    if not any(map(document.ours, lists)):
        return file.text
    receipt = receipts.load(file.path) or Receipt()
    text = receipt.undone(document.text)
    if text is None:
        for entries in lists:
            document.clear(entries, receipt.empty)
        text = document.text
    made_by_fonn = not receipt.existed and not file.path.is_symlink()
    return None if made_by_fonn and text.strip() in ("", "{}") else text


def _lists_by_file(plan: Plan) -> dict[Path, list[Entries]]:
    """The plan's lists, each with an `is_ours` that claims nothing of the user's."""
    lists = [edit for edit in plan.edits if isinstance(edit, Entries)]
    self_evident = [entries for entries in lists if not entries.users_write_these]
    fonn_is_there = bool(_entries_found(_by_file(self_evident)) or _own_texts(plan))
    return _by_file([_sparing_the_users(entries, fonn_is_there) for entries in lists])


def _by_file(lists: Sequence[Entries]) -> dict[Path, list[Entries]]:
    by_file: dict[Path, list[Entries]] = {}
    for entries in lists:
        by_file.setdefault(entries.path, []).append(entries)
    return by_file


def _sparing_the_users(entries: Entries, fonn_is_there: bool) -> Entries:
    """An item that the user wrote is neither removed nor added a second time."""
    if not entries.users_write_these:
        return entries
    items = at(read_data(entries.path), *entries.keys)
    present = items if isinstance(items, list) else []
    likely = [item for item in present if fonn_is_there and entries.is_ours(item)]
    ours = (receipts.load(entries.path) or Receipt()).added
    if ours is None:
        ours = likely
    elif any(item not in present for item in ours):
        # fonn's path may have been replaced throughout the file, as after a move.
        ours += [item for item in likely if item not in entries.values]
    values = [value for value in entries.values if value in ours or value not in present]
    return replace(entries, values=values, is_ours=ours.__contains__)


def _own_files(plan: Plan) -> list[OwnFile]:
    return [edit for edit in plan.edits if isinstance(edit, OwnFile)]


def _missing_folders(path: Path) -> list[str]:
    return [str(folder) for folder in path.parents if not folder.exists()]
