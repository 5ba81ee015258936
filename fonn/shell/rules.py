"""Programs whose arguments decide what they print. The table says which rule is whose."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.shell import flags
from fonn.shell.traits import Prints, Rule, word_set

_STANDARD_OUTPUT = ("-", "/dev/stdout")
# They choose a log's lines by what they say, or print something other than the log.
_NOT_THE_LOG = word_set("""
    --grep --jq --template --include --exclude --filter-pattern --regex --json --help --list-boots --fields --field
    --disk-usage -o=json -o=json-pretty -o=export -o=verbose --output=json --output=json-pretty --output=export
    --output=verbose --format=json
""")


def with_flag(names: str, prints: int) -> Rule:
    def rule(arguments: Sequence[str]) -> int | None:
        return prints if flags.spellings(arguments) & word_set(names) else None

    return rule


def view_with(words: str) -> Rule:
    return lambda arguments: Prints.VIEW if word_set(words).intersection(arguments) else None


def log(selecting: str = "") -> Rule:
    """For a command that tells later what a run printed. `selecting` holds its own flags that search the log."""

    def rule(arguments: Sequence[str]) -> int | None:
        searches = flags.spellings(arguments) & _NOT_THE_LOG or word_set(selecting).intersection(arguments)
        return Prints.VIEW if searches else None

    return rule


def github_run(arguments: Sequence[str]) -> int | None:
    if {"--log", "--log-failed"}.isdisjoint(arguments):
        return Prints.VIEW
    return log("-q -t")(arguments)


def job_log_from_api(arguments: Sequence[str]) -> int | None:
    if any(re.search(r"/jobs/[^/\s]+/(?:logs|trace)$", word) for word in arguments):
        return log("-q -t")(arguments)
    return Prints.VIEW


def shell_state(arguments: Sequence[str]) -> int | None:
    """`set`, `export` and the like list what is set when they are given nothing to set."""
    if not arguments or arguments[0] in ("-p", "-f") or list(arguments) in (["-a"], ["-o"], ["-x"]):
        return Prints.REMARK
    return None


def file_operation(arguments: Sequence[str]) -> int | None:
    if "/dev/stdout" in arguments:
        return Prints.VIEW
    return Prints.REMARK if flags.spellings(arguments) & {"-v", "--verbose"} else None


def sed(arguments: Sequence[str]) -> int | None:
    in_place = any(word.startswith(("-i", "--in-place")) or word in ("-Ei", "-ri") for word in arguments)
    return Prints.NOTHING if in_place else None


def grep(arguments: Sequence[str]) -> int | None:
    is_quiet = any(word in ("-q", "-qE", "-qF", "-qi", "--quiet") for word in arguments)
    return Prints.NOTHING if is_quiet else None


def tar(arguments: Sequence[str]) -> int | None:
    if not arguments:
        return None
    # The first word holds flags even without a dash.
    first = arguments[0] if arguments[0].startswith("-") else f"-{arguments[0]}"
    given = flags.spellings([first, *arguments[1:]])
    if given & {"-O", "--to-stdout"}:
        return Prints.VIEW
    return None if given & {"-t", "-v", "--list", "--verbose", "--help"} else Prints.RUN


def curl(arguments: Sequence[str]) -> int | None:
    saves = flags.spellings(arguments) & {"-o", "-O", "--output", "--remote-name"}
    return Prints.RUN if saves and not _names_standard_output(arguments) else None


def wget(arguments: Sequence[str]) -> int | None:
    return Prints.VIEW if _names_standard_output(arguments) else None


def _names_standard_output(arguments: Sequence[str]) -> bool:
    return any(word in _STANDARD_OUTPUT or word.endswith(("O-", "o-", "=-")) for word in arguments)


def git_overview(arguments: Sequence[str]) -> int | None:
    """`git log` and `git diff`, which only list when they are asked for an overview and no patch."""
    given = set(arguments)
    if given & {"--oneline", "--stat", "--name-only"} and not given & {"-p", "-u", "--patch"}:
        return Prints.LISTING
    return None
