"""RSpec's documentation format. Its rows are plain prose, like a test's own prints, so they are checked as a tree."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import indent

_CONSTANT = re.compile(r"[A-Z]\w*(?:::[A-Z]\w*)*").fullmatch
_USUAL_GROUP = re.compile(
    r" +(?:[#.]\w|::[A-Z]|(?:when|with|without|if|unless|for|given|and|as|on|behaves like|GET|POST|PUT|PATCH|DELETE) )"
).match
_FAILED = re.compile(r" \(FAILED - (\d{1,9})\)$").search


class _Node:
    """A group, or an example if it has no children."""

    def __init__(self, line: int, parent: _Node | None, follows_print: bool) -> None:
        self.line = line
        self.parent = parent
        self.children = 0
        self.stays = follows_print


def mark_tree(marks: Marks, lines: Lines, start: int, stop: int, total: int, headers: dict[int, int]) -> None:
    """Fold the rows of examples that passed, or that failed and are named below. `headers` locates those."""
    nodes = _nodes(lines, start, stop)
    if sum(not node.children for node in nodes) != total:
        return
    first_header = list(headers.values())[:1]
    for node in reversed(nodes):
        line = lines[node.line]
        if node.children:
            if not node.stays and _is_usual_group(line):
                marks.noise(node.line, node.line + 1, "passing rows", _is_usual_group)
        elif failed := _FAILED(line):
            header = headers.get(int(failed[1]))
            if header is not None and not node.stays and lines[header].endswith(line[: failed.start()].strip()):
                marks.context(node.line, node.line + 1, "failing rows", _FAILED, first_header, 1)
            else:
                node.stays = True
        elif node.stays or " (PENDING: " in line or _may_be_a_print(lines, node):
            node.stays = True
        else:
            marks.noise(node.line, node.line + 1, "passing rows", _is_indented, 1)
        if node.stays and node.parent:
            node.parent.stays = True


def _is_usual_group(line: str) -> object:
    return _CONSTANT(line) or _USUAL_GROUP(line)


def _is_indented(line: str) -> bool:
    return line.startswith("  ")


def _may_be_a_print(lines: Lines, node: _Node) -> bool:
    """An indented print makes the example above it look like a group of one, and the count still adds up."""
    parent = node.parent
    return (
        parent is not None
        and parent.children == 1
        and parent.parent is not None
        and not _USUAL_GROUP(lines[parent.line])
    )


def _nodes(lines: Lines, start: int, stop: int) -> list[_Node]:
    """A top group follows a blank line, and each level is indented by two more spaces. Other lines are prints."""
    nodes: list[_Node] = []
    path: list[_Node] = []
    follows_print = False
    for index in range(start, stop):
        line = lines[index]
        if not line:
            continue
        depth, odd = divmod(indent(line), 2)
        if odd or depth > len(path) or (depth == 0 and index > 0 and lines[index - 1]):
            follows_print = True
            continue
        del path[depth:]
        node = _Node(index, path[-1] if path else None, follows_print and depth > 0)
        if path:
            path[-1].children += 1
        nodes.append(node)
        path.append(node)
        follows_print = False
    return [node for node in nodes if node.children or node.parent]
