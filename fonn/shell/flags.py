"""The spellings of a command's flags, so that an adapter need look for only one of them.

It runs for every command, and so compiles no pattern.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

# GNU's and Python's option parsers take any unambiguous start of a long flag.
_OFTEN_SHORTENED = ("--dry-run", "--just-print", "--recon", "--simulate", "--verbose", "--collect-only", "--durations")
_SHORTEST_ABBREVIATION = len("--dry")
_LONGEST_CLUSTER = 12


def spellings(arguments: Sequence[str]) -> set[str]:
    """The arguments, and what else each flag among them may mean.

    Without knowing the program, `-run` may be `--run`, `-r -u -n` or `-r un`. All are given, because a flag can only
    make an adapter keep more.
    """
    found = set(arguments)
    for position, word in enumerate(arguments):
        name, value = _name_and_value(word)
        if not name:
            continue
        following = "".join(arguments[position + 1 : position + 2])
        if value is None and following and not following.startswith("-"):
            value = following
        for spelling in _long_names(name):
            found.update(_with_value(spelling, value))
        if not name.startswith("--"):
            found.update(_cluster(name[1:], value))
    clusters = (word for word in arguments if word.startswith("-") and word[1:].isalpha())
    verbosity = sum(cluster.count("v") for cluster in clusters) + arguments.count("--verbose")
    found.update("-" + "v" * count for count in range(2, min(verbosity, 4) + 1))
    return found


def split(arguments: Sequence[str], options: Container[str]) -> tuple[set[str], list[str]]:
    """The flags that are surely given, and the operands, for a program whose `options` with a value are known."""
    given: set[str] = set()
    operands: list[str] = []
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            operands += rest
        elif not word.startswith("-"):
            operands.append(word)
        elif word.startswith("--"):
            given.add(word.partition("=")[0])
            if word in options:
                next(rest, None)
        else:
            for position, letter in enumerate(word[1:], 2):
                given.add(f"-{letter}")
                if f"-{letter}" in options:
                    if position == len(word):
                        next(rest, None)
                    break
    return given, operands


def _name_and_value(word: str) -> tuple[str, str | None]:
    """Of `--name=value`, `-name:value` or MSBuild's `/name:value`. The name is empty if the word is no flag."""
    name = word.partition("=")[0].partition(":")[0]
    value = word[len(name) + 1 :] if name != word else None
    if name.startswith("/") and name[1:].isalpha() and value is not None:
        return f"-{name[1:]}", value
    is_flag = name.startswith("-") and name.lstrip("-")[:1].isalpha()
    return (name, value) if is_flag else ("", None)


def _with_dashes(name: str) -> str:
    """`listTests` and `list_tests` as `list-tests`."""
    letters = []
    for before, letter in zip(f" {name}", name.replace("_", "-"), strict=False):
        if before.islower() and letter.isupper():
            letters.append("-")
        letters.append(letter.lower())
    return "".join(letters)


def _with_value(name: str, value: str | None) -> tuple[str, ...]:
    return (name,) if value is None else (name, f"{name}={value}", value)


def _long_names(name: str) -> Iterator[str]:
    yield name
    if len(name) > len("-v"):
        usual = "--" + _with_dashes(name.lstrip("-"))
        yield usual
        if name.startswith("--") and len(usual) >= _SHORTEST_ABBREVIATION:
            yield from (whole for whole in _OFTEN_SHORTENED if whole.startswith(usual))


def _cluster(letters: str, value: str | None) -> Iterator[str]:
    """Any letter may be the one that takes the rest of the word, or the next word, as its value."""
    is_cluster = len(letters) <= _LONGEST_CLUSTER and letters.isalnum()
    for position, letter in enumerate(letters if is_cluster else letters[0]):
        yield f"-{letter}"
        if rest := letters[position + 1 :] or value:
            yield f"-{letter}={rest}"
