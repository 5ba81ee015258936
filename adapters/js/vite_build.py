"""`vite build`, in versions 5 to 8: its steps, its table of files, and Rollup's warnings about dependencies."""

from __future__ import annotations

from itertools import takewhile

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_frames import is_frame
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.assets import asks_for_sizes, lesser_rows, size_in
from fonn.adapters.shared.diagnostics import rank_summary
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import fold_rows, runs

CUES = (" modules transformed.", " │ gzip: ", "\n✓ built in ", "error during build:")

_SIZE = r"\d[\d,]*+\.\d\d (?:kB|KiB)"
_ASSET = Grammar(rf"\S.{{0,500}}?\S ++{_SIZE}(?>(?: ++[│/] (?:gzip|brotli|map): ++{_SIZE})*)")
_STEP = Grammar(r"(?:transforming|rendering chunks|computing gzip size)(?:\.\.\.| \(\d+\)(?:\.\.\.| \S+)?)")
_SUMMARY = Grammar(r"✓ built in \d.*|[✗x] Build failed in \d.*")
_SIGN = Grammar(_SUMMARY, r"vite v\d\S* building .*|✓ \d+ modules transformed\.")
_ERROR = Grammar(r"error during build:| *+\[[A-Z_]+\] Error: .*")
_WARNING = Grammar(r"\(!\) .*|\[[A-Z_]+\] .*|\[plugin[ :].*\] \S.*")
# Component libraries put "use client" at the top of each of their hundreds of files.
_DIRECTIVE = Grammar(
    r"\S*node_modules[/\\]\S+ \(\d+:\d+\): "
    r'Module level directives cause errors when bundled, "use \w+" in "\S+" was ignored\.'
)
_WARNED_ABOUT = 500_000
_LINES_OF_AN_ERROR = 5


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    tables = list(runs(lines, 0, len(lines), _is_asset))
    if not any(map(_SIGN, lines)) and not any(" │ gzip: " in lines[stop - 1] for _, stop, _ in tables):
        return
    summaries = rank_summary(marks, lines, _SUMMARY)
    fold_rows(marks, lines, 0, max(summaries, default=0), _STEP, "steps")
    for start, stop, _ in tables:
        marks.padding(start, stop, gaps=True)
        if not asks_for_sizes(words):
            sizes = {index: size_in(lines[index]) for index in range(start, stop) if lines[index].strip()}
            for index in lesser_rows(sizes):
                if sizes[index] < _WARNED_ABOUT:
                    marks.noise(index, index + 1, "smaller files", _ASSET, 1)
    _fold_directives(marks, lines)
    _rank_messages(marks, lines)


def _is_asset(line: str) -> bool:
    return line.endswith("B") and _ASSET(line) is not None


def _fold_directives(marks: Marks, lines: Lines) -> None:
    found = [index for index, line in enumerate(lines) if line.endswith(" was ignored.") and _DIRECTIVE(line)]
    for index in found[1:]:
        marks.context(index, index + 1, "more ignored directives in dependencies", _DIRECTIVE, found[:1], 1)


def _rank_messages(marks: Marks, lines: Lines) -> None:
    for index, line in enumerate(lines):
        if _ERROR(line):
            following = with_text(lines, index, min(index + _LINES_OF_AN_ERROR, len(lines)))
            marks.rank(Tier.MESSAGE, takewhile(lambda row: not is_frame(lines[row]), following))
        elif _WARNING(line):
            marks.rank(Tier.WARNING, (index,))
