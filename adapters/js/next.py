"""`next build`, in versions 15 and 16: its progress, the table of routes, and repeated errors and warnings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, Problem, file_of
from fonn.adapters.shared.assets import asks_for_sizes, lesser_rows, size_in
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import fold_rows

CUES = ("▲ Next.js ", "\nRoute (app)", "\nRoute (pages)", " Generating static pages", " some ESLint rules?")

_STEP = Grammar(
    r"(?: *+|info +- |- info )(?:Generating static pages(?: using \d+ workers?)? \(\d+/\d+\)(?: ?\.\.\.)?"
    r"|(?:Creating an optimized production build|Collecting page data(?: using \d+ workers?)?|Running TypeScript"
    r"|Finalizing page optimization|Collecting build traces|Linting and checking validity of types) ?\.\.\.)"
)
_SUMMARY = Grammar(
    r" *+✓ (?:Compiled successfully|Generating static pages).*",
    r"Failed to compile\.|> Build (?:error occurred|failed .*)",
    r"Error: Turbopack build failed with \d+ errors?:",
)
_TABLE = Grammar(r"(?:Route \((?:app|pages)\)|Page)(?: ++Size ++First Load JS)?(?: ++Revalidate ++Expire)?")
_COLUMNS = r"(?>(?: \([\w :]++\))*)(?>(?: ++\d[\d.]*+(?: [kM]?B|[smhdwy]))*)"
_ROUTE = Grammar(rf"[┌├└─] ([○●ƒλ◐ℇ ]) /\S*+{_COLUMNS}")
_PATH = Grammar(rf"[├│ ] ++[├└] (?:[○●ƒλ◐] )?(?:/\S*+|css/\S++|\[\+\d+ more paths\]){_COLUMNS}")
_ROUTES = Grammar(_ROUTE, _PATH)
_FEW_OF_A_KIND = 5

_FILE = Grammar(r"\./\S.*?\.\w+(?::\d+:\d+)?")
_LINT = Grammar(r"(\d+:\d+)  (Warning|Error): (.+)  ([@\w/-]+)")
_LINT_ADVICE = "info  - Need to disable some ESLint rules?"
_ABOUT_A_ROUTE = Grammar(r" ?⚠ (.+ (?:in|for|on) )(/[^\s,]*?)([.,]? .+|\.?)")
_LINK = Grammar(r"(?:Read more: )?https://nextjs\.org/docs/\S+")
_SOURCE = Grammar(r" *+(?:> *+)?\d*+ *+\|.*")
_IMPORTERS = Grammar(
    _FILE, r"Import traces?(?: for requested module)?:| ++(?:#\d+ \[[\w ]+\]|[\w ]+):| ++\./\S+(?: \[[\w ]+\])?"
)
_MESSAGES = Grammar(_LINT, _ABOUT_A_ROUTE, _LINK, _SOURCE, _IMPORTERS)
_IS_UNRESOLVED = re.compile(r"(?:Error: )?Module not found: ").match


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    summaries = rank_summary(marks, lines, _SUMMARY)
    tables = [index for index, line in enumerate(lines) if line.startswith(("Route (", "Page ")) and _TABLE(line)]
    if not (summaries or tables or any(line.startswith(_LINT_ADVICE) for line in lines)):
        return
    has_ended = bool(tables)
    fold_rows(marks, lines, 0, len(lines), _STEP, "steps", keep_last=0 if has_ended else 1)
    for header in tables:
        _fold_routes(marks, lines, header, words)
    mark_diagnostics(marks, lines, list(_diagnostics(marks, lines)), _MESSAGES)


def _fold_routes(marks: Marks, lines: Lines, header: int, words: frozenset[str]) -> None:
    """The heaviest routes stay, and those that are rendered in a way that few others are."""
    stop = header + 1
    while stop < len(lines) and _ROUTES(lines[stop]):
        stop += 1
    marks.padding(header, stop, gaps=True)
    if asks_for_sizes(words):
        return
    kinds = {index: route[1] for index in range(header, stop) if (route := _ROUTE(lines[index]))}
    counts = Counter(kinds.values())
    for index in lesser_rows({index: size_in(lines[index]) for index in kinds}):
        if counts[kinds[index]] > _FEW_OF_A_KIND and kinds[index] != " ":
            end = next((row for row in range(index + 1, stop) if row in kinds), stop)
            marks.noise(index, end, f"{kinds[index]} routes", _ROUTES, 1)


def _diagnostics(marks: Marks, lines: Lines) -> Iterator[Diagnostic]:
    file: list[int] = []
    for index, line in enumerate(lines):
        if line.startswith("./") and _FILE(line) and index + 1 < len(lines):
            file = [index]
            if _LINT(lines[index + 1]):
                # A row's location means nothing without its file.
                marks.rank(Tier.MESSAGE, file)
            elif _IS_UNRESOLVED(lines[index + 1]):
                yield _unresolved(lines, index)
            elif lines[index + 1].startswith(("Type error: ", "Error: ")):
                marks.rank(Tier.MESSAGE, (index, index + 1))
                span = range(index, index + 2)
                marks.problems.append(
                    Problem(ERROR, span, lines[index + 1], span[1:], file=file_of(line), raised_at=(index, line))
                )
        elif row := _LINT(line):
            one = Diagnostic(index, row[1], row[2].lower(), row[3], row[4])
            one.path = lines[file[0]] if file else ""
            one.headline = file + one.headline
            yield one
        elif "⚠" in line and (warning := _ABOUT_A_ROUTE(line)):
            one = Diagnostic(index, warning[2], "warning", warning[1].rsplit(" ", 2)[0])
            one.dedup_key += [warning[1], warning[3]]
            if index + 1 < len(lines) and _LINK(lines[index + 1]):
                one.stop += 1
            yield one


def _unresolved(lines: Lines, start: int) -> Diagnostic:
    """The file, the message, then source, importers and a link in an order that depends on the version."""
    one = Diagnostic(start, lines[start], "error", lines[start + 1])
    one.headline.append(start + 1)
    one.stop = start + 2
    for index in with_text(lines, start + 2, min(start + 60, len(lines))):
        line = lines[index]
        starts_another = _FILE(line) and not lines[index - 1]
        if starts_another or not (_SOURCE(line) or _LINK(line) or _IMPORTERS(line)):
            break
        one.stop = index + 1
    return one
