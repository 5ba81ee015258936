"""Which runs of a command are piped, and can be watched by a shell function that is named after their program.

Such a function serves every use of its name in the call, and shows to whatever asks what the name is. In any doubt,
nothing is watched.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fonn.shell import flags, lexer, programs, runners
from fonn.shell.lexer import Command, starts_a_loop
from fonn.shell.traits import Prints, word_set

_MOST_COMMANDS = 200
_NOT_PIPED = "It pipes no known test, build or check command."
_FUNCTION_NAME = r"[A-Za-z0-9_./][A-Za-z0-9_./+-]{0,199}"
_CHANGES_THE_SHELL = word_set("""
    alias unalias function eval exec trap coproc ulimit shopt setopt unsetopt emulate enable disable
    declare typeset functions compgen
""")
_LOOKS_UP_A_NAME = word_set("type which whence where hash unset export")
_HARMLESS_OPTIONS = word_set("-o +o pipefail +e +x +u")
_SETS_ONLY_VARIABLES = r"activate|env|\.env(?:\..*)?|.*\.env"
_GROUP_ENDS = word_set("done fi esac }")
_LEAVES_OUTPUT_ALONE = ("2>", "<", "0<")
# Quotes are gone by now, so this takes too much: up to the last bracket, and what was quoted too.
_EXPANSION = r"(?s)[$<>]?[({\[`].*[)}\]`]|\$\w+|\$.|[*?]|~[^/]*|\\.*"
_LONGEST_PATTERN = 1_000
_SEARCHES = word_set("grep egrep fgrep ggrep rg")
_SEARCH_OPTIONS = word_set("-e -A -B -C -m --regexp --after-context --before-context --context --max-count")
_ONLY_SELECTS = _SEARCH_OPTIONS | word_set("""
    -E -F -G -i -n -w -x -a -h -s -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 --extended-regexp --fixed-strings --ignore-case
    --line-number --word-regexp --text --color --colour --line-buffered --no-group-separator
""")


class PipedRun:
    def __init__(self, words: Sequence[str], name: str, may_hide: bool, filters: Sequence[Command]) -> None:
        self.program = words[0]
        """As it was typed, such as `uv` or `./scripts/test.sh`. It holds nothing that a shell would expand."""
        self.words = list(words)
        """From the program on. Expansions stay as they were written."""
        self.name = name
        """What a note calls it, such as `go test`."""
        self.filters = filters
        self.may_hide = may_hide
        """A filter behind it, or behind another run of its program, could be there to hide something."""

    def may_have_become(self, words: Sequence[str]) -> bool:
        """Whether the shell could expand this run's words to these."""
        first, *literals = _literals(self.words)
        text = "".join(f"\0{word}\1" for word in words)
        if not literals or not text.startswith(first):
            return text == first
        position = len(first)
        for literal in literals[:-1]:
            if (position := text.find(literal, position)) < 0:
                return False
            position += len(literal)
        return text.endswith(literals[-1], position)


def _literals(words: Sequence[str]) -> list[str]:
    """The texts between the expansions, with each word between two control characters."""
    literals = [""]
    for word in words:
        is_plain = word.replace("-", "").replace(".", "").replace("/", "").isalnum()
        first, *rest = [word] if is_plain or len(word) > _LONGEST_PATTERN else re.split(_EXPANSION, word)
        # A word that is nothing but expansions may vanish.
        if rest and not first and not any(rest):
            literals.append("")
            continue
        literals[-1] += f"\0{first}"
        literals += rest
        literals[-1] += "\1"
    return literals


class Watch:
    def __init__(self, runs: Sequence[PipedRun] = (), why_not: str = "", parts: Sequence[Command] = ()) -> None:
        self.runs = list(runs)
        programs_of_parts = {word for link in parts for word in _from_program(link)[:1]}
        self.programs = sorted(word for word in programs_of_parts if re.fullmatch(_FUNCTION_NAME, word))
        """Those of the whole call. An alias of one may hold more runs."""
        self.may_repeat = any(map(starts_a_loop, parts)) or len({run.name for run in runs}) < len(runs)
        """Several runs may have one name."""
        self.why_not = why_not
        """A sentence, if there are no runs."""


class _Doubt(Exception):
    """The message says why a call or one of its pipelines is not watched."""


def plan_watch(command: str, shell: str = "posix") -> Watch:
    """`shell` is `posix` or `powershell`."""
    if "|" not in command:
        return Watch(why_not=_NOT_PIPED)
    if shell != "posix":
        return Watch(why_not="Only bash and zsh can be watched.")
    try:
        return _watch(command)
    except lexer.ShellSyntaxError as error:
        return Watch(why_not=f"The command is not understood: {error}.")
    except _Doubt as doubt:
        return Watch(why_not=str(doubt))


def _watch(command: str) -> Watch:
    chain = lexer.parse(command)
    substituted = list(_substituted(chain))
    if len(chain) + len(substituted) > _MOST_COMMANDS:
        raise _Doubt(f"It has more than {_MOST_COMMANDS} parts.")
    runs: list[PipedRun] = []
    # What else writes to a pipe. A function of its name would take it for the run.
    others = list(substituted)
    why_not = _NOT_PIPED
    for head, *filters in pipelines(chain):
        others += filters[:-1]
        if not filters:
            continue
        if not (name := runners.name_of_run(head.words)):
            others.append(head)
            continue
        try:
            runs.append(_piped_run(name, head, filters))
        except _Doubt as doubt:
            others.append(head)
            why_not = str(doubt)
    if not runs:
        raise _Doubt(why_not)

    for link in (*chain, *substituted):
        _check_part(link, {run.program for run in runs})
    for link in chain:
        _check_text(link, command)
    others += (link for link in chain if link.then != "|" and _may_be_redirected_to_a_pipe(link, runs))
    taken = {word for link in others for word in _from_program(link)[:1]}
    if any("$" in word or "`" in word for word in taken):
        raise _Doubt("It also pipes a program that a variable names.")
    if all(run.program in taken for run in runs):
        raise _Doubt(f"It also takes other output of `{runs[0].program}`, which could not be told from the run's.")
    hiding = {run.program for run in runs if run.may_hide}
    for run in runs:
        run.may_hide = run.program in hiding
    return Watch([run for run in runs if run.program not in taken], parts=[*chain, *substituted])


def _may_be_redirected_to_a_pipe(link: Command, runs: Sequence[PipedRun]) -> bool:
    """Any file may be a named pipe, which matters only if the words do not tell this command from a run."""
    if any(target.startswith(">(") for _, target in link.redirects):
        return True
    words = _from_program(link)
    return bool(words) and _redirects_output(link) and any(run.may_have_become(words) for run in runs)


def _substituted(chain: Sequence[Command]) -> Iterator[Command]:
    for link in chain:
        yield from link.substitutions
        yield from _substituted(link.substitutions)


def pipelines(chain: Sequence[Command]) -> Iterator[list[Command]]:
    stages: list[Command] = []
    for link in chain:
        stages.append(link)
        if link.then != "|":
            yield stages
            stages = []
    if stages:
        raise lexer.ShellSyntaxError("a pipe leads nowhere")


def _from_program(link: Command) -> Sequence[str]:
    """Its words from the one that the shell looks up as a function."""
    for position, word in enumerate(link.words):
        if word not in programs.KEYWORDS and word != "time" and not programs.is_assignment(word):
            return link.words[position:]
    return ()


def _piped_run(name: str, head: Command, filters: Sequence[Command]) -> PipedRun:
    words = _from_program(head)
    wrappers = head.words[: len(head.words) - len(programs.unwrap(head.words))]
    if any(programs.program_name(word) in ("timeout", "gtimeout") for word in wrappers):
        raise _Doubt("`timeout` signals the whole pipeline, and would not if it were watched.")
    if not re.fullmatch(_FUNCTION_NAME, words[0]):
        raise _Doubt("No shell function can be named as its program is written.")
    if runners.keeps_running(head.words, is_piped=True):
        raise _Doubt("It watches files or waits for input.")
    last = programs.unwrap(filters[-1].words)
    is_silent = bool(last) and programs.what_it_prints(last) == Prints.NOTHING
    if is_silent or any(map(_redirects_output, (head, *filters))):
        raise _Doubt("The pipe's text does not reach the model.")
    # A group after the pipe can hold more filters than its first.
    may_hide = any(stage.grouped != head.grouped or not _only_shortens(stage.words) for stage in filters)
    return PipedRun(words, name, may_hide, filters)


def _redirects_output(link: Command) -> bool:
    return any(not operator.startswith(_LEAVES_OUTPUT_ALONE) for operator, _ in link.redirects)


def _only_shortens(words: Sequence[str]) -> bool:
    """Whether a filter shows all, one end, or the lines that were asked for."""
    name = words[0].removeprefix("/usr").removeprefix("/bin/") if words else ""
    if name in _SEARCHES:
        given, operands = flags.split(words[1:], _SEARCH_OPTIONS)
        patterns = 0 if given & {"-e", "--regexp"} else 1
        return given <= _ONLY_SELECTS and len(operands) == patterns
    if name in ("head", "tail", "ghead", "gtail", "cat"):
        return not flags.split(words[1:], ("-n", "-c", "--lines", "--bytes") if name != "cat" else ())[1]
    return name == "tee"


def _check_part(link: Command, watched: set[str]) -> None:
    """Raises `_Doubt` if this part of the call could see a function, or behave otherwise beside one."""
    if link.then == "&":
        raise _Doubt("It starts something in the background.")
    if any(word.lower() == "fonn_mode=off" for word in link.words):
        raise _Doubt("It sets FONN_MODE=off.")
    is_group_end = not link.words or link.words[0] in _GROUP_ENDS
    if is_group_end and (link.then == "|" or ((link.words or link.grouped) and _redirects_output(link))):
        raise _Doubt("The output of a whole group or loop is piped or redirected.")
    name, *arguments = _from_program(link) or [""]
    if name in ("command", "builtin") and arguments:
        name, *arguments = ["type", *arguments] if arguments[0].startswith("-") else arguments
    if name in _CHANGES_THE_SHELL:
        raise _Doubt(f"It uses `{name}`.")
    if name == "set" and not (arguments and _HARMLESS_OPTIONS.issuperset(arguments)):
        raise _Doubt("It uses `set` for more than `pipefail`.")
    if name in ("source", ".") and not re.fullmatch(_SETS_ONLY_VARIABLES, "".join(arguments[:1]).rpartition("/")[2]):
        raise _Doubt("It reads a script into the shell, which may do more than set variables.")
    if name in _LOOKS_UP_A_NAME and any(word in watched or word.startswith("$") for word in arguments):
        raise _Doubt("It asks the shell what the program is.")


def _check_text(link: Command, command: str) -> None:
    """Raises `_Doubt` for what the lexer leaves unparsed."""
    if re.compile(r"[ \t]*\([ \t]*\)").match(command, link.end):
        raise _Doubt("It defines a function.")
    for word in (*link.words, *(target for _, target in link.redirects)):
        insides = [word.partition("$((")[2], *(piece.partition("${")[2] for piece in word.split("}"))]
        if any("$(" in inside or "`" in inside for inside in insides):
            raise _Doubt("An expansion in it may run a command.")
    has_commands = "$(" in link.heredoc or "`" in link.heredoc
    if has_commands and re.search(r"""(?<!<)<<-?+[ \t]*+[^'"\\<]""", command[link.start : link.end]):
        raise _Doubt("A here-document in it runs commands.")
