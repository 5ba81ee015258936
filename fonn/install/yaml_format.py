"""YAML, through ruamel.yaml, which keeps comments and order."""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import reduce
from operator import getitem

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

# ruamel.yaml does not remember indentation: of mappings, of a list's items, and of its dashes.
_INDENTS = ((2, 4, 2), (2, 2, 0), (4, 6, 4), (4, 4, 2), (4, 2, 0))


def parse(text: str) -> object:
    try:
        return YAML(typ="safe", pure=True).load(text) or {}
    except YAMLError as error:
        raise ValueError(" ".join(str(error).replace('in "<unicode string>",', "at").split())) from None


def add(text: str, keys: Sequence[str], key: str | None, value: object) -> str:
    yaml = _styled_like(text)
    document = yaml.load(text)
    if document is None:
        # A file of comments alone loads as nothing.
        return (text.rstrip() + "\n" + _dumped(yaml, {key: value})).lstrip()
    container = reduce(getitem, keys, document)
    if not container:
        container.fa.set_flow_style()
    if key is None:
        container.append(value)
    else:
        container[key] = value
    return _dumped(yaml, document)


def remove(text: str, keys: Sequence[str | int]) -> str:
    """A block entry is cut out by its lines: deleting it from the document would take the next comment with it."""
    yaml = _styled_like(text)
    document = yaml.load(text)
    container = reduce(getitem, keys[:-1], document)
    row = (container.lc.item if isinstance(keys[-1], int) else container.lc.key)(keys[-1])[0]
    in_flow = container.fa.flow_style()
    del container[keys[-1]]
    lines = text.splitlines(keepends=True)
    spliced = "".join(lines[:row] + lines[row + 1 :])
    return _dumped(yaml, document) if in_flow else spliced


def _styled_like(text: str) -> YAML:
    lines = set(text.splitlines())
    styles = [_styled(indents, text) for indents in _INDENTS]
    return min(styles, key=lambda yaml: len(lines - set(_dumped(yaml, yaml.load(text)).splitlines())))


def _styled(indents: tuple[int, int, int], text: str) -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1_000_000
    yaml.explicit_start = text.startswith("---")
    yaml.indent(*indents)
    if ": null" in text:
        yaml.representer.add_representer(
            type(None), lambda out, _: out.represent_scalar("tag:yaml.org,2002:null", "null")
        )
    return yaml


def _dumped(yaml: YAML, document: object) -> str:
    stream = io.StringIO()
    yaml.dump(document, stream)
    return stream.getvalue()
