"""What can be known about a program. Plain classes and numbers: an enum is slow to build at each hook call."""

from __future__ import annotations

from collections.abc import Callable, Sequence


class Prints:
    """The kinds of text that a program prints."""

    NOTHING = 0
    """Only its complaints, like `mkdir`."""
    REMARK = 1
    """A line or two, like `pwd`."""
    OWN_WORDS = 2
    """What the command itself spells out, like `echo done`."""
    RUN = 3
    UNKNOWN = 4
    """The program is named by a variable."""
    LISTING = 5
    """What was asked for, in rows that no adapter takes for a tool's."""
    VIEW = 6
    """What was asked for, which can look like anything, another tool's output included."""


class Runner:
    """When a program tests, builds or checks, and then ends."""

    NEVER = 0
    ALWAYS = 1
    BY_SCRIPT = 2
    """It runs whatever the project has defined, so the name of the script decides."""
    BY_TASKS = 3
    """The same, for several targets."""
    MAY_ASK = 4
    """It checks, but may stop to ask for a value. So it is watched behind a pipe, and never rewritten."""


class Asks:
    """What a read asks for, where that tells how its output looks."""

    FILE = "file"
    NUMBERED_FILE = "numbered file"
    SEARCH = "search"
    PATHS = "paths"
    HISTORY = "history"
    PATCH = "patch"


Rule = Callable[[Sequence[str]], int | None]
"""From a program's arguments to what it prints, or None if they change nothing."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Program:
    """One row of the table."""

    def __init__(
        self,
        prints: int = Prints.RUN,
        *,
        rule: Rule | None = None,
        asks: str = "",
        options: str = "",
        subcommands: bool = False,
        wraps_after: int | None = None,
        in_place: bool = False,
        runner: int = Runner.NEVER,
        watch_flag: str = "",
        banner: str = "",
        answers: bool = False,
        is_log: bool = False,
    ) -> None:
        self.prints = prints
        self.rule = rule
        self.asks = asks
        self.options = options.split()
        """Its options that take the next word as their value."""
        self.subcommands = subcommands
        """Reports name it together with its first operand."""
        self.wraps_after = wraps_after
        """For a wrapper, how many operands come before the command that it runs."""
        self.in_place = in_place
        """The wrapper runs its command here, once, as the same user."""
        self.runner = runner
        self.watch_flag = watch_flag
        self.banner = banner
        """A pattern for the line that it prints once, at its start, unless it is told to be quiet."""
        self.answers = answers
        """It may fail without a word, as its way to say no."""
        self.is_log = is_log
        """It tells later what a run printed."""
