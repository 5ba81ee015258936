"""RSpec's documentation format. Its rows are plain prose, like a test's own prints, so they are checked as a tree."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import indent
from fonn.adapters.shared.trouble import reports_trouble

_CONSTANT = Grammar(r"[A-Z]\w*+(?:::[A-Z]\w*+)*")
_USUAL_GROUP = re.compile(
    r" +(?:[#.]\w|::[A-Z]|(?:when|with|without|if|unless|for|given|and|as|on|behaves like|GET|POST|PUT|PATCH|DELETE) )"
).match
_FAILED = Grammar(r"(?:  )+(\S.*) \(FAILED - (\d{1,9})\)")
# Prose has no shape of its own: the totals, which it adds up to, vouch for it.
_PROSE = Grammar(_CONSTANT, r"\d++ examples?, \d++ failures?.*", free=r"(?:  )+\S.*")
# A title may hold nearly anything. These are only what none is: an assignment, a dump, a line of a log.
_IS_PRINTED = re.compile(r"^ ++(?:[\w@.]++ ?= ?\S++$|\[?DEBUG\b|\[?[\d-]*+[T ]?\d\d:\d\d:\d\d)|[{\[]$").search


class _Node:
    """A group, or an example if it has no children."""

    def __init__(self, line: int, parent: _Node | None, follows_print: bool) -> None:
        self.line = line
        self.parent = parent
        self.children: list[_Node] = []
        self.stays = follows_print


class Tree:
    """A top group follows a blank line, and each level is indented by two more spaces. Other lines are prints."""

    def __init__(self, lines: Lines, span: range) -> None:
        self._lines = lines
        self._nodes: list[_Node] = []
        path: list[_Node] = []
        follows_print = False
        for index in span:
            line = lines[index]
            if not line:
                continue
            depth, odd = divmod(indent(line), 2)
            is_stray = depth == 0 and index > 0 and lines[index - 1]
            if odd or depth > len(path) or is_stray:
                follows_print = True
                continue
            del path[depth:]
            node = _Node(index, path[-1] if path else None, follows_print and depth > 0)
            if node.parent:
                node.parent.children.append(node)
            self._nodes.append(node)
            path.append(node)
            follows_print = False

    def mark(self, marks: Marks, total: int, totals_line: int, headers: dict[int, int]) -> None:
        """Fold the rows of examples that passed, or that failed and are named below. `headers` locates those."""
        nodes = [node for node in self._nodes if node.children or node.parent]
        prints = self._prints([node for node in nodes if not node.children], total)
        if prints is None:
            return
        after_prints = {node.line + 1 for node in prints}
        for node in reversed(nodes):
            if node in prints or (node.line in after_prints and not node.children):
                node.stays = True
            if not node.stays:
                node.stays = not self._fold(marks, node, totals_line, headers)
            if node.stays and node.parent:
                node.parent.stays = True

    def _prints(self, leaves: list[_Node], total: int) -> set[_Node] | None:
        """The leaves that the count of examples shows to be prints. None if it does not show which they are."""
        surplus = len(leaves) - total
        if surplus == 0:
            return set()
        odd = {leaf for leaf in leaves if _is_printed(self._lines[leaf.line])}
        # A group's own examples all run before the groups in it.
        misplaced: set[_Node] = set()
        for group in self._nodes:
            groups = (child for child in group.children if child.children)
            inner = next((child for child in groups if not self._may_be_a_print(child.children[0])), None)
            if inner:
                misplaced.update(child for child in group.children if child.line > inner.line and not child.children)
        return next((found for found in (misplaced, misplaced | odd) if len(found) == surplus), None)

    def _fold(self, marks: Marks, node: _Node, totals_line: int, headers: dict[int, int]) -> bool:
        index, line = node.line, self._lines[node.line]
        if node.children:
            if not (_CONSTANT(line) or _USUAL_GROUP(line)):
                # It may be an example that a print follows. It stays, and so do the groups over it.
                return False
            marks.noise(index, index + 1, self._label(node), _PROSE, anchors=(totals_line,))
        elif failed := _FAILED(line):
            header = headers.get(int(failed[2]))
            if header is None or not self._lines[header].endswith(failed[1]):
                return False
            marks.context(index, index + 1, "failing rows", _FAILED, (totals_line,), 1)
        elif " (PENDING: " in line or " (FAILED - " in line or self._may_be_a_print(node):
            return False
        else:
            marks.noise(index, index + 1, "passing rows", _PROSE, 1, anchors=(totals_line,))
        return True

    def _label(self, group: _Node) -> str:
        """A group is not counted, and goes with its first example."""
        while group.children:
            group = group.children[0]
        return "failing rows" if _FAILED(self._lines[group.line]) else "passing rows"

    def _may_be_a_print(self, node: _Node) -> bool:
        """An indented print makes the example above it look like a group of one, and the count still adds up."""
        parent = node.parent
        if parent is None or parent.parent is None:
            return False
        return len(parent.children) == 1 and not _USUAL_GROUP(self._lines[parent.line])


def _is_printed(line: str) -> bool:
    return bool(_IS_PRINTED(line)) or (reports_trouble(line) and not _FAILED(line))
