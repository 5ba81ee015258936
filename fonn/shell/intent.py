"""What a command asks for: a read that must arrive exactly, a run, or both. It can only make fonn more careful."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.shell.chain import POSIX, POWERSHELL, Chain
from fonn.shell.lexer import ShellSyntaxError
from fonn.shell.sources import Source
from fonn.shell.traits import Prints
from fonn.shell.written_files import RunBehind

_IS_A_READ = "the command is a read"
# A program that is called with `&`, by a path with backslashes or through .NET, an assignment, or a read in brackets.
_LOOKS_LIKE_POWERSHELL = r"(?:^|[;|&\n])[ \t]*+(?:& |[\w.:~$-]++\\[\w.]|\[[A-Za-z.]++\]::|\$\w++ = |\((?:Get-|gc ))"
_SIGNS_OF_POWERSHELL = ("\\", "::", "& ", " = ", "(Get-", "(gc ")


class Intent:
    def __init__(self) -> None:
        self.read = ""
        """Why the whole output must stay exact, if it must."""
        self.may_contain_read = False
        """Part of the output was asked for, so only what is in a tool's known format may change."""
        self.beside_a_view = False
        """The part that was asked for can look like anything, a run included."""
        self.opts_out = False
        self.words: frozenset[str] = frozenset()
        """The command's words, with its runs' flags in every spelling, so that adapters keep what was asked for."""
        self.asks_for_times = False
        """A flag asked for the time before each line, so the times stay."""
        self.sources: Sequence[Source] = ()
        """What the command prints, in order."""
        self.silent_programs: frozenset[str] = frozenset()
        """The others, which print only to complain."""
        self.told_later: list[str] = []
        """The commands of the runs whose logs it shows. One that is not known is the empty string."""


def read_intent(command: str, shell: str = POSIX, run_behind: RunBehind | None = None) -> Intent:
    """`shell` is `posix` or `powershell`."""
    intent = _intent_in(command, shell, run_behind)
    # Where the shell is not known, a command from Windows arrives as a POSIX one.
    if shell == POSIX and not intent.read and _may_be_powershell(command):
        other = _intent_in(command, POWERSHELL, run_behind)
        if other.read == _IS_A_READ or other.beside_a_view:
            return other
    return intent


def _may_be_powershell(command: str) -> bool:
    command = command.replace("&&", ";")
    if "<<" in command or not any(sign in command for sign in _SIGNS_OF_POWERSHELL):
        return False
    return re.search(_LOOKS_LIKE_POWERSHELL, command) is not None


def _take_logs_for_runs(chain: Chain, shell: str, run_behind: RunBehind) -> list[str]:
    """Returns the runs' commands. What their flags asked for stays, as it would have then."""
    told_later = []
    for position, source in enumerate(chain.sources):
        known = [run_behind(file) for file in source.files if file.path not in chain.files.by_path]
        commands = [command for command in known if command is not None]
        if commands and len(commands) == len(source.files):
            chain.sources[position] = run = Source(Prints.RUN)
            # A job may still be writing its log.
            run.may_be_skipped, run.may_be_unfinished = source.may_be_skipped, True
            told_later += commands
    for command in told_later:
        earlier = read_intent(command, shell)
        chain.words |= earlier.words
        chain.asks_for_times |= earlier.asks_for_times
    return told_later


def _intent_in(command: str, shell: str, run_behind: RunBehind | None) -> Intent:
    intent = Intent()
    if not command.strip():
        return intent
    try:
        chain = Chain(command, shell)
    except ShellSyntaxError as error:
        intent.read = f"the command is not understood: {error}"
        return intent
    if run_behind:
        intent.told_later = _take_logs_for_runs(chain, shell, run_behind)
    intent.words = frozenset(chain.words)
    intent.opts_out = any(word.lower() == "fonn_mode=off" for word in intent.words)
    intent.asks_for_times = chain.asks_for_times
    intent.silent_programs = frozenset(chain.silent_programs)
    intent.sources = [source for source in chain.sources if source.most_lines != 0]
    kinds = {source.prints for source in intent.sources}
    intent.may_contain_read = bool(kinds & {Prints.LISTING, Prints.UNKNOWN, Prints.VIEW})
    if Prints.VIEW in kinds:
        intent.beside_a_view = Prints.RUN in kinds and Prints.UNKNOWN not in kinds and chain.is_ordered
        is_read = not intent.beside_a_view
    elif Prints.LISTING in kinds:
        is_read = kinds.isdisjoint((Prints.RUN, Prints.UNKNOWN))
    else:
        is_read = all(source.prints == Prints.REMARK for source in chain.sources)
    if is_read:
        intent.read = _IS_A_READ
    return intent
