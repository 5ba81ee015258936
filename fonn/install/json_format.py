"""JSON with comments. Edits are spliced in at the syntax tree's positions, so no other byte moves."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

import tree_sitter_json
from tree_sitter import Language, Node, Parser


def parse(text: str) -> object:
    source = bytearray(text.encode())
    for comment in _comments(_root(bytes(source))):
        source[comment.start_byte : comment.end_byte] = re.sub(rb"[^\n]", b" ", comment.text or b"")
    try:
        return json.loads(source) if source.strip() else {}
    except json.JSONDecodeError as error:
        before = error.doc[: error.pos].rstrip()
        is_trailing_comma = before.endswith(",") and error.doc[error.pos : error.pos + 1] in ("]", "}")
        raise ValueError(f"line {error.lineno}: {'a trailing comma' if is_trailing_comma else error.msg}") from None


def add(text: str, keys: Sequence[str], key: str | None, value: object) -> str:
    """Add `value` to the container at `keys`: under `key` to an object, or with None to a list."""
    if not _items(_root(text.encode())):
        text = (text.rstrip() + "\n{}\n").lstrip()
    source = text.encode()
    top = _items(_root(source))[0]
    container = _find(top, keys)
    items = _items(container)
    closing = container.end_byte - 1
    end = len(source[:closing].rstrip())
    model = container if items else top
    one_line = bool(_items(top)) and model.start_point.row == model.end_point.row
    step = _indent(source, _items(top)[0]) if _items(top) else ""
    rendered = json.dumps(value, indent=None if one_line else step or "  ", ensure_ascii=False)
    rendered = rendered if key is None else f"{json.dumps(key)}: {rendered}"
    outer = _indent(source, container)
    if one_line:
        addition = f" {rendered}" if items else rendered
    else:
        inner = _indent(source, items[-1]) if items else outer + (step or "  ")
        addition = ("\n" + rendered).replace("\n", "\n" + inner)
        if not items and b"\n" not in source[end:closing]:
            addition += "\n" + outer
    before = source[:end]
    if items:
        # The comma goes before any comment that follows the last item.
        before = before[: items[-1].end_byte] + b"," + before[items[-1].end_byte :]
    return (before + addition.encode() + source[end:]).decode()


def remove(text: str, keys: Sequence[str | int]) -> str:
    source = text.encode()
    value = _find(_items(_root(source))[0], keys)
    item = value.parent if value.parent and value.parent.type == "pair" else value
    siblings = item.parent.children if item.parent else []
    commas = [node for node in siblings if node.type == ","]
    # A line comment before the item keeps the newline that ends it.
    follows_comment = item.prev_sibling and item.prev_sibling.type == "comment"
    keeps_newline = follows_comment and not re.match(rb",?\s*\n", source[item.end_byte :])
    cuts = [(item.start_byte if keeps_newline else len(source[: item.start_byte].rstrip()), item.end_byte)]
    if commas:
        comma = next((node for node in commas if node.start_byte >= item.end_byte), commas[-1])
        cuts.append((comma.start_byte, comma.end_byte))
    elif len(siblings) == 3:
        cuts = [(siblings[0].end_byte, siblings[2].start_byte)]
    for start, end in sorted(cuts, reverse=True):
        source = source[:start] + source[end:]
    return source.decode()


def _root(source: bytes) -> Node:
    return Parser(Language(tree_sitter_json.language())).parse(source).root_node


def _comments(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.type == "comment":
            yield node
        elif node.type != "string":
            waiting += node.children


def _items(container: Node) -> list[Node]:
    return [node for node in container.named_children if node.type != "comment" and not node.is_error]


def _find(node: Node, keys: Sequence[str | int]) -> Node:
    for key in keys:
        if isinstance(key, int):
            node = _items(node)[key]
        else:
            # Of two equal keys, parsers take the last.
            pairs = [_items(pair) for pair in _items(node)]
            node = [pair[-1] for pair in pairs if json.loads(pair[0].text or b"") == key][-1]
    return node


def _indent(source: bytes, node: Node) -> str:
    line = source[source.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
    return line[: len(line) - len(line.lstrip())].decode()
