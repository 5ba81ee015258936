"""Finding the program that a command really runs, and its row in the table."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import islice, pairwise

from fonn.shell import lexer, table
from fonn.shell.table import PROGRAMS
from fonn.shell.traits import Prints, Program, word_set

KEYWORDS = word_set("if then else elif fi while until do done { } ! esac")
SHELLS = word_set("bash sh zsh dash ksh ash")
_WINDOWS_ENDINGS = (".exe", ".cmd", ".bat", ".com")
_MOST_SUBCOMMANDS = 2
# As any program's operand, they mean that it shows something, as in `adb shell cat`.
_SHOWING_WORDS = word_set("cat -cat head tail grep sed logs capture-pane")
_TAKE_A_COMMAND = ("find", "fd", "parallel", "docker", "su")
_CONTAINER_TOOLS = word_set("docker podman nerdctl finch docker-compose podman-compose")
_TEST_FILTERS = ("-k", "-t", "-g", "--grep", "--filter")
_PROJECT_SCRIPTS = ("manage.py", "artisan", "phpunit")


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    return name.rpartition(".")[0] if name.endswith(_WINDOWS_ENDINGS) else name


def unwrap(words: Sequence[str]) -> Sequence[str]:
    """The words of the command that really runs, without keywords, variables and wrappers such as `uv run`."""
    return wrappers_and_command(words)[1]


def wrappers_and_command(words: Sequence[str]) -> tuple[list[Program], Sequence[str]]:
    wrappers: list[Program] = []
    position = 0
    has_entrypoint = "--entrypoint" in " ".join(words)
    while position < len(words):
        if words[position] in KEYWORDS or is_assignment(words[position]):
            position += 1
            continue
        if has_entrypoint and program_name(words[position]) in _CONTAINER_TOOLS:
            return [*wrappers, PROGRAMS["docker run"]], _entrypoint(words[position:]) or words[position:]
        if program_name(words[position]).startswith("python") or program_name(words[position]) == "py":
            inner = _after_module_flag(words, position + 1)
            wrapper = None
        else:
            wrapper, inner = _wrapper_at(words, position)
        if inner >= len(words):
            break
        if wrapper:
            wrappers.append(wrapper)
        position = inner
    return wrappers, words[position:]


def _entrypoint(words: Sequence[str]) -> Sequence[str]:
    """The command that `--entrypoint` starts, with the arguments that follow the image. Nothing without that flag."""
    for position, word in enumerate(words[:-1]):
        if word.partition("=")[0] == "--entrypoint":
            program, *rest = [word.partition("=")[2], *words[position + 1 :]] if "=" in word else words[position + 1 :]
            _, after_image = _wrapper_at(["docker", "run", *rest], 0)
            return [*program.split(), *rest[after_image - 2 :]]
    return ()


def _wrapper_at(words: Sequence[str], start: int) -> tuple[Program | None, int]:
    """The wrapper and where its command starts, or the end if there is none."""
    name = program_name(words[start])
    for length in range(_MOST_SUBCOMMANDS + 1, 0, -1):
        wrapper = PROGRAMS.get(" ".join((name, *words[start + 1 : start + length])))
        if wrapper is None:
            continue
        if wrapper.wraps_after is None:
            break
        position, operands_left = start + length, wrapper.wraps_after
        while position < len(words) and (words[position].startswith("-") or operands_left):
            if not words[position].startswith("-"):
                operands_left -= 1
            position += 2 if words[position] in wrapper.options else 1
        return wrapper, position
    return None, len(words)


def _after_module_flag(words: Sequence[str], position: int) -> int:
    while position < len(words) and words[position].startswith("-") and words[position] != "-c":
        if words[position] == "-m":
            return position + 1
        position += 2 if words[position] in ("-X", "-W") else 1
    return len(words)


def started_tool(words: Sequence[str]) -> Sequence[str]:
    """The tool's own words in `python manage.py test` or `yarn jest`; any other command as it is."""
    if len(words) < 2:
        return words
    name, second = program_name(words[0]), program_name(words[1])
    if name.startswith(("python", "php")) and second in _PROJECT_SCRIPTS:
        return words[1:]
    if name in ("pnpm", "yarn", "bun"):
        tool = words[2:] if second == "run" and len(words) > 2 else words[1:]
        if row_of(tool).runner or tool[0] == "vitest":
            return tool
    return words


def operands(arguments: Sequence[str], options: Container[str]) -> Iterator[str]:
    """The arguments that are no flag, and no value of one of these `options`."""
    for before, word in pairwise(("", *arguments)):
        if not word.startswith(("-", "+")) and before not in options:
            yield word


def row_of(words: Sequence[str]) -> Program:
    name = program_name(words[0])
    general = PROGRAMS.get(name, table.RUN)
    actions = list(islice(operands(words[1:], general.options), _MOST_SUBCOMMANDS))
    for subcommands in (actions, actions[:1], words[1:2]):
        if subcommands and (specific := PROGRAMS.get(" ".join((name, *subcommands)))):
            return specific
    if general is table.RUN and words[0].lower().startswith(table.SHOWING_VERBS) and "." not in name:
        return table.CMDLET_THAT_SHOWS
    return general


def what_it_prints(words: Sequence[str]) -> int:
    name, program = program_name(words[0]), row_of(words)
    if "$" in name or "`" in name:
        return Prints.UNKNOWN
    prints = program.rule(words[1:]) if program.rule else None
    if prints is None:
        prints = program.prints
    if prints in (Prints.NOTHING, Prints.REMARK) and not program.rule and _is_a_projects_script(words[0]):
        return Prints.RUN
    if prints not in (Prints.RUN, Prints.LISTING):
        return prints
    if not program.is_log and not _is_a_subcommand_of_a_viewer(name) and _runs_a_viewer(name, words):
        return Prints.VIEW
    return Prints.LISTING if "--help" in words else prints


def _is_a_projects_script(word: str) -> bool:
    """`bin/test` and `./sync` are not the system's programs of those names."""
    return ("/" in word or "\\" in word) and not word.startswith(("/bin/", "/usr/bin/"))


def _is_a_subcommand_of_a_viewer(name: str) -> bool:
    """The table has spoken for `git commit -m "cat …"`, whatever its operands say."""
    return PROGRAMS.get(name, table.RUN).prints == Prints.VIEW


def _runs_a_viewer(name: str, words: Sequence[str]) -> bool:
    """`find -exec cat`, or a wrapper that is not known."""
    if name in _TAKE_A_COMMAND:
        commands = (word for before, word in pairwise(words) if name != "find" or before.startswith(("-exec", "-ok")))
        if any(PROGRAMS.get(program_name(word), table.RUN).prints == Prints.VIEW for word in commands):
            return True
    # After a test runner's filter, or among packages to install, such a word is only a name.
    named = (word for before, word in pairwise(words) if before not in _TEST_FILTERS)
    return "install" not in words and any(word.partition(" ")[0] in _SHOWING_WORDS for word in named)


def command_name(command: str) -> str:
    """What a chain mainly runs: `npm run lint` for `cd web && npm run lint -- --fix | tail`."""
    try:
        chain = [words for link in lexer.parse(command) if (words := unwrap(link.words))]
    except lexer.ShellSyntaxError:
        chain = []
    kinds = [PROGRAMS.get(program_name(words[0]), table.RUN).prints for words in chain]
    runs = [words for words, kind in zip(chain, kinds, strict=True) if kind == Prints.RUN]
    others = [words for words, kind in zip(chain, kinds, strict=True) if kind not in (Prints.NOTHING, Prints.REMARK)]
    candidates = runs or others
    return _name_with_subcommand(candidates[0]) if candidates else "(no command)"


def _name_with_subcommand(words: Sequence[str]) -> str:
    name = program_name(words[0])
    program = PROGRAMS.get(name, table.RUN)
    if not program.subcommands:
        return name
    actions = [word for word in operands(words[1:], program.options) if word not in ("pip", "compose")]
    names_a_script = actions[:1] in (["run"], ["artisan"]) and name != "docker"
    return " ".join((name, *actions[: 2 if names_a_script else 1]))
