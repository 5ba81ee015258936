"""The outline of a unified diff, or of commits with their diffs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from fonn.adapters.marks import Lines
from fonn.engine import patches
from fonn.engine.compact import lock_files
from fonn.engine.compact.outline import File, Outline, Section, printable

_COMMIT = re.compile(r"(?:commit |From )?([0-9a-f]{7})[0-9a-f]{0,57}(?: |$)")


def outline(
    lines: Lines, command_words: frozenset[str], is_asked_for: bool, read: Sequence[range] | None
) -> Outline | None:
    """Unless the command asks for a diff, most of the lines must be one."""
    plain = [patches.without_colour(line).removesuffix("\r") for line in lines]
    found = [patch for patch in patches.find(plain, only_gits=False) if patch.stop > patch.start + 1]
    if read is not None:
        # A failing test may print a diff of its own.
        found = [patch for patch in found if any(patch.start in span and patch.stop <= span.stop for span in read)]
    if not found or (not is_asked_for and 2 * sum(patch.stop - patch.start for patch in found) < len(lines)):
        return None
    lock_names = lock_files.not_named_by(command_words)
    sections = [Section()]
    commit, position = "", 0
    for patch in found:
        for start, new_commit in _commits_in(plain, range(position, patch.start)):
            sections[-1].other_text.append(range(position, start))
            sections.append(Section())
            commit, position = new_commit, start
        sections[-1].other_text.append(range(position, patch.start))
        file = _file(plain, patch)
        if file.piece_starts and not any(file.counts):
            # Its changes are marked in some other way, as by `--word-diff`.
            return None
        file.commit = commit
        file.is_lock_file = lock_files.name_of(file.path) in lock_names
        sections[-1].files.append(file)
        position = patch.stop
    sections[-1].other_text.append(range(position, len(lines)))
    return Outline("diff", lines, sections, _amount)


def _commits_in(lines: Lines, span: range) -> list[tuple[int, str]]:
    return [(number, found[1]) for number in span if (found := _COMMIT.match(lines[number]))]


def _file(lines: Lines, patch: patches.FilePatch) -> File:
    header, body = lines[patch.start : patch.first_hunk], range(patch.first_hunk, patch.stop)
    hunks = [number for number in body if lines[number].startswith("@@")]
    # A merge has a column of signs for each parent.
    columns = len(lines[hunks[0]].partition(" ")[0]) - 1 if hunks else 0
    signs = Counter(lines[number][:columns].strip()[:1] for number in body)
    file = File(patches.path_in(header), range(patch.start, patch.stop), hunks, (signs["+"], signs["-"]))
    file.remark = ", ".join(filter(None, map(_remark, header)))
    file.comes_last = not hunks or file.remark == "deleted"
    return file


def _remark(line: str) -> str:
    if line.startswith(("rename from ", "copy from ")):
        how, _, origin = line.partition(" from ")
        return f"{'renamed' if how == 'rename' else 'copied'} from {printable(origin)}"
    if line.startswith(("Binary files ", "GIT binary patch")):
        return "binary"
    if line.startswith("new mode "):
        return "new mode"
    return line.partition(" ")[0] if line.startswith(("new file ", "deleted file ")) else ""


def _amount(counts: Sequence[int]) -> str:
    added, removed = counts
    return f"+{added} -{removed}" if added or removed else ""
