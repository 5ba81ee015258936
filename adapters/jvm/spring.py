"""Spring describes a context that did not load in some 2,000 characters, and again for each test that needs it."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rebuilding import without_hashes
from fonn.adapters.shared.worth import LONGEST_LABEL

_SIGN = "MergedContextConfiguration@"
_DESCRIPTION = re.compile(
    r"(?:(?<=load ApplicationContext for )|(?<=load context for ))"
    r"(?P<kind>\[\w*MergedContextConfiguration)@[0-9a-f]++ testClass = (?P<test_class>[\w.$]++),.*"
)


def fold_context_descriptions(marks: Marks, lines: Lines) -> None:
    """Call it last: it also takes the descriptions out of the messages by which problems are grouped."""
    firsts: dict[str, tuple[int, re.Match[str]]] = {}
    for index, line in enumerate(lines):
        if _SIGN in line and (found := _DESCRIPTION.search(line)):
            first, original = firsts.setdefault(_context(found), (index, found))
            if first == index:
                for name in _names(found):
                    marks.register_name(name, index)
            else:
                _fold(marks, index, found, first, original)
    for problem in marks.problems if firsts else ():
        # With no cause under it, only the context tells one failure from another.
        if found := _DESCRIPTION.search(problem.message.rpartition("\n")[2]):
            problem.subject = _context(found)
        problem.message = _DESCRIPTION.sub(r"\g<kind>", problem.message)


def _context(description: re.Match[str]) -> str:
    """What is the same for all classes that share the context."""
    return without_hashes(description[0].replace(_names_its_class(description), "")).rstrip()


def _fold(marks: Marks, line: int, copy: re.Match[str], first: int, original: re.Match[str]) -> None:
    name = next((name for name in _names(original) if marks.names_at[name] == [first]), "")
    label = f'"{_opening(copy).strip()}" {name}'
    changes = [(_opening(original), _opening(copy))]
    if copy["test_class"] != original["test_class"]:
        label += f", here with {_names_its_class(copy)}"
        changes.append((_names_its_class(original), _names_its_class(copy)))
    if name and len(label) <= LONGEST_LABEL:
        marks.reworded(line, first, label, changes, refers_to=name)


def _opening(description: re.Match[str]) -> str:
    return description.string[: description.start()]


def _names_its_class(description: re.Match[str]) -> str:
    return f"testClass = {description['test_class']}"


def _names(description: re.Match[str]) -> list[str]:
    """The shorter first."""
    names = (description["test_class"].rpartition(".")[2], description["test_class"])
    return [f"the context described above for {name}" for name in dict.fromkeys(names)]
