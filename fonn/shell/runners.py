"""Which commands test, build or check, and then end. Only these are ever rewritten."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.shell import programs
from fonn.shell.traits import Runner

_TASK = r"(?:.*:)?(?:t|all|ci|tests?|spec|check|lint|build|compile|verify|package|assemble|type-?check)(?:[-_:A-Z].*)?"
_WAITING_FLAG = r"--(?:watch(?:[aA]ll)?(?:=true)?|watch-.*|looponfail|continuous|pdb|trace|ui|inspect.*|interactive)"
_WAITING_TASK = r"(?:.*[-_:])?(?:watch|dev|serve|ui|debug)(?:[-_:].*)?"


def is_runner(words: Sequence[str]) -> bool:
    tool = _tool_run_in_place(words)
    if not tool:
        return False
    runner = programs.row_of(tool).runner
    if runner in (Runner.NEVER, Runner.ALWAYS):
        return runner == Runner.ALWAYS
    if tasks := _tasks(tool):
        return all(re.fullmatch(_TASK, task) for task in tasks)
    return programs.program_name(tool[0]).endswith("make")


def keeps_running(words: Sequence[str]) -> bool:
    """Whether it watches files, serves, or stops in a debugger."""
    tool = _tool_run_in_place(words)
    if not tool:
        return False
    program = programs.row_of(tool)
    if program.watch_flag and program.watch_flag in tool[1:]:
        return True
    if any(re.fullmatch(_WAITING_FLAG, word) for word in tool[1:]):
        return True
    if programs.program_name(tool[0]) == "vitest":
        return not {"run", "--run"} & set(tool)
    return any(re.fullmatch(_WAITING_TASK, task) for task in _tasks(tool))


def _tool_run_in_place(words: Sequence[str]) -> Sequence[str]:
    """The words of the tool that really runs. There are none if it runs elsewhere or as someone else."""
    wrappers, inner = programs.wrappers_and_command(words)
    return programs.started_tool(inner) if all(wrapper.in_place for wrapper in wrappers) else ()


def _tasks(tool: Sequence[str]) -> list[str]:
    """The script, or the targets, that these words name."""
    program = programs.row_of(tool)
    arguments = tool[1 : tool.index("--")] if "--" in tool else tool[1:]
    tasks = [word for word in programs.operands(arguments, program.options) if not word.isdigit() and "=" not in word]
    if program.runner == Runner.BY_SCRIPT:
        return tasks[1:2] if tasks[:1] in (["run"], ["run-script"]) else tasks[:1]
    if program.runner == Runner.BY_TASKS:
        return [task for task in tasks if task != "clean" or len(tasks) == 1]
    return []
