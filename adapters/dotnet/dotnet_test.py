"""`dotnet test`: VSTest's console logger, which xUnit, NUnit and MSTest share, and Microsoft.Testing.Platform's."""

from __future__ import annotations

from fonn.adapters.dotnet.dotnet_failures import RESULT, TOTALS, mark_dotnet_failures
from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.steps import Steps

CUES = (
    "\nTest run for ",
    "\n  Stack Trace:\n",
    "!  - Failed: ",
    "\nTest Run ",
    "\nTest run summary: ",
    "\nRunning tests from ",
)

_STATUS = Grammar(
    r"Microsoft \(R\) Test Execution Command Line Tool Version [\w.+-]++(?: \(\w++\))?",
    r"VSTest version [\w.+-]++ \(\w++\)",
    r"Copyright \(c\) Microsoft Corporation\.  All rights reserved\.",
    r"Starting test execution, please wait\.\.\.|A total of [1-9]\d*+ test files matched the specified pattern\.",
    r"\[xUnit\.net [\d:.]++\] xUnit\.net VSTest Adapter v\S++ \([^()]++\)",
    r"\[xUnit\.net [\d:.]++\]   (?:Discover(?:ing|ed)|Starting|Finished): ++[\w.-]++",
    r"NUnit Adapter [\d.]++: Test (?:execution|discovery) (?:started|starting|complete)",
    r" *+NUnit3TestExecutor discovered [1-9]\d*+ of \d++ NUnit test cases using \w++ Discovery mode, [\w-]++ run",
    r"Running (?:all|selected) tests in \S.{0,500}\.dll",
)
_PASSED = Grammar(r"  Passed \S.* \[(?:< )?\d[\d hms]*+\]", r"passed \S.* \(\d[\d hms]*+\)")
_PROGRESS = Grammar(_STATUS, _PASSED)
_SIGNS = Grammar(_STATUS, TOTALS, r"(?:Test run for|Running tests from) \S.*\.dll ?\(.+\)|  Stack Trace:")
_COUNT = Grammar(r" ++(?:Passed|Failed|Skipped|total|failed|succeeded|skipped|error): \d++")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not any(map(_SIGNS, lines)):
        return
    in_failures = mark_dotnet_failures(marks, lines)
    steps = Steps(lines)
    last_totals = None
    for index, line in enumerate(lines):
        if not line or index in in_failures:
            continue
        if TOTALS(line) or (last_totals == index - 1 and _COUNT(line)):
            marks.rank(Tier.SUMMARY, (index,))
            last_totals = index
        elif _STATUS(line):
            steps.add(index, "status rows")
        elif _PASSED(line):
            steps.add(index, "passing tests")
        elif not RESULT(line) and index and _PASSED(lines[index - 1]):
            # What a passing test printed follows its row.
            steps.keep(index - 1)
    steps.keep_last(last_totals)
    steps.fold(marks, _PROGRESS)
