"""Which commands test, build or check, and then end. Only these are ever rewritten or watched."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from fonn.shell import programs, table
from fonn.shell.traits import Prints, Runner, word_set

_TASK = r"(?:.*:)?(?:t|all|ci|tests?|spec|check|lint|build|compile|verify|package|assemble|type-?check)(?:[-_:A-Z].*)?"
_WAITING_FLAG = (
    r"--(?:watch(?:[aA]ll)?(?:=true)?|watch-.*|looponfail|continuous|pdb|ui|inspect.*|interactive|"
    r"start-paused|pause-after-load|listen-on-stdin)"
)
_WAITING_TASK = r"(?:.*[-_:])?(?:watch|dev|serve|ui|debug)(?:[-_:].*)?"
_OTHER_TASK = r"(?:.*[-_:])?(?:tests?|e2e|unit|integration|coverage|check|lint|vet|clippy|tsc|types|validate)(?::.*)?"
_SBT_TASK = r"[a-zA-Z].*/(?:compile|test|testOnly.*|testQuick.*)"
# `+` runs a command for every version of Scala, and `++ 3.3.1` for one.
_SBT_VERSIONS = r"^\s*(?:\+\+\s*\S*|\+)"
_SBT_SET_UP = word_set("project reload set")
CHECKING_TASK = f"{_TASK}|{_OTHER_TASK}|{_SBT_TASK}"
# To pytest `--trace` means a debugger. To these it only means more output.
_TRACING = word_set("mix rake rails")
FORMATTERS = word_set("ruff black isort prettier cargo deno biome")
INTERPRETERS = r"(?:ba|z|da)?sh|python[\d.]*|node|bun|tsx|ruby|php|perl"
_TEST_WORDS = word_set("test tests runtests spec specs e2e")
_CHECK_WORDS = word_set("build check checks ci lint typecheck verify")
SCRIPT_WORDS = _TEST_WORDS | _CHECK_WORDS
_PLAIN_NAME = r"[\w./:@+ -]{1,60}"
_SERVERS = word_set("uvicorn gunicorn hypercorn daphne http.server celery nodemon vite webpack nginx puma redis-server")
_WORK = word_set("install ci build up start serve server runserver dev")


def is_runner(words: Sequence[str]) -> bool:
    tool = _tool_run_in_place(words)
    if not tool:
        return False
    runner = programs.row_of(tool).runner
    if runner in (Runner.NEVER, Runner.ALWAYS, Runner.MAY_ASK):
        return runner == Runner.ALWAYS
    if tasks := _tasks(tool):
        return all(re.fullmatch(_TASK, task) for task in tasks)
    return programs.program_name(tool[0]).endswith("make")


def writes_a_log(words: Sequence[str]) -> bool:
    """Whether it is known to tell how its work goes. Any other program may print data or a document."""
    tool = _tool_run_in_place(words)
    if not tool:
        return False
    program, name = programs.row_of(tool), programs.program_name(tool[0])
    if program.is_log or name in _SERVERS or name_of_run(words) or keeps_running(words):
        return True
    operands = list(islice(programs.operands(tool[1:], program.options), 2))
    if program is table.RUN:
        return (name, *operands[:1]) == ("flask", "run") or not {"serve", "runserver"}.isdisjoint(operands)
    return not _WORK.isdisjoint(operands)


def name_of_run(words: Sequence[str]) -> str:
    """`go test`, `pytest` or `./test.sh`, if the command tests, builds or checks. It is empty for any other.

    This takes in more than `is_runner`, since a run that is only watched need not be known to end.
    """
    tool = _tool_run_in_place(words)
    if not tool or programs.what_it_prints(tool) != Prints.RUN or "--version" in tool:
        return ""
    program, tasks = programs.program_name(tool[0]), _tasks(tool)
    names_checks = bool(tasks) and all(re.fullmatch(CHECKING_TASK, task) for task in tasks)
    is_known = is_runner(tool) or programs.row_of(tool).runner == Runner.MAY_ASK
    if script := _test_script(tool):
        name = script
    elif is_known or names_checks or program == "vitest" or (program in FORMATTERS and "--check" in tool):
        name = " ".join((program, *_action(tool, tasks)))
    else:
        return ""
    return name if re.fullmatch(_PLAIN_NAME, name) else "the run"


def _action(tool: Sequence[str], tasks: Sequence[str]) -> Sequence[str]:
    """The words after the program that say what it does: `run lint`, `test`, or none."""
    name = programs.program_name(tool[0])
    general = table.PROGRAMS.get(name, table.RUN)
    first_two = list(islice(programs.operands(tool[1:], general.options), 2))
    first = first_two[:1]
    if tasks:
        return ["run", *tasks] if first == ["run"] else tasks
    if len(first_two) == 2 and " ".join((name, *first_two)) in table.PROGRAMS:
        return first_two
    return first if general.subcommands and "".join(first).isalpha() else ()


def _test_script(tool: Sequence[str]) -> str:
    """The project's own script, if its name says that it tests or checks."""
    if programs.program_name(tool[0]) == "ruby":
        # Minitest's files are run with their load path: `ruby -Itest test/cart_test.rb`.
        tool = [word for before, word in pairwise(("", *tool)) if before != "-I" and not re.fullmatch(r"-I.*|-w", word)]
    is_interpreted = len(tool) > 1 and re.fullmatch(INTERPRETERS, programs.program_name(tool[0]))
    script = tool[1] if is_interpreted else tool[0]
    folder, _, file = script.lower().rpartition("/")
    if script.startswith("-") or not (folder or (is_interpreted and "." in file)):
        return ""
    stem = file.rpartition(".")[0] or file
    parts = [part for part in re.split(r"[-_.]", stem) if part not in ("run", "all")]
    if not parts:
        return script if folder.rpartition("/")[2] in ("ci", ".ci", "test", "tests") else ""
    # `check_users.py` and `make_test_data.py` may well print data.
    is_named_so = parts[0] in _TEST_WORDS or parts[-1] in _TEST_WORDS or _CHECK_WORDS.issuperset(parts)
    return script if is_named_so else ""


def keeps_running(words: Sequence[str], is_piped: bool = False) -> bool:
    """Whether it watches files, serves, or stops in a debugger."""
    tool = _tool_run_in_place(words)
    if not tool:
        return False
    program, name = programs.row_of(tool), programs.program_name(tool[0])
    if program.watch_flag and program.watch_flag in tool[1:]:
        return True
    if any(re.fullmatch(_WAITING_FLAG, word) for word in tool[1:]):
        return True
    if "--trace" in tool[1:] and name not in _TRACING:
        return True
    if name == "vitest":
        # It watches by default only in a terminal.
        return bool({"watch", "dev", "-w"} & set(tool)) if is_piped else not {"run", "--run"} & set(tool)
    tasks = _tasks(tool)
    if name == "sbt" and any(task.startswith("~") for task in tasks):
        return True
    return any(re.fullmatch(_WAITING_TASK, task) for task in tasks)


def _tool_run_in_place(words: Sequence[str]) -> Sequence[str]:
    """The words of the tool that really runs. There are none if it runs elsewhere or as someone else."""
    wrappers, inner = programs.wrappers_and_command(words)
    return programs.started_tool(inner) if all(wrapper.in_place for wrapper in wrappers) else ()


def _tasks(tool: Sequence[str]) -> list[str]:
    """The script, or the targets, that these words name."""
    program = programs.row_of(tool)
    arguments = tool[1 : tool.index("--")] if "--" in tool else tool[1:]
    if programs.program_name(tool[0]) == "sbt":
        arguments = _sbt_commands(arguments)
    tasks = [word for word in programs.operands(arguments, program.options) if not word.isdigit() and "=" not in word]
    if program.runner == Runner.BY_SCRIPT:
        return tasks[1:2] if tasks[:1] in (["run"], ["run-script"]) else tasks[:1]
    if program.runner == Runner.BY_TASKS:
        return [task for task in tasks if task != "clean" or len(tasks) == 1]
    return []


def _sbt_commands(arguments: Sequence[str]) -> list[str]:
    """One argument may hold several commands, each with arguments of its own."""
    commands = (re.sub(_SBT_VERSIONS, "", text).split() for argument in arguments for text in argument.split(";"))
    return [words[0] for words in commands if words and words[0] not in _SBT_SET_UP]
