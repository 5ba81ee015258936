"""Which commands test, build or check, and then end. Only these are ever rewritten."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.shell import programs

_ALWAYS = frozenset(
    """
    pytest py.test unittest nose2 tox nox mypy pyright basedpyright pylint flake8 pyflakes pycodestyle bandit
    jest mocha ava tap jasmine tsc vue-tsc eslint stylelint oxlint
    phpunit pest paratest phpstan psalm phpcs rspec rubocop
    ctest ninja gcc g++ cc c++ clang clang++ clang-tidy rustc javac staticcheck gotestsum shellcheck bats
    """.split()  # noqa: SIM905
)
# What must follow the program's name.
_SUBCOMMANDS = {
    "cargo": "test build check clippy nextest t b c",
    "go": "test build vet",
    "golangci-lint": "run",
    "ruff": "check",
    "ty": "check",
    "pre-commit": "run",
    "vitest": "run --run",
    "playwright": "test",
    "biome": "check lint ci",
    "node": "--test",
    "deno": "test check lint",
    "vite": "build",
    "next": "build lint",
    "dotnet": "test build",
    "swift": "test build",
    "mix": "test compile",
    "cmake": "--build",
    "meson": "test compile",
    "bazel": "test build",
    "rails": "test",
    "artisan": "test",
    "manage.py": "test check",
}
# They run whatever the project has defined, so the name of the script or target decides.
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun", "composer")
_TASK_RUNNERS = ("make", "gmake", "just", "rake", "mvn", "mvnw", "gradle", "gradlew")
_TASK = r"(?:.*:)?(?:t|all|ci|tests?|spec|check|lint|build|compile|verify|package|assemble|type-?check)(?:[-_:A-Z].*)?"
_OPTIONS_WITH_VALUE = frozenset("-C -f -w -F -pl -P -x --prefix --filter --workspace --cwd --dir --tests".split())  # noqa: SIM905

# The wrappers that run their command here, once, as the same user.
_PLAIN_WRAPPER = r"time|g?timeout|env|nice|npx|bunx|uvx?|npm|pnpm|yarn|poetry|pipenv|pdm|hatch|bundle|composer|python.*"
_OTHER_WRAPPERS = frozenset("sudo doas watch nohup setsid xargs command builtin docker podman kubectl".split())  # noqa: SIM905
_WAITING_FLAG = r"--(?:watch(?:[aA]ll)?(?:=true)?|watch-.*|looponfail|continuous|pdb|trace|ui|inspect.*|interactive)"
_WAITING_SHORT_FLAGS = {"pytest": "-f", "gradle": "-t", "gradlew": "-t"} | dict.fromkeys(
    ("tsc", "vue-tsc", "mocha", "ava", "vitest", "vite"), "-w"
)
_WAITING_TASK = r"(?:.*[-_:])?(?:watch|dev|serve|ui|debug)(?:[-_:].*)?"


def is_runner(words: Sequence[str]) -> bool:
    name, arguments = _program(words)
    if name in _SCRIPT_RUNNERS:
        return any(re.fullmatch(_TASK, script) for script in _tasks(name, arguments))
    if name in _TASK_RUNNERS:
        tasks = _tasks(name, arguments)
        return all(re.fullmatch(_TASK, task) for task in tasks) if tasks else name.endswith("make")
    action = next((word for word in arguments if not word.startswith("+")), "")
    return name in _ALWAYS or action in _SUBCOMMANDS.get(name, "").split()


def keeps_running(words: Sequence[str]) -> bool:
    """Whether it watches files, serves, or stops in a debugger."""
    name, arguments = _program(words)
    if _WAITING_SHORT_FLAGS.get(name) in arguments or any(re.fullmatch(_WAITING_FLAG, word) for word in arguments):
        return True
    if name == "vitest":
        return not {"run", "--run"} & set(arguments)
    tasks = _tasks(name, arguments) if name in (*_SCRIPT_RUNNERS, *_TASK_RUNNERS) else ()
    return any(re.fullmatch(_WAITING_TASK, task) for task in tasks)


def _program(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """The program that really runs and its arguments. It has no name if it runs elsewhere or as someone else."""
    inner = programs.unwrap(words)
    around = [
        programs.program_name(word) for word in words[: len(words) - len(inner)] if not programs.is_assignment(word)
    ]
    if not inner or (around and not re.fullmatch(_PLAIN_WRAPPER, around[0])) or _OTHER_WRAPPERS.intersection(around):
        return "", ()
    name, script = programs.program_name(inner[0]), programs.program_name("".join(inner[1:2]))
    starts_script = name.startswith(("python", "php")) and script in ("manage.py", "artisan", "phpunit")
    if starts_script or (name in ("pnpm", "yarn") and (script in _ALWAYS or script in _SUBCOMMANDS)):
        return script, inner[2:]
    return name, inner[1:]


def _tasks(name: str, arguments: Sequence[str]) -> list[str]:
    """The script, or the targets, that these arguments name."""
    tasks = []
    for before, word in zip(("", *arguments), arguments, strict=False):
        if word == "--":
            break
        is_value = before in _OPTIONS_WITH_VALUE or word.isdigit() or "=" in word
        if not word.startswith("-") and not is_value:
            tasks.append(word)
    if name in _SCRIPT_RUNNERS:
        return tasks[1:2] if tasks[:1] in (["run"], ["run-script"]) else tasks[:1]
    return [task for task in tasks if task != "clean" or len(tasks) == 1]
