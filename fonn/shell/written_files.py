"""The files that a command names, as its `cd` commands leave them, and what it writes to them."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence

from fonn.shell import log_names, programs
from fonn.shell.sources import FileName, Source
from fonn.shell.traits import Prints, word_set

_ENTERS_A_FOLDER = word_set("cd pushd set-location sl chdir push-location")
_GOES_BACK = word_set("popd pop-location")
_COPIES = word_set("cp mv copy-item move-item")
_BESIDE_A_RUN = {Prints.RUN, Prints.OWN_WORDS, Prints.REMARK}


RunBehind = Callable[[FileName], str | None]
"""If the file is a run's log: the run's command, or the empty string where that is not known."""


class Writing:
    """All that one command writes to one file."""

    def __init__(self, name: FileName, appends: bool) -> None:
        self.name = name
        self.appends = appends
        """What the file held before the command is still there."""
        self.sources: list[Source] = []
        self.has_errors = False
        """Standard error went into it."""
        self.may_be_changed = False
        """A later program was given the file."""

    @property
    def kinds(self) -> set[int]:
        return {source.prints for source in self.sources}

    @property
    def has_a_run(self) -> bool:
        return Prints.RUN in self.kinds

    def is_a_log(self, by_a_job: bool = False) -> bool:
        """What `python gen.py > users.txt` writes is a product, and whoever reads it wants all of it."""
        from fonn.shell.runners import writes_a_log

        if not self.has_a_run or self.has_other_text or not log_names.may_be_a_log(self.name.path):
            return False
        if by_a_job or self.has_errors or log_names.is_named_like_a_log(self.name.path):
            return True
        runs = (source for source in self.sources if source.prints == Prints.RUN)
        return all(run.has_errors or run.is_a_job or writes_a_log(run.words) for run in runs)

    @property
    def has_other_text(self) -> bool:
        is_only_words = bool(self.kinds) and not self.has_a_run and not self.appends
        return is_only_words or self.may_be_changed or not self.kinds <= _BESIDE_A_RUN


class WrittenFiles:
    def __init__(self) -> None:
        self.folder = ""
        self.by_path: dict[str, Writing] = {}
        self._unknown_folders = 0

    def name(self, word: str) -> FileName:
        word = word.replace("\\", "/")
        path = word if _is_absolute(word) else posixpath.join(self.folder, word)
        # `..` must not cancel a variable.
        return FileName(path if "$" in path else posixpath.normpath(path), word)

    def follow_cd(self, words: Sequence[str]) -> None:
        program, arguments = programs.program_name(words[0]) if words else "", words[1:]
        if program not in _ENTERS_A_FOLDER and program not in _GOES_BACK:
            return
        if program in _ENTERS_A_FOLDER and len(arguments) == 1 and not arguments[0].startswith(("-", "+")):
            self.folder = self.name(arguments[0]).path
        else:
            self._unknown_folders += 1
            self.folder = f"$?{self._unknown_folders}"

    def fill(self, word: str, output: Sequence[Source], appends: bool, has_errors: bool = False) -> None:
        name = self.name(word)
        if name.path == "/dev/null":
            return
        writing = self.by_path.get(name.path)
        if writing is None or not appends:
            writing = self.by_path[name.path] = Writing(name, appends)
        elif writing.has_other_text:
            return
        writing.sources += output
        writing.has_errors |= has_errors

    def note_arguments(self, program: str, arguments: Sequence[str]) -> None:
        """Of a program that may change the files which it is given."""
        if program in _COPIES and len(arguments) > 1:
            *origins, target = arguments
            for word in (target, *(f"{target}/{posixpath.basename(origin)}" for origin in origins)):
                self.fill(word, [Source(Prints.VIEW)], appends=False)
            arguments = arguments if program in ("mv", "move-item") else ()
        for word in arguments if self.by_path else ():
            if writing := self.by_path.get(self.name(word).path):
                writing.may_be_changed = True

    def holds_a_log(self, word: str) -> bool:
        writing = self.by_path.get(self.name(word).path)
        return writing is not None and writing.is_a_log() and not writing.appends


def _is_absolute(word: str) -> bool:
    return word.startswith(("/", "~", "$")) or word[1:3] == ":/"
